"""Light from one side, and cast shadows."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import pixel_grid, ramp


def shade(pixels: Pixels, centre: Floats, heading: float, stops: float, softness: float) -> Pixels:
    """Darken all that lies past `centre` toward `heading`, over an edge `softness` pixels wide."""
    y, x = pixel_grid(pixels.shape)
    past = (x - centre[0]) * np.cos(heading) + (y - centre[1]) * np.sin(heading)
    opacity = ramp(past, -softness / 2, softness / 2).astype(np.float32)
    return cv2.blendLinear(relight(pixels, 2**-stops), pixels, opacity, 1 - opacity)
