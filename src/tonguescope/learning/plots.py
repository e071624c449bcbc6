"""Plots of a model's predictions against the labels."""

from pathlib import Path

import numpy as np
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.preprocessing import scale

from tonguescope import Analyzer
from tonguescope.datasets.files import file_name
from tonguescope.datasets.samples import Labels
from tonguescope.learning.metrics.boxes import RECALLS, precision_curve
from tonguescope.learning.metrics.grades import confusion
from tonguescope.learning.predictions import GradeOutcomes, Prediction, grade_outcomes, mark_outcomes
from tonguescope.render.plots import draw_confusion, panels, save

FEWEST_EMBEDDED = 5


def plot_grade(outcomes: GradeOutcomes, finding: str, labelled: int, path: Path) -> None:
    figure, (table, curves) = panels(2)
    figure.suptitle(finding)
    matrix = confusion(outcomes.truth, outcomes.predicted, len(outcomes.values))[:labelled]
    draw_confusion(table, matrix, outcomes.values[:labelled], [*outcomes.values, "withheld"])
    curves.plot((0, 1), (0, 1), ":", color="gray", label="chance")
    for index, value in enumerate(outcomes.values):
        if 0 < (present := outcomes.truth == index).sum() < len(present):
            probability = outcomes.probabilities[:, index]
            curves.plot(
                *roc_curve(present, probability)[:2], label=f"{value}, AUC {roc_auc_score(present, probability):.2f}"
            )
    curves.set(xlabel="1 − specificity", ylabel="sensitivity")
    curves.legend(loc="lower right")
    save(figure, path)


def plot_outlines(predictions: list[Prediction], path: Path) -> None:
    figure, (panel,) = panels(1)
    for device in sorted({each.sample.device for each in predictions}):
        overlaps = [each.outline_figures[0] for each in predictions if each.sample.device == device]
        panel.plot(np.linspace(0, 100, len(overlaps)), sorted(overlaps), ".-", label=device or "all")
    panel.set(title="outline", xlabel="photos, worst first, %", ylabel="tongue IoU")
    panel.legend()
    save(figure, path)


def plot_boxes(predictions: list[Prediction], kinds: list[str], path: Path) -> None:
    figure, (panel,) = panels(1)
    for kind in kinds:
        precision = precision_curve(*mark_outcomes(predictions, kind))
        panel.plot(RECALLS, precision, label=f"{kind}, AP50 {precision.mean():.2f}")
    panel.set(title="marks", xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
    panel.legend(loc="lower left")
    save(figure, path)


def plot_embeddings(predictions: list[Prediction], findings: list[str], analyzer: Analyzer, path: Path) -> None:
    """Plot a t-SNE of the embeddings. Clusters by device, not by grade, warn that a model could learn the camera."""
    embedded = {
        a.sample: e
        for a in predictions
        if (e := analyzer.with_profile(a.sample.profile).embed(a.sample.path)) is not None
    }
    if len(embedded) < FEWEST_EMBEDDED:
        return
    places = TSNE(perplexity=min(30, (len(embedded) - 1) / 3), random_state=0).fit_transform(
        scale(np.array([*embedded.values()], float))
    )
    colorings = [("device", [sample.device or "all" for sample in embedded])]
    colorings += [(finding, [sample.grade(finding) for sample in embedded]) for finding in findings]
    figure, axes = panels(len(colorings))
    figure.suptitle("t-SNE of the crop network's embeddings")
    for panel, (title, names) in zip(axes, colorings, strict=True):
        for name in sorted(set(names)):
            x, y = places[np.equal(names, name)].T
            panel.scatter(x, y, 12, None if name else "lightgray", label=name or "no label")
        panel.set(title=title, xticks=[], yticks=[])
        panel.legend(fontsize="small")
    save(figure, path)


def plot_all(labels: Labels, predictions: list[Prediction], analyzer: Analyzer, folder: Path) -> None:
    if outlined := [each for each in predictions if each.sample.has_outline]:
        plot_outlines(outlined, folder / "outline.png")
    for finding, values in labels.values.items():
        if (outcomes := grade_outcomes(predictions, finding, values)).predictions:
            plot_grade(outcomes, finding, len(values), folder / f"grade-{file_name(finding)}.png")
    if labels.kinds:
        plot_boxes(predictions, labels.kinds, folder / "marks.png")
    plot_embeddings(predictions, list(labels.values), analyzer, folder / "embeddings.png")
