"""Telling that two files are one photo, though it was resized or saved again."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.photo import Photo

CELLS = 16  # a side
# In sRGB levels. Two photos from one fixed camera differ by far more in some cell, and a copy by less in all.
MOST_MEAN_GAP, MOST_GAP = 1.6, 10


def fingerprint(photo: Photo) -> Pixels:
    return cv2.resize(photo.window(photo.whole, 16 * CELLS)[0], (CELLS, CELLS), interpolation=cv2.INTER_AREA)


def same_photo(cells: Pixels, others: Pixels) -> NDArray[np.bool_]:
    """For each of the other fingerprints."""
    gaps = abs(others.reshape(-1, cells.size).astype(np.int16) - cells.ravel())
    return np.asarray((gaps.mean(1) < MOST_MEAN_GAP) & (gaps.max(1) < MOST_GAP))
