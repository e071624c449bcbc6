"""Quantiles of a picture's cells."""

import numpy as np

from tonguescope.imaging.arrays import Floats


def quantiles(values: Floats, *shares: float) -> list[float]:
    """The values nearest to these shares of the way up. On this few cells, `np.quantile` takes five times as long."""
    ranked = np.sort(values, axis=None)
    return [float(ranked[round(share * (len(ranked) - 1))]) for share in shares]
