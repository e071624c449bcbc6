"""The commands that train and test models."""

import logging
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tonguescope import Analyzer, Profile, TonguescopeError
from tonguescope.cli.label_options import LabelEncoding
from tonguescope.cli.options import SYSTEM_LANGUAGE, DeviceProfile, Encoding, Lang, Models, PhotoFolder, needing
from tonguescope.cli.terminal import command_language, say, show_markdown
from tonguescope.datasets.text import UTF8
from tonguescope.language import Text
from tonguescope.language.learning import SENTENCES
from tonguescope.stored import write_whole

if TYPE_CHECKING:
    from tonguescope.datasets.samples import Labels

Sources = Annotated[
    list[Path],
    typer.Argument(help="Tables of grades, the app's export, a `grade` folder, tools' labels, masks or class folders."),
]
Findings = Annotated[
    list[str] | None,
    typer.Option(help="A column to take, or what class folders are classes of. By default, the known findings."),
]
Patient = Annotated[
    str | None, typer.Option(help="The column that says who a photo is of; `photo` if each is of another person.")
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
MIXED_OPTIONS = Text(
    "--models tests a finished model. --folds trains new ones, as --quick or --backbone says.",
    "--models 用于测试已训练好的模型；--folds 会按 --quick 或 --backbone 训练新模型。",
)


def start_long_run() -> None:
    """Show progress, and let a request to stop unwind, which removes any photos that were unpacked."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tonguescope").setLevel(logging.INFO)


def checked_labels(
    sources: list[Path],
    findings: list[str] | None,
    photos: Path | None,
    encoding: str,
    profile: Path | None,
    patient: str | None,
    label_encoding: str | None,
) -> "Labels":
    from tonguescope.datasets.sources import read_labels
    from tonguescope.learning.checks import check_labels
    from tonguescope.learning.report import describe_labels

    loaded = Profile.load(profile) if profile else None
    labels = read_labels(sources, findings or [], photos, encoding, loaded, patient, label_encoding)
    check_labels(labels)
    show_markdown(describe_labels(labels, command_language()))
    return labels


def train(
    sources: Sources,
    out: Annotated[
        Path | None, typer.Option(help="The model folder to write. Without it, labels are only checked.")
    ] = None,
    finding: Findings = None,
    patient: Patient = None,
    quick: Quick = None,
    backbone: Backbone = None,
    effort: Effort = 1.0,
    seed: Seed = 0,
    profile: DeviceProfile = None,
    photos: PhotoFolder = None,
    encoding: Encoding = UTF8,
    label_encoding: LabelEncoding = None,
    lang: Lang = SYSTEM_LANGUAGE,
) -> None:
    """Train a model on your own labels. Run it again to resume."""
    start_long_run()
    with needing("train"):
        labels = checked_labels(sources, finding, photos, encoding, profile, patient, label_encoding)
        from tonguescope.learning.custom.planning import Method, plan
        from tonguescope.learning.custom.recipe import train_custom
        from tonguescope.learning.report import describe_training

        samples = [sample for sample in labels.samples if sample.split != "test"]
        method = Method(quick, backbone, effort, seed)
        if out:
            report = describe_training(train_custom(labels, samples, method, out), labels, lang)
            write_whole(out / "validation.md", report.encode())
            show_markdown(report)
        else:
            for line in (*plan(labels, samples, method).skipped.values(), SENTENCES["sound"]):
                say(line)


def evaluate(
    sources: Sources,
    models: Models = None,
    plots: Annotated[Path | None, typer.Option(help="Write plots here.")] = None,
    finding: Findings = None,
    patient: Patient = None,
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
    label_encoding: LabelEncoding = None,
    lang: Lang = SYSTEM_LANGUAGE,
) -> None:
    """Score a model against labels, in Markdown, with intervals."""
    if (folds and models) or ((quick or backbone) and not folds):
        raise TonguescopeError(MIXED_OPTIONS, "conflicting_options")
    start_long_run()
    with needing("train"):
        from tonguescope.learning.custom.planning import Method
        from tonguescope.learning.evaluation import cross_validate, evaluate_model
        from tonguescope.learning.report import describe_evaluation

        analyzer = Analyzer(models)
        labels = checked_labels(sources, finding, photos, encoding, profile, patient, label_encoding)
        method = Method(quick, backbone, effort, seed)
        evaluation = cross_validate(labels, folds, method) if folds else evaluate_model(labels, analyzer)
        show_markdown(describe_evaluation(evaluation, labels, lang))
        if plots:
            from tonguescope.learning.plots import plot_all

            plot_all(labels, evaluation.predictions, analyzer, plots)
