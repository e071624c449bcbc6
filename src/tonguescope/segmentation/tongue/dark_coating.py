"""Grey and black coating, which the network has no labels for: a middle much darker than the sides and tip."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging.arrays import Mask, Pixels
from tonguescope.imaging.color_spaces import STOPS, tint
from tonguescope.segmentation.tongue.anatomy import Anatomy

GRAY_ABOVE, BLACK_ABOVE = 0.48, 0.62  # stops of red, in which body and pale coating are alike
CLEAR_OF_SHADOW = 0.35  # of the length


@dataclass(frozen=True)
class DarkCoating:
    darkness: float  # stops from the sides and tip down to the darkest part of the middle
    blueness: float  # the same step, in blue against green
    area: Mask  # empty unless it is black


def find_dark_coating(pixels: Pixels, anatomy: Anatomy) -> DarkCoating:
    along, across, inside = anatomy.along, abs(anatomy.across), anatomy.depth > 0.04
    sides = inside & (across > 0.55)
    flanked = sides.any(1, keepdims=True)
    middle = inside & (across < 0.5) & (along > CLEAR_OF_SHADOW) & (along < 0.75) & flanked
    rim = inside & (along > CLEAR_OF_SHADOW) & ((across > 0.6) | (along > 0.8))
    if not middle.any() or not rim.any():
        return DarkCoating(0, 0, np.zeros_like(inside))
    red = cv2.LUT(cv2.blur(pixels[..., 0], (5, 5)), STOPS)
    # The mouth's shadow darkens the sides of a row as much as its middle, and coating does not.
    beside = (red * sides).sum(1) / np.maximum(sides.sum(1), 1)
    below = np.minimum(beside[:, None], red[rim].mean()) - red
    darkest = middle & (below >= np.quantile(below[middle], 0.6))
    darkness = float(below[darkest].mean())
    area = inside & flanked & (below > darkness / 2) & (darkness > BLACK_ABOVE)
    return DarkCoating(darkness, float(tint(pixels, darkest)[1] - tint(pixels, rim)[1]), area)
