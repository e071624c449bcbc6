"""Predicted grades against the true ones, as indices into a finding's values.

A bootstrap calls these hundreds of times, and scikit-learn's functions spend a millisecond or two on checking their
input each time. So they are written on arrays, and tests hold them equal to scikit-learn's.
"""

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.statistics.agreement import cross_table

MEASURES = ("accuracy", "sensitivity", "specificity", "F1", "κ", "AUC")
VALUE_MEASURES = ("sensitivity", "specificity", "F1", "AUC")


def confusion(truth: Floats, predicted: Floats, count: int) -> Floats:
    """Count true values by predicted ones. A last column counts the withheld, which are predicted as `count`."""
    return cross_table(truth, predicted, (count, count + 1)).astype(int)


def area_under_curve(positive: Floats, probability: Floats) -> float:
    """The area under the ROC curve."""
    negatives = np.sort(probability[~positive])
    below = sum(np.searchsorted(negatives, probability[positive], side).sum() for side in ("left", "right")) / 2
    return float(np.divide(below, positive.sum() * len(negatives)))


def grade_figures(truth: Floats, predicted: Floats, probabilities: Floats) -> tuple[Floats, Floats]:
    """The MEASURES, and a row of VALUE_MEASURES for each value against the rest.

    A value with no cases has NaN, and stays out of the means.
    """
    total, count = probabilities.shape
    matrix = confusion(truth, predicted, count)
    hits, cases, calls, withheld = matrix.diagonal(), matrix.sum(1), matrix.sum(0)[:count], matrix[:, -1]
    # A withheld answer counts as wrong, for those without the value too.
    false_positives = calls - hits + withheld.sum() - withheld
    areas = [area_under_curve(truth == value, probabilities[:, value]) for value in range(count)]
    by_value = np.stack([hits / cases, 1 - false_positives / (total - cases), 2 * hits / (cases + calls), areas], 1)
    sensitivity, specificity, f1, area = by_value[cases > 0].mean(0)
    accuracy, expected = hits.sum() / total, cases @ calls / total**2
    overall = np.array([accuracy, sensitivity, specificity, f1, (accuracy - expected) / (1 - expected), area])
    return overall, np.where(cases[:, None] > 0, by_value, np.nan)
