"""The commands that give a reference: for a device's colour, and for the measurements."""

from pathlib import Path
from typing import Annotated

import typer

from tonguescope import Analyzer, TonguescopeError
from tonguescope.calibrate import profile_from_chart, profile_from_photos
from tonguescope.cli.options import SYSTEM_LANGUAGE, Lang, Models
from tonguescope.cli.terminal import plain, say
from tonguescope.datasets.files import files_under
from tonguescope.language import Text
from tonguescope.render.dictionary import dictionary_markdown

EXISTS = Text("{path} exists already. Choose another --out, or remove it.", "{path} 已存在。请另选 --out，或先删除它。")
ESTIMATED = Text("Saved {path}, estimated from {photos} photos.", "已保存 {path}，由 {photos} 张照片估算得出。")
FROM_CHART = Text(
    "Saved {path}, from a chart, with an error of ΔE00 {error}.", "已保存 {path}，由色卡得出，色差为 ΔE00 {error}。"
)


def calibrate(
    photos: Annotated[
        list[Path],
        typer.Argument(help="One photo of a 24-patch chart, or 30 or more of tongues (or their folder)."),
    ],
    out: Annotated[Path, typer.Option(help="The profile to write.")] = Path("profile.json"),
    name: Annotated[str, typer.Option(help="The device's name; by default, the profile file's.")] = "",
    models: Models = None,
    lang: Lang = SYSTEM_LANGUAGE,
) -> None:
    """Make a device profile, for a camera whose light and exposure stay fixed."""
    if out.exists():
        raise TonguescopeError(EXISTS.format(path=out), "already_exists")
    files, analyzer, name = (
        [file for path in photos for file in (files_under(path) if path.is_dir() else [path])],
        Analyzer(models),
        plain(name or out.stem),
    )
    profile = (
        profile_from_chart(files[0], name, analyzer) if len(files) == 1 else profile_from_photos(files, name, analyzer)
    )
    profile.save(out)
    say((ESTIMATED if profile.estimated else FROM_CHART).format(path=out, photos=profile.photos, error=profile.error))


def dictionary() -> None:
    """Define every measurement and its unit, in Markdown."""
    print(dictionary_markdown(), end="")
