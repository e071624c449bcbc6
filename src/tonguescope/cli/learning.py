"""The commands that train and test models."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tonguescope import Profile, TonguescopeError
from tonguescope.cli.options import DeviceProfile, Encoding, Models, PhotoFolder, needing
from tonguescope.cli.terminal import show_markdown
from tonguescope.datasets.text import UTF8

if TYPE_CHECKING:
    from tonguescope.datasets.cases import Labels

Sources = Annotated[
    list[Path],
    typer.Argument(help="Tables of grades (CSV or XLSX); LabelMe, COCO or YOLO labels; a `masks` folder."),
]
Findings = Annotated[
    list[str] | None, typer.Option(help="A column to take. By default, those that name findings of ours.")
]
Quick = Annotated[
    Literal["svm", "forest"] | None,
    typer.Option(case_sensitive=False, help="Fit this to the measurements, in place of a network."),
]
Backbone = Annotated[
    str | None, typer.Option(help="Start from this timm model, which is downloaded, and not from ours.")
]
Effort = Annotated[float, typer.Option(min=0, max=100, help="A share of the usual number of steps.")]
Seed = Annotated[int, typer.Option(min=0)]


def show_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tonguescope").setLevel(logging.INFO)


def checked_labels(
    sources: list[Path], findings: list[str] | None, photos: Path | None, encoding: str, profile: Path | None
) -> "Labels":
    from tonguescope.datasets.sources import read_labels
    from tonguescope.learning.checks import check_labels, describe_labels

    labels = read_labels(sources, findings or [], photos, encoding, Profile.load(profile) if profile else None)
    check_labels(labels)
    show_markdown(describe_labels(labels))
    return labels


def train(
    sources: Sources,
    out: Annotated[
        Path | None, typer.Option(help="The model folder to write. Without it, labels are only checked.")
    ] = None,
    finding: Findings = None,
    quick: Quick = None,
    backbone: Backbone = None,
    effort: Effort = 1.0,
    seed: Seed = 0,
    profile: DeviceProfile = None,
    photos: PhotoFolder = None,
    encoding: Encoding = UTF8,
) -> None:
    """Train a model on your own labels. Run it again to resume."""
    show_progress()
    with needing("train"):
        labels = checked_labels(sources, finding, photos, encoding, profile)
        from tonguescope.learning.custom.recipe import Method, plan, train_own

        cases, method = [case for case in labels.cases if case.split != "test"], Method(quick, backbone, effort, seed)
        if out:
            show_markdown(train_own(labels, cases, method, out))
        else:
            plan(labels, cases, method)
            print("The labels are sound. To train on them, name a model folder with --out.")


def evaluate(
    sources: Sources,
    models: Models = None,
    plots: Annotated[Path | None, typer.Option(help="Write plots here.")] = None,
    finding: Findings = None,
    folds: Annotated[
        int | None, typer.Option(min=2, max=50, help="Cross-validate, training a model for each fold.")
    ] = None,
    quick: Quick = None,
    backbone: Backbone = None,
    effort: Effort = 1.0,
    seed: Seed = 0,
    profile: DeviceProfile = None,
    photos: PhotoFolder = None,
    encoding: Encoding = UTF8,
) -> None:
    """Score a model against labels, in Markdown, with intervals."""
    if (folds and models) or ((quick or backbone) and not folds):
        raise TonguescopeError(
            "--models tests a finished model. --folds trains new ones, as --quick or --backbone says."
        )
    show_progress()
    with needing("train"):
        from tonguescope.learning.custom.recipe import Method
        from tonguescope.learning.evaluation import evaluate_own

        labels = checked_labels(sources, finding, photos, encoding, profile)
        for text in evaluate_own(labels, models, folds, Method(quick, backbone, effort, seed), plots):
            show_markdown(text)
