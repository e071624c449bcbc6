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

    @property
    def has_interval(self) -> bool:
        """False where the sample did not vary. The formulas then give no width, which is not certainty."""
        return self.high - self.low > 1e-6

    @classmethod
    def around(cls, value: float, margin: float, limit: float = float("inf")) -> "Estimate":
        """A symmetric interval, cut off at plus and minus `limit`."""
        return cls(float(value), float(max(value - margin, -limit)), float(min(value + margin, limit)))
