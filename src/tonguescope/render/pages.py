"""What the pages share."""

import base64
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import lab_to_srgb

if TYPE_CHECKING:
    import jinja2


@cache
def template(name: str) -> "jinja2.Template":
    import jinja2  # most commands write no page

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tonguescope.render", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template(name)


def data_url(content: bytes, media_type: str = "image/jpeg") -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |".replace("*", r"\*") for row in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def ink_of(lab: Floats) -> str:
    return "#" + lab_to_srgb(lab).round().astype("uint8").tobytes().hex()
