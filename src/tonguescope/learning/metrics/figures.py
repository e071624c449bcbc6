"""Figures with their 95% intervals, and tables of them."""

from collections.abc import Iterable, Sequence

import numpy as np

Z = 1.96
NO_DATA = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [
        "| " + " | ".join(" ".join(str(cell).replace("|", r"\|").split()) for cell in row) + " |"
        for row in (header, *rows)
    ]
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
