"""The commands that train and test models."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tonguescope import Analyzer, Profile, TonguescopeError
from tonguescope.cli.options import DeviceProfile, Encoding, Models, PhotoFolder, needing
from tonguescope.cli.terminal import show_markdown
from tonguescope.formats.text import UTF8

if TYPE_CHECKING:
    from tonguescope.labels.cases import Labels

SETS = "For a folder of sets"
Sources = Annotated[
    list[Path],
    typer.Argument(
        help="Tables of grades (CSV or XLSX); LabelMe, COCO or YOLO labels; a `masks` folder. "
        "Or one folder of sets, as docs/training.md says."
    ),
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


def is_folder_of_sets(sources: list[Path], for_sets: dict[str, object], for_labels: dict[str, object]) -> bool:
    """Refuses the options that belong to the other kind of input."""
    sets = len(sources) == 1 and any(sources[0].glob("*/labels.csv"))
    for name, given in (for_labels if sets else for_sets).items():
        if given:
            raise TonguescopeError(
                f"--{name} is {'not' if sets else 'only'} for a folder of sets. For your own labels, name their files."
            )
    return sets


def show_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tonguescope").setLevel(logging.INFO)


def checked_labels(
    sources: list[Path], findings: list[str] | None, photos: Path | None, encoding: str, profile: Path | None
) -> "Labels":
    from tonguescope.labels.checks import check_labels, describe_labels
    from tonguescope.labels.sources import read_labels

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
    only: Annotated[
        list[str] | None, typer.Option(help="Train just frame, crop or face.", rich_help_panel=SETS)
    ] = None,
) -> None:
    """Train a model on your own labels, or rebuild ours. Run it again to resume."""
    for_labels: dict[str, object] = {
        "finding": finding,
        "quick": quick,
        "backbone": backbone,
        "profile": profile,
        "photos": photos,
    }
    show_progress()
    with needing("train"):
        if is_folder_of_sets(sources, {"only": only}, for_labels):
            from tonguescope.training.recipe import train_models

            if not out:
                raise TonguescopeError("Name the model folder to write, with --out.")
            train_models(sources[0], out, only or [], seed, effort, encoding)
            return
        labels = checked_labels(sources, finding, photos, encoding, profile)
        from tonguescope.training.own.recipe import Method, plan, train_own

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
    only: Annotated[list[str] | None, typer.Option(help="Print just this section.", rich_help_panel=SETS)] = None,
    validation: Annotated[
        bool, typer.Option("--validation", help="Use the held-out part of train.", rich_help_panel=SETS)
    ] = False,
) -> None:
    """Score a model against labels, in Markdown, with intervals."""
    if (folds and models) or ((quick or backbone) and not folds):
        raise TonguescopeError(
            "--models tests a finished model. --folds trains new ones, as --quick or --backbone says."
        )
    for_labels: dict[str, object] = {"finding": finding, "folds": folds, "profile": profile, "photos": photos}
    show_progress()
    with needing("train"):
        if is_folder_of_sets(sources, {"only": only, "validation": validation}, for_labels):
            from tonguescope.evaluation.sections import sections
            from tonguescope.evaluation.study import Study

            texts = sections(
                Study(sources[0], Analyzer(models), "validation" if validation else "test", plots, encoding), only or []
            )
        else:
            from tonguescope.evaluation.own_labels import evaluate_own
            from tonguescope.training.own.recipe import Method

            labels = checked_labels(sources, finding, photos, encoding, profile)
            texts = evaluate_own(labels, models, folds, Method(quick, backbone, effort, seed), plots)
        for text in texts:
            show_markdown(text)
