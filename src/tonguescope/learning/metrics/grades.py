"""Grades against the true ones, as indices into a finding's values."""

import numpy as np

from tonguescope.imaging.arrays import Floats

MEASURES = ("accuracy", "sensitivity", "specificity", "F1", "κ", "AUC")
COVERAGE = 0.9
MOST_FLOOR = 0.35  # a value this likely is never ruled out


def confusion(truth: Floats, called: Floats, count: int) -> Floats:
    """True values by called ones. A last column counts the withheld, which are called `count`."""
    return np.bincount(truth * (count + 1) + called, minlength=count * (count + 1)).reshape(count, -1)


def area_under_curve(present: Floats, chance: Floats) -> float:
    """The chance that a case outranks a non-case."""
    others = np.sort(chance[~present])
    below = sum(np.searchsorted(others, chance[present], side).sum() for side in ("left", "right")) / 2
    return float(np.divide(below, present.sum() * len(others)))


def by_value(truth: Floats, called: Floats, chances: Floats) -> Floats:
    """Sensitivity, specificity, F1 and AUC of each value against the rest. NaN where it has no cases."""
    count = chances.shape[1]
    matrix = confusion(truth, called, count)
    hits, cases, calls = matrix.diagonal(), matrix.sum(1), matrix.sum(0)[:count]
    # A withheld answer counts as wrong, for those without the value too.
    false_alarms = calls - hits + matrix[:, -1].sum() - matrix[:, -1]
    areas = [area_under_curve(truth == value, chances[:, value]) for value in range(count)]
    figures = np.stack([hits / cases, 1 - false_alarms / (len(truth) - cases), 2 * hits / (cases + calls), areas], 1)
    return np.where(cases[:, None] > 0, figures, np.nan)


def overall(truth: Floats, called: Floats, chances: Floats) -> Floats:
    """The MEASURES. Those of single values are averaged over the values that have cases."""
    matrix = confusion(truth, called, chances.shape[1]) / len(truth)
    accuracy, by_chance = matrix.trace(), matrix.sum(1) @ matrix.sum(0)[:-1]
    sensitivity, specificity, f1, area = by_value(truth, called, chances)[matrix.any(1)].mean(0)
    return np.array([accuracy, sensitivity, specificity, f1, (accuracy - by_chance) / (1 - by_chance), area])


def floor_for(chances: Floats, truth: Floats, coverage: float = COVERAGE) -> float:
    """The probability from which a value must be a candidate, for the candidates to hold the truth that often."""
    needed = np.where(chances.argmax(1) == truth, 1, chances[np.arange(len(truth)), truth])
    return min(float(np.quantile(needed, 1 - coverage, method="lower")), MOST_FLOOR)
