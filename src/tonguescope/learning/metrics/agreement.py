"""How well raters agree with one another."""

import numpy as np

from tonguescope.imaging.arrays import Floats

MEASURES = ("agreement", "Fleiss' κ", "Gwet's AC1")


def agreement(votes: Floats) -> Floats:
    """The MEASURES, from each photo's votes for each value. Photos may have any number of raters from two up."""
    raters = votes.sum(1)
    observed = ((votes * (votes - 1)).sum(1) / (raters * (raters - 1))).mean()
    shares = (votes / raters[:, None]).mean(0)
    by_chance = np.array([(shares**2).sum(), (shares * (1 - shares)).sum() / (votes.shape[1] - 1)])
    return np.array([observed, *(observed - by_chance) / (1 - by_chance)])
