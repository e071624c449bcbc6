"""Cutting the tongue out, upright and at the working size, and taking the light out of it."""

from typing import Any, TypeVar

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask, Pixels, Points
from tonguescope.imaging.color_spaces import to_linear
from tonguescope.imaging.geometry import mean_within
from tonguescope.models.steps import run_step

CROP_SIZE = 320  # pixels
# The rest is a margin of lips and skin, against which dents show.
CROP_FILL = 0.84
# Dim enough that highlights, teeth and white coating keep their detail.
NEUTRAL_TONGUE = to_linear([165, 118, 120])
DARKEST_SURROUND = 0.4  # of the tongue's sRGB red

AnyArray = TypeVar("AnyArray", bound=Any)


def crop_matrix(outline: AnyArray, lean: AnyArray | float, size: int = CROP_SIZE, fill: float = CROP_FILL) -> AnyArray:
    """The map from the photo to a square with the tongue centred, tip down.

    `lean` is how far the tongue is turned clockwise from there, in radians. This keeps to the array API standard, so
    that the same lines can be recorded as a graph for a device.
    """
    xp = outline.__array_namespace__()
    cos, sin = xp.cos(lean), xp.sin(lean)
    upright = cos * xp.asarray([[1, 0], [0, 1]], dtype=cos.dtype) + sin * xp.asarray([[0, 1], [-1, 0]], dtype=cos.dtype)
    points = upright @ outline.T
    low, high = points.min(axis=1), points.max(axis=1)
    zoom = size * fill / xp.maximum((high - low).max(), 1.0)
    offset = (size - 1) / 2 - zoom * (low + high) / 2
    rows = xp.concat([zoom * upright, offset[:, None]], axis=1)
    matrix: AnyArray = xp.concat([rows, xp.asarray([[0, 0, 1]], dtype=rows.dtype)])
    return matrix


def refine_lean(outline: Points, lean: float) -> float:
    """The nearby axis about which the outline is most nearly symmetric. It is steadier than the network's."""
    return float(run_step("axis", outline=outline, lean=lean)[0])


def middle_color(crop: Pixels) -> Floats:
    """The tongue's typical colour in linear light, read before its outline is known."""
    return run_step("light", crop=crop)[0]


def neutralize(crop: Pixels) -> Pixels:
    """Give every tongue the same middle colour, so that exposure and the lamp's tint cancel out."""
    _, table = run_step("light", crop=crop)
    return cv2.LUT(crop, table[None])


def surround_of(crop: Pixels, tongue: Mask) -> Mask:
    """The lips and skin: neither the mouth's dark hollow nor what lies outside the photo."""
    return np.asarray((crop[..., 0] > DARKEST_SURROUND * mean_within(crop, tongue)[0]) & ~tongue)
