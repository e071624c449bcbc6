"""What several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tonguescope import TonguescopeError
from tonguescope.cli.terminal import choose_language
from tonguescope.language import Language, Text
from tonguescope.language.system import system_language

SYSTEM_LANGUAGE = system_language()

Lang = Annotated[
    Language,
    typer.Option(
        parser=choose_language, metavar="en|zh|zh-TW|zh-HK", show_default="the system's", help="The language."
    ),
]
FacePhoto = Annotated[bool, typer.Option("--face-photo", help="Show the face in pictures, not only the mouth.")]
WholeFace = Annotated[bool, typer.Option("--whole-face", help="Also require a whole face, eyes open, not smiling.")]
Research = Annotated[bool, typer.Option("--research", help="Add colour statistics and texture.")]
Models = Annotated[Path | None, typer.Option(help="A model folder from `train`.")]
DeviceProfile = Annotated[Path | None, typer.Option(help="A device profile from `calibrate`.")]
Encoding = Annotated[str, typer.Option(help="Of tables, such as gbk or utf-16.")]
PhotoFolder = Annotated[Path | None, typer.Option(help="Where the listed photos are, if not beside their list.")]


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        text = Text(
            'This needs {name}. In tonguescope\'s folder, run: pip install ".[{extra}]"',
            '此功能需要 {name}。请在 tonguescope 的文件夹中运行：pip install ".[{extra}]"',
        )
        raise TonguescopeError(text.format(name=error.name, extra=extra), "missing_extra") from error
