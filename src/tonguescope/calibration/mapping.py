"""A camera's colours mapped to true ones, and the fitting of such a map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import encode, to_linear

LUMA = np.array([0.299, 0.587, 0.114])
LARGEST_NUMBER = 1e6  # far beyond any camera, and far short of overflow
Row = tuple[float, float, float]


def saturation_matrix(amount: float) -> Floats:
    return np.asarray(amount * np.eye(3) + (1 - amount) * LUMA)


@dataclass(frozen=True)
class Mapping:
    """Undoes a camera's steps, last first: its saturation, its tone curve, then its light and sensor."""

    matrix: tuple[Row, Row, Row]  # in linear light
    gamma: float = 1.0  # 1 is sRGB's own curve, and 0 is none at all
    contrast: float = 0.0  # an S-curve
    flare: float = 0.0  # stray light, in linear units
    saturation: float = 1.0

    def __post_init__(self) -> None:
        numbers = [*np.ravel(self.matrix), self.gamma, self.contrast, self.flare, self.saturation]
        if not (np.abs(numbers) < LARGEST_NUMBER).all() or self.gamma <= -0.7:
            raise ValueError("its numbers must be within reason, and its curve must rise")

    @classmethod
    def of(cls, matrix: Floats, **curve: float) -> "Mapping":
        red, green, blue = (tuple(row) for row in matrix.tolist())
        return cls((red, green, blue), **curve)

    def _straighten(self, levels: Floats) -> Floats:
        bent = (levels / 255).clip(0, 1)
        bent = bent + self.contrast * bent * (1 - bent) * (2 * bent - 1)
        bent = bent.clip(1e-6)
        return np.asarray(bent * (to_linear(255 * bent) / bent) ** self.gamma - self.flare)

    def linear(self, colors: ArrayLike) -> Floats:
        """True linear sRGB for a few of the camera's colours."""
        return np.asarray(
            self._straighten(np.asarray(colors) @ saturation_matrix(self.saturation).T) @ np.array(self.matrix).T
        )

    @cached_property
    def _levels(self) -> Floats:
        return self._straighten(np.arange(256.0)).astype(np.float32)

    def apply(self, pixels: Pixels) -> Pixels:
        desaturated = cv2.transform(pixels, saturation_matrix(self.saturation))
        corrected = encode(cv2.transform(cv2.LUT(desaturated, self._levels), np.array(self.matrix)))
        # Black marks what lies outside the photo, and stays black.
        return cv2.bitwise_and(corrected, corrected, mask=cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def least_squares(residuals: Callable[[Floats], Floats], start: Floats, rounds: int = 10) -> Floats:
    """Gauss-Newton with step halving. SciPy's takes longer to import than a whole analysis takes to run."""
    best, errors = start, residuals(start)
    for _ in range(rounds):
        slopes = np.stack([(residuals(best + nudge) - errors) / 1e-5 for nudge in 1e-5 * np.eye(len(best))], 1)
        step = np.linalg.lstsq(slopes, -errors)[0]
        for size in (1, 0.5, 0.2, 0.05):
            trial = residuals(best + size * step)
            if trial @ trial < errors @ errors:
                break
        else:
            break
        gain = 1 - trial @ trial / (errors @ errors)
        best, errors = best + size * step, trial
        if gain < 0.01:
            break
    return best
