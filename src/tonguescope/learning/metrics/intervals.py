"""Confidence intervals for figures that have no formula for one."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from scipy import stats

from tonguescope.imaging.arrays import Floats
from tonguescope.statistics.estimate import UPPER_QUANTILE, Estimate

RESAMPLES = 400


def bootstrap(statistics: Callable[[Floats], Floats], groups: Sequence[Hashable]) -> list[Estimate]:
    """Estimate each statistic of the rows by resampling whole groups, since one patient's photos are alike.

    What cannot be told is NaN: a statistic that the rows leave undefined, or an interval from one group.
    """
    members: dict[Hashable, list[int]] = defaultdict(list)
    for row, group in enumerate(groups):
        members[group].append(row)
    rows = list(members.values())

    def of_groups(drawn: Floats) -> Floats:
        return statistics(np.array([row for group in drawn.tolist() for row in rows[group]]))

    # A resample may lack a rare value. Its NaN is left out below, where SciPy's own interval would be NaN.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        values = statistics(np.arange(len(groups)))
        if len(rows) < 2:
            return [Estimate(value, np.nan, np.nan) for value in values.tolist()]
        draws = stats.bootstrap(
            (np.arange(len(rows)),), of_groups, n_resamples=RESAMPLES, vectorized=False, method="percentile", rng=0
        ).bootstrap_distribution
        lows, highs = np.nanquantile(draws, (1 - UPPER_QUANTILE, UPPER_QUANTILE), axis=-1)
    return [Estimate(*figures) for figures in np.c_[values, lows, highs].tolist()]
