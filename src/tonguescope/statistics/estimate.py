"""A figure with its confidence interval."""

from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95
UPPER_QUANTILE = (1 + CONFIDENCE) / 2
Z = NormalDist().inv_cdf(UPPER_QUANTILE)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float, limit: float = float("inf")) -> "Estimate":
        """A symmetric interval, cut off at plus and minus `limit`."""
        return cls(float(value), float(max(value - margin, -limit)), float(min(value + margin, limit)))
