"""Temperature scaling and conformal thresholds, which make probabilities and candidates mean what they say."""

from dataclasses import replace

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.models.heads import SoftmaxHead

COVERAGE = 0.9
HIGHEST_THRESHOLD = 0.35  # a value this likely is never ruled out
# A few held-out photos that all came out right are no reason to sharpen the probabilities much.
TEMPERATURES = np.geomspace(0.7, 20, 40).round(3).tolist()


def conformal_threshold(probabilities: Floats, truth: Floats, coverage: float = COVERAGE) -> float:
    """The probability from which a value must be a candidate, for the candidates to hold the truth that often."""
    needed = np.where(probabilities.argmax(1) == truth, 1, probabilities[np.arange(len(truth)), truth])
    return min(float(np.quantile(needed, 1 - coverage, method="lower")), HIGHEST_THRESHOLD)


def calibrated(head: SoftmaxHead, scores: Floats, truth: Floats) -> SoftmaxHead:
    """Fit a head's temperature and threshold on held-out scores. With too few of them, nothing is ruled out."""
    # Split conformal prediction: the fewer the photos, the higher the share of them that must be covered.
    coverage = COVERAGE * (1 + 1 / max(len(truth), 1))
    if coverage > 1:
        return head

    def log_loss(trial: SoftmaxHead) -> float:
        return float(-np.log(trial.probabilities(scores)[np.arange(len(truth)), truth] + 1e-9).mean())

    head = min((replace(head, temperature=temperature) for temperature in TEMPERATURES), key=log_loss)
    return replace(head, conformal_threshold=conformal_threshold(head.probabilities(scores), truth, coverage))
