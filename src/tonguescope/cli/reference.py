"""The commands that give a reference: for a device's colour, and for the measurements."""

from pathlib import Path
from typing import Annotated

import typer

from tonguescope import Analyzer, TonguescopeError
from tonguescope.calibrate import profile_from_chart, profile_from_photos
from tonguescope.cli.options import Models
from tonguescope.cli.terminal import plain
from tonguescope.datasets.files import files_under
from tonguescope.render.dictionary import dictionary_markdown


def calibrate(
    photos: Annotated[
        list[Path],
        typer.Argument(help="One photo of a 24-patch chart, or 30 or more of tongues (or their folder)."),
    ],
    out: Annotated[Path, typer.Option(help="The profile to write.")] = Path("profile.json"),
    name: Annotated[str, typer.Option(help="The device's name; by default, the profile file's.")] = "",
    models: Models = None,
) -> None:
    """Make a device profile, for a camera whose light and exposure stay fixed."""
    if out.exists():
        raise TonguescopeError(f"{out} exists already. Choose another --out, or remove it.")
    files, analyzer, name = (
        [file for path in photos for file in (files_under(path) if path.is_dir() else [path])],
        Analyzer(models),
        plain(name or out.stem),
    )
    profile = (
        profile_from_chart(files[0], name, analyzer) if len(files) == 1 else profile_from_photos(files, name, analyzer)
    )
    profile.save(out)
    basis = (
        f"estimated from {profile.photos} photos"
        if profile.estimated
        else f"from a chart, with an error of ΔE00 {profile.error}"
    )
    print(f"Saved {plain(str(out))}, {basis}.")


def dictionary() -> None:
    """Define every measurement and its unit, in Markdown."""
    print(dictionary_markdown(), end="")
