"""Simulated cameras, each with its own tone curve, saturation and cast."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.learning.augment import saturate


@dataclass(frozen=True)
class Camera:
    stops: tuple[float, float, float]  # of red, green and blue
    gamma: float
    contrast: float
    saturation: float

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Camera":
        red, green, blue = rng.uniform(-1.5, 0) + rng.uniform(-0.35, 0.35, 3)
        return cls(
            (red, green, blue),
            np.exp(rng.uniform(-0.25, 0.25)),
            rng.uniform(-0.2, 0.45),
            np.exp(rng.uniform(-0.45, 0.3)),
        )

    def shoot(self, pixels: Pixels) -> Pixels:
        level = np.linspace(0, 1, 256) ** self.gamma
        curve = 255 * (level + self.contrast * level * (1 - level) * (2 * level - 1))
        return saturate(cv2.LUT(relight(pixels, np.exp2(self.stops)), curve.round().astype(np.uint8)), self.saturation)


# For reporting only: nothing is fitted to these.
REPORTED_CAMERAS = {
    "dim and flat": Camera((-1.3, -1.2, -1.1), 0.9, -0.15, 0.75),
    "warm and vivid": Camera((-0.3, -0.55, -0.85), 1.0, 0.3, 1.25),
    "cool": Camera((-0.9, -0.7, -0.45), 1.1, 0.1, 0.9),
    "green and hard": Camera((-0.7, -0.45, -0.65), 1.2, 0.4, 1.0),
    "magenta and soft": Camera((-0.6, -0.85, -0.6), 0.85, 0.0, 1.15),
}
