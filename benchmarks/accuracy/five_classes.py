"""The published five-class photo check, on a set composed from separate faces and tongues."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from benchmarks.accuracy.faces import CLEARLY_OPEN, openness
from benchmarks.accuracy.study import CLINIC_SETS, Study
from benchmarks.figures import rate, table
from recipes.subjects import blend_tongue, face_subject, tongue_subject
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.render.plots import draw_confusion, panels, save

CLASSES = ("fine", "tongue not out", "eyes closed", "both", "no face")
SIDE = 480  # pixels


def composed(study: Study) -> Iterator[tuple[Pixels, str]]:
    """Every face as it is and with a tongue blended in, and everything that is not a face."""
    donors = [examples for source in CLINIC_SETS if (examples := study.tongues(source))]
    for example in study.examples("faces"):
        closed = example["eyes"] == "closed"
        if np.isfinite(example.landmarks()).all() and (example["eyes"] or openness(example) > CLEARLY_OPEN):
            rng = np.random.default_rng(example.row)
            face = face_subject(example.pixels(), example.landmarks(), SIDE)
            source = donors[rng.integers(len(donors))]
            donor = source[rng.integers(len(source))]
            yield face.pixels, CLASSES[1 + 2 * closed]
            yield (
                blend_tongue(face, tongue_subject(donor.pixels(), donor.mask(), SIDE), rng).pixels,
                CLASSES[2 * closed],
            )
    for example in study.examples("nonface"):
        yield example.pixels(), "no face"


def class_of(codes: list[str]) -> str:
    return "no face" if "no_face" in codes else CLASSES[("tongue_not_out" in codes) + 2 * ("eyes_closed" in codes)]


def plot(matrix: Floats, path: Path) -> None:
    figure, (panel,) = panels(1)
    draw_confusion(panel, matrix, list(CLASSES), list(CLASSES))
    panel.set_title("The photo check, on a composed set")
    save(figure, path)


def five_classes(study: Study) -> str:
    pairs = [
        (label, class_of(study.analyzer.check(pixels, whole_face=True).codes)) for pixels, label in composed(study)
    ]
    truth, called = zip(*pairs, strict=True)
    matrix = confusion_matrix(truth, called, labels=CLASSES)
    scores = np.array(precision_recall_fscore_support(truth, called, labels=CLASSES, zero_division=0)[:3]).T
    if study.plots:
        plot(matrix, study.plots / "five-classes.png")
    rows = [
        (name, *counts, *(f"{score:.3f}" for score in row))
        for name, counts, row in zip(CLASSES, matrix, scores, strict=True)
    ]
    accuracy = rate(label == call for label, call in pairs)
    summary = f"Accuracy on the composed set: {accuracy}. Macro F1: {scores[:, 2].mean():.3f}.\n"
    return "\n".join([table(("true, called →", *CLASSES, "precision", "recall", "F1"), rows), summary])
