"""The commands that train and test models."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tonguescope import Analyzer, Profile, TonguescopeError
from tonguescope.cli.options import DeviceProfile, Encoding, Models, PhotoFolder, needing
from tonguescope.cli.terminal import command_language, show_markdown
from tonguescope.datasets.text import UTF8
from tonguescope.language.learning import SENTENCES
from tonguescope.stored import write_whole

if TYPE_CHECKING:
    from tonguescope.datasets.samples import Labels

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
    from tonguescope.learning.checks import check_labels
    from tonguescope.learning.report import describe_labels

    labels = read_labels(sources, findings or [], photos, encoding, Profile.load(profile) if profile else None)
    check_labels(labels)
    show_markdown(describe_labels(labels, command_language()))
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
        from tonguescope.learning.custom.recipe import Method, plan, train_custom
        from tonguescope.learning.report import describe_training

        samples = [sample for sample in labels.samples if sample.split != "test"]
        method = Method(quick, backbone, effort, seed)
        if out:
            report = describe_training(train_custom(labels, samples, method, out), labels, command_language())
            write_whole(out / "validation.md", report.encode())
            show_markdown(report)
        else:
            plan(labels, samples, method)
            show_markdown(SENTENCES["sound"][command_language()])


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
        from tonguescope.learning.evaluation import cross_validate, evaluate_model
        from tonguescope.learning.report import describe_evaluation

        labels, analyzer = checked_labels(sources, finding, photos, encoding, profile), Analyzer(models)
        method = Method(quick, backbone, effort, seed)
        evaluation = cross_validate(labels, folds, method) if folds else evaluate_model(labels, analyzer)
        show_markdown(describe_evaluation(evaluation, labels, command_language()))
        if plots:
            from tonguescope.learning.plots import plot_all

            plot_all(labels, evaluation.predictions, analyzer, plots)
