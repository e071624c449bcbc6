"""How much each pixel looks like part of a thin dark line."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import blur


def dark_ridges(brightness: Floats, sigma: float) -> Floats:
    """The curvature across a line, less that along it, which rules out dots. `sigma` is in pixels."""
    smooth = blur(brightness, sigma)
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=0.25) for order in ((2, 0), (0, 2), (1, 1)))
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    return np.asarray(np.maximum(mean + spread - abs(mean - spread), 0) * sigma**2)
