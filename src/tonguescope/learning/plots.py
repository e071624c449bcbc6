"""Plots of a model's answers against a user's own labels."""

from pathlib import Path

import numpy as np
from sklearn.manifold import TSNE
from sklearn.metrics import roc_curve
from sklearn.preprocessing import scale

from tonguescope import Analyzer
from tonguescope.datasets.cases import Labels
from tonguescope.datasets.files import file_name
from tonguescope.learning.answers import Answer, Graded, all_boxes, graded
from tonguescope.learning.metrics.boxes import average_precision, precision_and_recall
from tonguescope.learning.metrics.grades import area_under_curve, confusion
from tonguescope.render.plots import draw_confusion, panels, save

FEWEST_EMBEDDED = 5


def plot_grade(seen: Graded, finding: str, labelled: int, path: Path) -> None:
    figure, (table, curves) = panels(2)
    figure.suptitle(finding)
    matrix = confusion(seen.truth, seen.called, len(seen.values))[:labelled]
    draw_confusion(table, matrix, seen.values[:labelled], [*seen.values, "withheld"])
    curves.plot((0, 1), (0, 1), ":", color="gray", label="chance")
    for index, value in enumerate(seen.values):
        if 0 < (present := seen.truth == index).sum() < len(present):
            chance = seen.chances[:, index]
            curves.plot(*roc_curve(present, chance)[:2], label=f"{value}, AUC {area_under_curve(present, chance):.2f}")
    curves.set(xlabel="1 − specificity", ylabel="sensitivity")
    curves.legend(loc="lower right")
    save(figure, path)


def plot_outlines(answers: list[Answer], path: Path) -> None:
    figure, (panel,) = panels(1)
    for device in sorted({answer.case.device for answer in answers}):
        overlaps = [answer.outline()[0] for answer in answers if answer.case.device == device]
        panel.plot(np.linspace(0, 100, len(overlaps)), sorted(overlaps), ".-", label=device or "all")
    panel.set(title="outline", xlabel="photos, worst first, %", ylabel="tongue IoU")
    panel.legend()
    save(figure, path)


def plot_boxes(answers: list[Answer], kinds: list[str], path: Path) -> None:
    figure, (panel,) = panels(1)
    for kind in kinds:
        found, drawn = all_boxes(answers, kind)
        precision, recall = precision_and_recall(found, drawn)
        panel.plot(recall, precision, label=f"{kind}, AP50 {average_precision(found, drawn):.2f}")
    panel.set(title="marks", xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
    panel.legend(loc="lower left")
    save(figure, path)


def plot_embeddings(answers: list[Answer], findings: list[str], analyzer: Analyzer, path: Path) -> None:
    """Clusters by device, and not by grade, warn that a model could learn the camera."""
    embedded = {
        a.case: e for a in answers if (e := analyzer.with_profile(a.case.profile).embed(a.case.photo)) is not None
    }
    if len(embedded) < FEWEST_EMBEDDED:
        return
    places = TSNE(perplexity=min(30, (len(embedded) - 1) / 3), random_state=0).fit_transform(
        scale(np.array([*embedded.values()], float))
    )
    colorings = [("device", [case.device or "all" for case in embedded])]
    colorings += [(finding, [case.grade(finding) for case in embedded]) for finding in findings]
    figure, axes = panels(len(colorings))
    figure.suptitle("t-SNE of the crop network's embeddings")
    for panel, (title, names) in zip(axes, colorings, strict=True):
        for name in sorted(set(names)):
            x, y = places[np.equal(names, name)].T
            panel.scatter(x, y, 12, None if name else "lightgray", label=name or "no label")
        panel.set(title=title, xticks=[], yticks=[])
        panel.legend(fontsize="small")
    save(figure, path)


def plot_all(labels: Labels, answers: list[Answer], analyzer: Analyzer, folder: Path) -> None:
    if outlined := [answer for answer in answers if answer.case.has_outline]:
        plot_outlines(outlined, folder / "outline.png")
    for finding, values in labels.values.items():
        if (seen := graded(answers, finding, values)).answers:
            plot_grade(seen, finding, len(values), folder / f"grade-{file_name(finding)}.png")
    if labels.kinds:
        plot_boxes(answers, labels.kinds, folder / "marks.png")
    plot_embeddings(answers, list(labels.values), analyzer, folder / "embeddings.png")
