"""Figures with their 95% intervals, as the docs' tables print them."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import stats

from tonguescope.learning.report import NO_DATA, table
from tonguescope.statistics.effects import wilson
from tonguescope.statistics.estimate import Z

__all__ = ["NO_DATA", "mean", "mean_of_means", "rank_correlation", "rate", "table"]


def rate(outcomes: Iterable[object]) -> str:
    """The share that is true, with Wilson's interval and the counts."""
    values = [bool(outcome) for outcome in outcomes]
    if not values:
        return NO_DATA
    share, low, high = wilson(np.array(values))
    return f"{share:.3f} ({low:z.2f}–{high:.2f}; {sum(values)}/{len(values)})"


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
    if len(first) < 5:
        return NO_DATA
    value = stats.spearmanr(first, second)[0]
    low, high = np.tanh(np.arctanh(value) + np.array([-Z, Z]) * 1.03 / np.sqrt(len(first) - 3))
    return f"{value:.2f} ({low:.2f}–{high:.2f}; {len(first)})"
