"""Where coating has come away, on a tongue that is graded as peeled."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.geometry import blur_within, ramp
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import first_nonempty, likeliest

LEAST_PEELED = 0.05  # of the tongue
SURE_ABOVE = 0.8  # the crop network learned peeling from drawn patches, so it is trusted only where it is sure


def peeled_area(exam: TongueExam) -> tuple[Mask, Floats]:
    """The patches, and each cell's score. They are redder than what surrounds them, where the grade came from."""
    surface = exam.surface
    score = surface.view.probabilities["peeled"]
    if score.max() < SURE_ABOVE:
        redness = blur_within(surface.lab[..., 1] / (surface.lab[..., 0] + 16), surface.clear, 1.5)
        low, high = np.quantile(redness[surface.clear], [0.2, 0.9])
        # The edges are bare on any tongue.
        inner = ramp(surface.anatomy.depth, 0.02, 0.1)
        score = np.maximum(score, ramp(redness, low, high + 1e-6) * inner * ramp(exam.saliency("peeling"), 0, 0.3))
    area = likeliest(
        score,
        first_nonempty(surface.view.mask & ~surface.shadow, surface.view.mask),
        LEAST_PEELED * (score.max() < 0.5),
    )
    opened = cv2.morphologyEx(area.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)).view(bool)
    return first_nonempty(opened, area), score
