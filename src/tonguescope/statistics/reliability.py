"""How well a measurement repeats. Each function takes one row a subject, with its two measurements."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from tonguescope.imaging.arrays import Floats
from tonguescope.statistics.estimate import UPPER_QUANTILE, Estimate, Z


class BlandAltman(NamedTuple):
    bias: Estimate  # the mean of the second measurement less the first
    lower_limit: float
    upper_limit: float


def bland_altman(pairs: Floats) -> BlandAltman:
    """The bias, and the limits of agreement within which 95% of differences lie."""
    differences = pairs[:, 1] - pairs[:, 0]
    mean, deviation = float(differences.mean()), float(differences.std(ddof=1))
    margin = stats.t.ppf(UPPER_QUANTILE, len(pairs) - 1) * deviation / len(pairs) ** 0.5
    return BlandAltman(Estimate.around(mean, margin), mean - Z * deviation, mean + Z * deviation)


def icc(measurements: Floats) -> Estimate | None:
    """The two-way intraclass correlation for absolute agreement of single measurements. None if subjects do not vary.

    This is Shrout and Fleiss' ICC(2,1), with their approximate interval.
    """
    n, k = measurements.shape
    if np.ptp(measurements.mean(1)) == 0:
        return None
    subjects = k * measurements.mean(1).var(ddof=1)
    occasions = n * measurements.mean(0).var(ddof=1)
    residuals = measurements - measurements.mean(1, keepdims=True) - measurements.mean(0) + measurements.mean()
    error = (residuals**2).sum() / ((n - 1) * (k - 1))
    value = float((subjects - error) / (subjects + (k - 1) * error + k * (occasions - error) / n))
    if value > 1 - 1e-9:
        return Estimate(1.0, 1.0, 1.0)
    a, b = k * value * occasions, (n * (1 + (k - 1) * value) - k * value) * error
    freedom = (k - 1) * (n - 1) * (a + b) ** 2 / ((n - 1) * a**2 + b**2)
    lower, upper = stats.f.ppf(UPPER_QUANTILE, n - 1, freedom), stats.f.ppf(UPPER_QUANTILE, freedom, n - 1)
    rest = k * occasions + (k * n - k - n) * error
    return Estimate(
        value,
        float(n * (subjects / lower - error) / (rest + n * subjects / lower)),
        float(n * (upper * subjects - error) / (rest + n * upper * subjects)),
    )
