"""Measures of how well a patch was photographed: sharpness, exposure, glare and colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging.arrays import Mask, Pixels
from tonguescope.imaging.geometry import blur, mean_within, share_of

# In sRGB levels: the fine detail that rounding and JPEG's blocks leave in a picture that has none.
NOISE_FLOOR = 0.25
FINE_BLUR, COARSE_BLUR = (3, 0.0), (7, 1.6)  # the kernel's side and sigma, in pixels
STRUCTURE_FLOOR = 10  # sRGB levels, so that noise in the dark is no structure
BRIGHTEST_UNCLIPPED = 253
WHITE = (243, 235, 230)  # the least of each channel
COLOR_STEP = 5  # pixels between samples
DARKEST_LEVEL = 0.1  # of white


@dataclass(frozen=True)
class Patch:
    """A tongue or a face at a fixed size."""

    pixels: Pixels
    subject: Mask
    surround: Mask  # skin and lips beside a tongue; a face's own skin


def sharpness(patch: Patch) -> float:
    """Fine detail against coarse, in whichever direction has less, so that shake counts as well as focus."""
    green = cv2.extractChannel(patch.pixels, 1).astype(np.float32)
    fine = cv2.GaussianBlur(green, FINE_BLUR[:1] * 2, FINE_BLUR[1])
    coarse = cv2.GaussianBlur(fine, COARSE_BLUR[:1] * 2, COARSE_BLUR[1])
    ratios, noise = [], NOISE_FLOOR**2 * np.count_nonzero(patch.subject)
    for order in ((2, 0), (0, 2)):
        small, large = (
            cv2.norm(cv2.Sobel(level, cv2.CV_32F, *order, ksize=1), cv2.NORM_L2, patch.subject.view(np.uint8))
            for level in (fine, coarse)
        )
        ratios.append(max(small**2 - noise, 0) ** 0.5 / max(large, 1e-6))
    return float(min(ratios))


def structure(patch: Patch) -> float:
    """How far the picture departs from smooth shading, as a share of its level."""
    levels = patch.pixels.astype(np.float32)
    return float(abs(levels - blur(levels, 1.5)).mean() / (levels.mean() + STRUCTURE_FLOOR))


def brightness(patch: Patch) -> float:
    """The mean of the brightest channel, in sRGB."""
    return float(mean_within(patch.pixels, patch.subject).max())


def clipped_share(patch: Patch) -> float:
    """How much has a channel at its ceiling."""
    return share_of(cv2.inRange(patch.pixels, (0, 0, 0), (BRIGHTEST_UNCLIPPED,) * 3) == 0, patch.subject)


def white_share(patch: Patch) -> float:
    """How much is burnt out to white, or nearly."""
    return share_of(cv2.inRange(patch.pixels, WHITE, (255, 255, 255)) > 0, patch.subject)


def colorfulness(patch: Patch) -> float:
    """How much colour varies apart from brightness. It is near 0 for grey, and for sepia too."""
    samples = np.s_[::COLOR_STEP, ::COLOR_STEP]
    shown = patch.subject[samples] | patch.surround[samples]
    colors = patch.pixels[samples].reshape(-1, 3).compress(shown.ravel(), 0).astype(float)
    if len(colors) < 4:
        return 0.0
    level = colors @ np.full(3, 1 / (3 * 255))
    powers = np.array([np.ones_like(level), level, level * level])
    left = colors - powers.T @ cv2.solve(powers @ powers.T + 1e-4 * np.eye(3), powers @ colors)[1]
    return float(cv2.norm(left) / left.size**0.5 / max(level.sum() / len(level), DARKEST_LEVEL))
