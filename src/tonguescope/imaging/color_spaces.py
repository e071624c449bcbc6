"""Conversions between sRGB, linear light and CIELAB (D65)."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tonguescope.imaging.arrays import Floats, Mask, Pixels
from tonguescope.imaging.geometry import mean_within

# IEC 61966-2-1, with each row divided by the white point.
LINEAR_TO_RELATIVE_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
) / np.array([[0.9505], [1.0], [1.089]])
# CIE 15: L*, a* and b* from the cube roots of relative X, Y and Z, before 16 is taken from L*.
ROOTS_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], float)
LAB_OFFSET = np.array([16.0, 0, 0])
KNEE = 6 / 29


def to_linear(srgb: ArrayLike) -> Floats:
    """From 0..255 to 0..1."""
    value = np.asarray(srgb) / 255
    return np.asarray(np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4))


def from_linear(linear: ArrayLike) -> Floats:
    """From 0..1 to 0..255, clipped but not rounded."""
    value = np.clip(linear, 0, 1)
    return np.asarray(255 * np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055))


LINEAR_LEVELS = to_linear(np.arange(256)).astype(np.float32)
# The offset keeps noise in the darkest levels from counting as whole stops.
STOPS = np.log2(LINEAR_LEVELS + np.float32(0.01))
TINT_FLOOR = 0.002  # the same, for the mean of an area


def relight(pixels: Pixels, gains: ArrayLike) -> Pixels:
    """Multiply red, green and blue in linear light."""
    table = from_linear(LINEAR_LEVELS[:, None] * np.broadcast_to(gains, 3)).round().astype(np.uint8)
    return cv2.LUT(pixels, table[None])


def linear_to_lab(linear: ArrayLike) -> Floats:
    xyz = np.asarray(linear) @ LINEAR_TO_RELATIVE_XYZ.T
    roots = np.where(xyz > KNEE**3, np.cbrt(xyz), xyz / (3 * KNEE**2) + 4 / 29)
    return np.asarray(roots @ ROOTS_TO_LAB.T - LAB_OFFSET)


def lab_to_linear(lab: ArrayLike) -> Floats:
    roots = (np.asarray(lab) + LAB_OFFSET) @ np.linalg.inv(ROOTS_TO_LAB).T
    xyz = np.where(roots > KNEE, roots**3, 3 * KNEE**2 * (roots - 4 / 29))
    return np.asarray(xyz @ np.linalg.inv(LINEAR_TO_RELATIVE_XYZ).T)


def lab_to_srgb(lab: ArrayLike) -> Floats:
    return from_linear(lab_to_linear(lab))


def to_lab(pixels: Pixels) -> Floats:
    """A whole picture in L*, a*, b*, good to about 0.3."""
    return cv2.cvtColor(pixels.astype(np.float32) * np.float32(1 / 255), cv2.COLOR_RGB2Lab)


# Sixteen bits keep the darkest sRGB levels apart.
SRGB_LEVELS = from_linear(np.linspace(0, 1, 2**16)).round().astype(np.uint8)


def encode(linear: Floats) -> Pixels:
    """A whole picture from linear light to sRGB."""
    levels = cv2.addWeighted(linear, 65535, linear, 0, 0, dtype=cv2.CV_16U)  # rounds and clips in one pass
    return np.asarray(SRGB_LEVELS.take(levels.view(np.uint16)))


def delta_e(first: ArrayLike, second: ArrayLike) -> Floats:
    """CIEDE2000 between Lab colours, as set out by Sharma, Wu and Dalal (2005)."""
    lightness, a, b = np.moveaxis(np.stack(np.broadcast_arrays(first, second)), -1, 0)

    def vividness(chroma: Floats) -> Floats:
        return np.asarray(np.sqrt(chroma**7 / (chroma**7 + 25.0**7)))

    a = a * (1.5 - vividness(np.hypot(a, b).mean(0)) / 2)
    chroma, hue = np.hypot(a, b), np.arctan2(b, a)
    turn = (hue[1] - hue[0] + np.pi) % (2 * np.pi) - np.pi
    mid_hue, mid_chroma = np.degrees(hue[0] + turn / 2) % 360, chroma.mean(0)
    waves = ((-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.2, 4, -63))
    hue_weight = 1 + sum(size * np.cos(np.radians(times * mid_hue + phase)) for size, times, phase in waves)
    from_grey = (lightness.mean(0) - 50) ** 2
    by_lightness = (lightness[1] - lightness[0]) / (1 + 0.015 * from_grey / np.sqrt(20 + from_grey))
    by_chroma = (chroma[1] - chroma[0]) / (1 + 0.045 * mid_chroma)
    by_hue = 2 * np.sqrt(chroma.prod(0)) * np.sin(turn / 2) / (1 + 0.015 * mid_chroma * hue_weight)
    rotation = -2 * vividness(mid_chroma) * np.sin(np.radians(60 * np.exp(-(((mid_hue - 275) / 25) ** 2))))
    return np.asarray(np.sqrt(by_lightness**2 + by_chroma**2 + by_hue**2 + rotation * by_chroma * by_hue))


def tint(pixels: Pixels, area: Mask) -> Floats:
    """Red and blue against green, in stops."""
    red, green, blue = np.log2(LINEAR_LEVELS[mean_within(pixels, area).round().astype(int)] + TINT_FLOOR)
    return np.array([red - green, blue - green])
