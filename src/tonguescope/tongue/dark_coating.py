"""Grey and black coating, which the network has no labels for: a middle much darker than the sides and tip."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.arrays import Mask, Pixels
from tonguescope.color.spaces import from_linear, to_linear
from tonguescope.geometry import mean_within
from tonguescope.tongue.anatomy import Anatomy

GRAY_ABOVE, BLACK_ABOVE = 0.55, 0.75  # stops of red, in which body and pale coating are alike


@dataclass(frozen=True)
class DarkCoating:
    darkness: float  # stops from the sides and tip down to the darkest part of the middle
    blueness: float  # the same step, in blue against green
    area: Mask  # empty unless it is black


def find_dark_coating(pixels: Pixels, anatomy: Anatomy) -> DarkCoating:
    along, across = anatomy.along, abs(anatomy.across)
    front = (anatomy.depth > 0.03) & (along > 0.25)
    middle, rim = front & (across < 0.5) & (along < 0.7), front & ((across > 0.6) | (along > 0.8))
    if not middle.any() or not rim.any():
        return DarkCoating(0, 0, np.zeros_like(front))
    red = cv2.blur(pixels[..., 0], (5, 5))
    darkest = middle & (red <= np.quantile(red[middle], 0.4))
    dark, light = (to_linear(mean_within(pixels, area)) + 1e-3 for area in (darkest, rim))
    step = np.log2(dark / light)
    area = (red < from_linear(np.sqrt(dark[0] * light[0]))) & (anatomy.depth > 0.03) & (-step[0] > BLACK_ABOVE)
    return DarkCoating(float(-step[0]), float(step[2] - step[1]), area)
