"""The commands that make and test profiles and models."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from tonguescope import Analyzer, TonguescopeError
from tonguescope.batch.inputs import photos_under
from tonguescope.calibration import profile_from_chart, profile_from_photos
from tonguescope.cli.photos import Models
from tonguescope.cli.terminal import plain
from tonguescope.vocabulary.measurements import dictionary_markdown

Data = Annotated[Path, typer.Argument(help="A data folder, laid out as docs/training.md says.")]
Encoding = Annotated[str, typer.Option(help="Of tables, such as gbk or utf-16.")]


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
        [file for path in photos for file in (photos_under(path) if path.is_dir() else [path])],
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


def needs_extra(error: ImportError) -> TonguescopeError:
    return TonguescopeError(f'This needs {error.name}. In tonguescope\'s folder, run: pip install ".[train]"')


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The model folder to write. Run again to resume.")],
    only: Annotated[list[str] | None, typer.Option(help="Train just this network: frame, crop or face.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    effort: Annotated[float, typer.Option(min=0, help="A share of the usual number of steps.")] = 1.0,
    encoding: Encoding = "utf-8-sig",
) -> None:
    """Rebuild the networks from a data folder."""
    try:
        from tonguescope.training.recipe import train_models
    except ImportError as error:
        raise needs_extra(error) from error
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tonguescope").setLevel(logging.INFO)
    train_models(data, out, only or [], seed, effort, encoding)


def evaluate(
    data: Data,
    only: Annotated[list[str] | None, typer.Option(help="Print just this section.")] = None,
    validation: Annotated[
        bool, typer.Option("--validation", help="Use the held-out part of train, for tuning.")
    ] = False,
    plots: Annotated[Path | None, typer.Option(help="Write plots here.")] = None,
    encoding: Encoding = "utf-8-sig",
    models: Models = None,
) -> None:
    """Print the documented figures for a data folder's test split, in Markdown."""
    try:
        from tonguescope.evaluation import sections
        from tonguescope.evaluation.study import Study
    except ImportError as error:
        raise needs_extra(error) from error
    study = Study(data, Analyzer(models), "validation" if validation else "test", plots, encoding)
    for section in sections(study, only or []):
        print(section, flush=True)
