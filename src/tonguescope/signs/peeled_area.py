"""Where coating has come away, on a tongue that is graded as peeled."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.geometry import blur_within, ramp
from tonguescope.imaging.quantiles import quantiles
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import first_nonempty, likeliest

LEAST_PEELED = 0.03  # of the tongue
SALIENT = 0.12  # of the peak; a patch is seen by its rim, so its middle is only faintly salient
SMOOTHING = 1.8  # grid cells


def peeled_area(exam: TongueExam) -> tuple[Mask, Floats]:
    """The patches, and each cell's score.

    The crop network finds the round, sharp ones, as it learned from drawn patches. The others are where the tongue
    is among its reddest and the grade came from.
    """
    surface = exam.surface
    redness = blur_within(surface.lab[..., 1] / (surface.lab[..., 0] + 16), surface.clear, SMOOTHING)
    coated, bare = quantiles(redness[surface.clear], 0.25, 0.9)
    # The edges and the tip are bare on any tongue.
    inner = ramp(surface.anatomy.depth, 0.02, 0.07) * ramp(surface.anatomy.along, 0.95, 0.8)
    seen = ramp(redness, coated, bare + 1e-6) * inner * ramp(exam.saliency("peeling"), 0, SALIENT)
    score = np.maximum(surface.view.probability("peeled"), seen)
    area = likeliest(score, first_nonempty(surface.view.mask & ~surface.shadow, surface.view.mask), LEAST_PEELED)
    opened = cv2.morphologyEx(area.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)).view(bool)
    return first_nonempty(opened, area), score
