"""Found boxes against true ones, as COCO scores them."""

from collections.abc import Sequence

import numpy as np

from tonguescope.imaging.arrays import Floats

Scored = tuple[float, bool]  # a found box's score, and whether it matched


def box_overlaps(box: Sequence[float], others: Floats) -> Floats:
    """Intersection over union, for boxes as left, top, right, bottom."""
    shared = (np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])).clip(0).prod(1)
    areas = (others[:, 2:] - others[:, :2]).prod(1) + (box[2] - box[0]) * (box[3] - box[1])
    return np.asarray(shared / (areas - shared))


def match_boxes(found: Sequence[Sequence[float]], truth: Floats) -> list[int | None]:
    """For each found box, best score first: the true box that it claims at IoU 0.5, if any."""
    free = np.ones(len(truth), bool)
    claims: list[int | None] = []
    for box in found:
        overlaps = box_overlaps(box, truth.reshape(-1, 4)) * free
        claims.append(int(overlaps.argmax()) if overlaps.max(initial=0) >= 0.5 else None)
        if claims[-1] is not None:
            free[claims[-1]] = False
    return claims


def precision_and_recall(scored: Sequence[Scored], positives: int) -> tuple[Floats, Floats]:
    """As each box is added, best first. A precision is raised to the best that any later recall has."""
    hits = np.cumsum([hit for _, hit in sorted(scored, key=lambda pair: -pair[0])])
    return np.maximum.accumulate((hits / np.arange(1, len(hits) + 1))[::-1])[::-1], hits / max(positives, 1)


def average_precision(scored: Sequence[Scored], positives: int) -> float:
    """COCO's, over 101 recalls, from each found box's score and whether it matched."""
    precision, recall = precision_and_recall(scored, positives)
    return float(np.append(precision, 0)[np.searchsorted(recall, np.linspace(0, 1, 101))].mean())


def best_threshold(scored: Sequence[Scored], positives: int) -> float:
    """The least score to keep, by F2: a missed mark costs more than one that a person dismisses at a glance."""
    ranked = sorted(scored, key=lambda pair: -pair[0])
    hits = np.cumsum([hit for _, hit in ranked])
    return ranked[int((hits / (4 * positives + np.arange(1, len(hits) + 1))).argmax())][0]
