"""Cutting the tongue out, upright and at the working size, and taking the light out of it."""

import numpy as np

from tonguescope.imaging.arrays import Affine, Floats, Mask, Pixels, Points
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, relight, to_linear
from tonguescope.imaging.geometry import mean_within, resample, scale, shift, transform, turn

CROP_SIZE = 320  # pixels
# The rest is a margin of lips and skin, against which dents show.
CROP_FILL = 0.84
# Dim enough that highlights, teeth and white coating keep their detail.
NEUTRAL_TONGUE = to_linear([165, 118, 120])
LEAN_NUDGES = np.radians(np.linspace(-12, 12, 49))
LEAN_SOFTNESS = 1e-4
LEAN_RESTRAINT = 2e-3  # a round tongue is symmetric every way, and keeps the network's lean


def crop_matrix(outline: Points, lean: float, size: int = CROP_SIZE, fill: float = CROP_FILL) -> Affine:
    """The map from the photo to a square with the tongue centred, tip down.

    `lean` is how far the tongue is turned clockwise from there, in radians.
    """
    upright = turn(-lean)
    points = transform(upright, outline)
    low, high = points.min(0), points.max(0)
    zoom = size * fill / max((high - low).max(), 1)
    middle = (size - 1) / 2
    return np.asarray(shift(middle, middle) @ scale(zoom, zoom) @ shift(*-(low + high) / 2) @ upright)


def middle_color(crop: Pixels) -> Floats:
    """The tongue's typical colour in linear light, read before its outline is known."""
    size = len(crop)
    middle = crop[int(0.38 * size) : int(0.72 * size) : 2, int(0.28 * size) : int(0.72 * size) : 2]
    levels = np.sort(middle.reshape(-1, 3).T, kind="stable")
    quarter = levels.shape[1] // 4
    return np.asarray(np.maximum(LINEAR_LEVELS[levels[:, quarter:-quarter]].mean(1), 1e-3))


def neutralize(crop: Pixels) -> Pixels:
    """Give every tongue the same middle colour, so that exposure and the lamp's tint cancel out."""
    return relight(crop, NEUTRAL_TONGUE / middle_color(crop))


def surround_of(crop: Pixels, tongue: Mask) -> Mask:
    """The lips and skin: neither the mouth's dark hollow nor what lies outside the photo."""
    return np.asarray((crop[..., 0] > 0.4 * mean_within(crop, tongue)[0]) & ~tongue)


def refine_lean(outline: Points, lean: float) -> float:
    """The nearby axis about which the outline is most nearly symmetric. It is steadier than the network's."""
    points = resample(outline, 128)
    plane = (points - points.mean(0)) @ (1, 1j)
    angle, radius = np.angle(plane), abs(plane) / abs(plane).mean()
    mirrored = np.interp(np.pi + 2 * (lean + LEAN_NUDGES[:, None]) - angle, angle, radius, period=2 * np.pi)
    cost = ((mirrored - radius) ** 2).mean(1) + LEAN_RESTRAINT * LEAN_NUDGES**2
    # A soft minimum moves smoothly where two axes are nearly as good.
    weights = np.exp((cost.min() - cost) / LEAN_SOFTNESS)
    return float(lean + LEAN_NUDGES @ weights / weights.sum())
