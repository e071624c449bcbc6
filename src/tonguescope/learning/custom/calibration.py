"""Making a grade's probabilities and candidates mean what they say."""

from dataclasses import replace

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.learning.metrics.grades import COVERAGE, floor_for
from tonguescope.models.heads import SoftmaxHead

# A few held-out photos that all came out right are no reason to sharpen the probabilities much.
TEMPERATURES = np.geomspace(0.7, 20, 40).round(3).tolist()


def calibrated(grade: SoftmaxHead, scores: Floats, truth: Floats) -> SoftmaxHead:
    """From the scores of photos that the model did not learn from. With too few to judge by, nothing is ruled out."""
    # Split conformal prediction: the fewer the photos, the higher the share of them that must be covered.
    coverage = COVERAGE * (1 + 1 / max(len(truth), 1))
    if coverage > 1:
        return grade

    def surprise(trial: SoftmaxHead) -> float:
        return float(-np.log(trial.probabilities(scores)[np.arange(len(truth)), truth] + 1e-9).mean())

    grade = min((replace(grade, temperature=temperature) for temperature in TEMPERATURES), key=surprise)
    return replace(grade, conformal_threshold=floor_for(grade.probabilities(scores), truth, coverage))
