"""A picture of an upright tongue that remembers what has been drawn on it."""

from collections import defaultdict
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tonguescope.imaging.arrays import Floats, Mask, Pixels, Points
from tonguescope.imaging.geometry import contours_of, depth_inside, pixel_grid


@dataclass(frozen=True)
class Sign:
    """One drawn sign. `length` is a fissure's, in pixels."""

    kind: str
    mask: Mask
    length: float = 0.0


@dataclass
class Canvas:
    image: Floats  # sRGB, 0..255, unrounded
    tongue: Mask
    rng: np.random.Generator
    signs: list[Sign] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left, self.top, self.width, self.length = cv2.boundingRect(self.tongue.view(np.uint8))
        self.y, self.x = pixel_grid(self.tongue.shape)
        self.across = (self.x - self.left) / self.width * 2 - 1  # -1 to 1
        self.along = (self.y - self.top) / self.length  # 0 at the root, 1 at the tip
        self.depth = depth_inside(self.tongue) / self.width

    @property
    def pixels(self) -> Pixels:
        return np.asarray(np.clip(self.image, 0, 255).round().astype(np.uint8))

    @property
    def outline(self) -> Points:
        return contours_of(self.tongue)[0]

    def layers(self) -> dict[str, Mask]:
        """Where each kind of sign lies; empty for a kind that was not drawn."""
        layers: dict[str, Mask] = defaultdict(lambda: np.zeros_like(self.tongue))
        for sign in self.signs:
            layers[sign.kind] = layers[sign.kind] | sign.mask
        return layers

    def point(self, across: float, along: float) -> Points:
        return np.array([self.left + (across + 1) / 2 * self.width, self.top + along * self.length])

    def noise(self, grain: float) -> Floats:
        """Smooth noise of about unit spread, with features `grain` tongue widths across."""
        height, width = self.tongue.shape
        step = max(grain * self.width, 1)
        coarse = self.rng.standard_normal((int(height / step) + 2, int(width / step) + 2), np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    def paint(self, color: ArrayLike, opacity: Floats) -> None:
        self.image += (np.asarray(color, np.float32) - self.image) * opacity[..., None]

    def tint(self, factors: ArrayLike, strength: Floats) -> None:
        self.image *= 1 + (np.asarray(factors, np.float32) - 1) * strength[..., None]
