"""Effect sizes of one group against a reference group, with confidence intervals."""

import numpy as np
from scipy import stats

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.statistics.estimate import UPPER_QUANTILE, Estimate, Z


def mean_difference(sample: Floats, reference: Floats, paired: bool) -> Estimate:
    """The difference in means, with Welch's interval, or the paired t interval."""
    samples = [sample - reference] if paired else [sample, reference]
    sizes = np.array([len(each) for each in samples])
    variances = np.array([each.var(ddof=1) for each in samples]) / sizes
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum() if variances.any() else 1
    margin = stats.t.ppf(UPPER_QUANTILE, freedom) * variances.sum() ** 0.5
    return Estimate.around(sample.mean() - reference.mean(), margin)


def hedges_g(sample: Floats, reference: Floats, paired: bool) -> Estimate | None:
    """The difference in means, in pooled standard deviations and corrected for bias. None if neither group varies."""
    if np.ptp(sample) == 0 and np.ptp(reference) == 0:
        return None
    n, m = len(sample), len(reference)
    deviation = np.sqrt(((n - 1) * sample.var(ddof=1) + (m - 1) * reference.var(ddof=1)) / (n + m - 2))
    g = (1 - 3 / (4 * (n + m) - 9)) * (sample.mean() - reference.mean()) / deviation
    if paired:
        variance = (sample - reference).var(ddof=1) / deviation**2 / n + g**2 / (2 * n)
    else:
        variance = 1 / n + 1 / m + g**2 / (2 * (n + m))
    return Estimate.around(g, Z * variance**0.5)


def wilson(outcomes: Mask) -> Estimate:
    """The share of outcomes that are true, with Wilson's interval."""
    n, share = len(outcomes), float(outcomes.mean())
    centre, margin = share + Z**2 / (2 * n), Z * (share * (1 - share) / n + Z**2 / (4 * n**2)) ** 0.5
    return Estimate(share, (centre - margin) / (1 + Z**2 / n), (centre + margin) / (1 + Z**2 / n))


def share_difference(sample: Mask, reference: Mask, paired: bool) -> Estimate:
    """The difference in the share that is true, with Newcombe's interval, or Bonett and Price's for pairs."""
    difference = float(sample.mean() - reference.mean())
    if paired:
        n = len(sample) + 2
        gained, lost = ((sample & ~reference).sum() + 1) / n, ((~sample & reference).sum() + 1) / n
        interval = Estimate.around(gained - lost, Z * ((gained + lost - (gained - lost) ** 2) / n) ** 0.5, limit=1)
        return interval._replace(value=difference)
    first, second = wilson(sample), wilson(reference)
    return Estimate(
        difference,
        difference - float(np.hypot(first.value - first.low, second.high - second.value)),
        difference + float(np.hypot(first.high - first.value, second.value - second.low)),
    )
