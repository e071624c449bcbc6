"""How well grades agree: between raters, or between two looks."""

import numpy as np
from numpy.typing import ArrayLike

from tonguescope.imaging.arrays import Floats
from tonguescope.statistics.estimate import Estimate, Z


def cross_table(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Floats:
    """Count how often each pair of codes occurs. Codes run from 0."""
    cells = np.asarray(rows, np.intp) * shape[1] + np.asarray(columns, np.intp)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def multi_rater_agreement(votes: Floats) -> Floats:
    """Observed agreement, Fleiss' κ and Gwet's AC1, from each photo's votes for each value.

    A photo may have any number of raters from two up. κ is NaN if only one value was ever given.
    """
    raters = votes.sum(1)
    observed = ((votes * (votes - 1)).sum(1) / (raters * (raters - 1))).mean()
    shares = (votes / raters[:, None]).mean(0)
    with np.errstate(invalid="ignore", divide="ignore"):
        expected = np.array([(shares**2).sum(), (shares * (1 - shares)).sum() / (votes.shape[1] - 1)])
        return np.array([observed, *(observed - expected) / (1 - expected)])


def cohen_kappa(table: Floats, ordered: bool = False) -> Estimate | None:
    """Cohen's κ of a square table, with quadratic weights if its values are ordered. None if nothing varies.

    The interval is the large-sample one of Fleiss, Cohen and Everitt.
    """
    size, total = len(table), table.sum()
    if np.count_nonzero(table.sum(0) + table.sum(1)) < 2:
        return None
    steps = np.subtract.outer(np.arange(size), np.arange(size))
    weights = 1 - (steps / (size - 1)) ** 2 if ordered else np.eye(size)
    shares = table / total
    first, second = shares.sum(1), shares.sum(0)
    expected = first @ weights @ second
    kappa = ((weights * shares).sum() - expected) / (1 - expected)
    influence = weights - np.add.outer(weights @ second, first @ weights) * (1 - kappa)
    variance = ((shares * influence**2).sum() - (kappa - expected * (1 - kappa)) ** 2) / (total * (1 - expected) ** 2)
    return Estimate.around(kappa, Z * max(variance, 0) ** 0.5, limit=1)
