"""Highlights: the lamp mirrored in saliva."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Pixels

# Highlights are smaller than this; coating, which is also pale, is wider.
WIDEST_HIGHLIGHT = 0.045  # of the crop's side
# Pale papillae stand out from their surroundings by less.
MIN_HIGHLIGHT = 0.17


def highlight_strength(crop: Pixels) -> Floats:
    """How much white each pixel adds to its surroundings, as a share of the surroundings' red."""
    red, green, blue = cv2.split(crop)
    side = int(WIDEST_HIGHLIGHT * len(crop)) | 1
    kernel = np.ones((side, side), np.uint8)
    white = cv2.min(green, blue)
    # Closing the smallest gaps first keeps dark grain from lowering the floor.
    floor = cv2.morphologyEx(cv2.blur(white, (5, 5)), cv2.MORPH_OPEN, kernel)
    return np.asarray(
        cv2.divide(cv2.subtract(white, floor), cv2.max(cv2.blur(red, (side, side)), 30), dtype=cv2.CV_32F)
    )
