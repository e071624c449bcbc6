"""What several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from tonguescope import TonguescopeError

Lang = Annotated[Literal["en", "zh"], typer.Option(case_sensitive=False, help="English or Chinese.")]
WholeFace = Annotated[bool, typer.Option("--whole-face", help="Also require a whole face, eyes open, not smiling.")]
Research = Annotated[bool, typer.Option("--research", help="Add colour statistics and texture.")]
Models = Annotated[Path | None, typer.Option(help="A model folder from `train`.")]
DeviceProfile = Annotated[Path | None, typer.Option(help="A device profile from `calibrate`.")]
Encoding = Annotated[str, typer.Option(help="Of tables and label files, such as gbk or utf-16.")]
PhotoFolder = Annotated[Path | None, typer.Option(help="Where the listed photos are, if not beside their list.")]


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        advice = f'In tonguescope\'s folder, run: pip install ".[{extra}]"'
        raise TonguescopeError(f"This needs {error.name}. {advice}") from error
