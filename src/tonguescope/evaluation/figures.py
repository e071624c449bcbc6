"""Figures with their 95% intervals, and tables of them."""

from collections.abc import Iterable, Sequence

import numpy as np

from tonguescope.arrays import Floats

Z = 1.96
NO_DATA = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]]) + "\n"


def rate(outcomes: Iterable[object]) -> str:
    """The share that is true, with Wilson's interval and the counts."""
    values = [bool(outcome) for outcome in outcomes]
    if not values:
        return NO_DATA
    count, share = len(values), sum(values) / len(values)
    centre = (share + Z**2 / (2 * count)) / (1 + Z**2 / count)
    half = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2)) / (1 + Z**2 / count)
    return f"{share:.3f} ({max(centre - half, 0):.2f}–{centre + half:.2f}; {sum(values)}/{count})"


def mean_of_means(groups: Sequence[Sequence[float]], digits: int = 3) -> str:
    """With the normal interval, taking the groups as independent."""
    if not groups or not all(map(len, groups)):
        return NO_DATA
    value = np.mean([np.mean(group) for group in groups])
    half = Z * np.sqrt(sum(np.var(group) / len(group) for group in groups)) / len(groups)
    return f"{value:.{digits}f} ± {half:.{digits}f}"


def mean(values: Sequence[float], digits: int = 3) -> str:
    return mean_of_means([values], digits)


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> str:
    """Spearman's, with Fisher's interval."""
    from scipy.stats import spearmanr

    if len(first) < 5:
        return NO_DATA
    value = spearmanr(first, second)[0]
    low, high = np.tanh(np.arctanh(value) + np.array([-Z, Z]) * 1.03 / np.sqrt(len(first) - 3))
    return f"{value:.2f} ({low:.2f}–{high:.2f}; {len(first)})"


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


def average_precision(scored: Sequence[tuple[float, bool]], positives: int) -> float:
    """COCO's, over 101 recalls, from each found box's score and whether it matched."""
    hits = np.cumsum([hit for _, hit in sorted(scored, key=lambda pair: -pair[0])])
    precision = np.maximum.accumulate((hits / np.arange(1, len(hits) + 1))[::-1])[::-1]
    return float(np.append(precision, 0)[np.searchsorted(hits / max(positives, 1), np.linspace(0, 1, 101))].mean())
