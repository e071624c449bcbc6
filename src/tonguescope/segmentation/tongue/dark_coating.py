"""Where a tongue is much darker than the rest of it. The grade network says whether that is coating or shadow."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Mask, Pixels
from tonguescope.imaging.color_spaces import STOPS, to_lab
from tonguescope.imaging.quantiles import quantiles
from tonguescope.segmentation.tongue.anatomy import Anatomy

CLEAR_OF_SHADOW = 0.35  # of the length
CLEAR_OF_RIM = 0.04  # of the width
BROWN_LEAD = 12  # in b* less half of a*, over the least yellow tenth of the tongue


def coating_darkness(pixels: Pixels, anatomy: Anatomy) -> float:
    """The stops from the sides and tip down to the darkest part of the middle, in red."""
    along, across, inside = anatomy.along, abs(anatomy.across), anatomy.depth > CLEAR_OF_RIM
    sides = inside & (across > 0.55)
    middle = inside & (across < 0.5) & (along > CLEAR_OF_SHADOW) & (along < 0.75) & sides.any(1, keepdims=True)
    rim = inside & (along > CLEAR_OF_SHADOW) & ((across > 0.6) | (along > 0.8))
    if not middle.any() or not rim.any():
        return 0.0
    red = cv2.LUT(cv2.blur(pixels[..., 0], (5, 5)), STOPS)
    # The mouth's shadow darkens the sides of a row as much as its middle, and coating does not.
    beside = (red * sides).sum(1) / np.maximum(sides.sum(1), 1)
    below = np.sort((np.minimum(beside[:, None], red[rim].mean()) - red)[middle])
    return float(below[int(0.6 * len(below)) :].mean())


def within_rim(anatomy: Anatomy) -> Mask:
    """Never empty, however thin the tongue."""
    return np.asarray(anatomy.depth >= min(CLEAR_OF_RIM, anatomy.depth.max()))


def black_area(pixels: Pixels, anatomy: Anatomy) -> Mask:
    """Where a tongue that has black coating is nearer to its darkest than to its lightest. Never empty."""
    red = cv2.LUT(cv2.blur(pixels[..., 0], (7, 7)), STOPS)
    inside = within_rim(anatomy)
    darkest, lightest = quantiles(red[inside], 0.08, 0.8)
    return np.asarray(inside & (red <= (darkest + lightest) / 2))


def brown_area(pixels: Pixels, anatomy: Anatomy) -> Mask:
    """Where a yellow coating is deep or brown. The crop network knows coating as pale, and takes this for bare."""
    lab = cv2.blur(to_lab(pixels), (7, 7))
    yellowness = lab[..., 2] - lab[..., 1] / 2
    inside = within_rim(anatomy)
    return np.asarray(inside & (yellowness > quantiles(yellowness[inside], 0.1)[0] + BROWN_LEAD))
