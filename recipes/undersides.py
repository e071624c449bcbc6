"""Raised tongues, composed from photos of hanging ones, since there are too few real ones to learn from.

The same composed mouth is also shown with the tongue's top, so that the composing is no sign of the side.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from recipes.subjects import Subject
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import blur, mean_within, pixel_grid, ramp

MARGIN = 0.45  # tongue widths of room for the lower lip and the chin


@dataclass
class OpenMouth:
    """A picture being painted. `x` and `y` run from -1 to 1 across the opening."""

    image: Floats
    x: Floats
    y: Floats
    flesh: Floats  # the tongue's mean colour
    rng: np.random.Generator

    def paint(self, color: ArrayLike, opacity: Floats) -> None:
        self.image += (np.asarray(color, np.float32) - self.image) * opacity[..., None].astype(np.float32)

    def noise(self, across: int, down: int) -> Floats:
        cells = self.rng.normal(0, 1, (down, across)).astype(np.float32)
        return cv2.resize(cells, self.x.shape[::-1], interpolation=cv2.INTER_CUBIC)

    @property
    def radius(self) -> Floats:
        return np.hypot(self.x, self.y)

    def teeth(self, side: int, height: float, reach: float) -> Floats:
        """Paint a row along the upper (-1) or lower (1) edge, and give where it lies."""
        angle = np.arctan2(self.x, side * self.y)
        crowns = abs(np.sin(angle * self.rng.uniform(8, 14) + self.rng.uniform(-0.3, 0.3))) ** 0.3
        edge = 1 - height * (0.6 + 0.4 * crowns) * ramp(abs(angle), reach + 0.25, reach - 0.25) ** 0.5
        row = ramp(self.radius - edge, 0, 0.03) * ramp(self.radius, 1.03, 0.99) * (edge < 0.99)
        enamel = min(245, self.flesh[0] * self.rng.uniform(1, 1.7)) * self.rng.uniform((1, 0.88, 0.76), (1, 0.95, 0.88))
        self.paint(enamel * ((0.55 + 0.45 * crowns) * (1 - 0.2 * abs(angle)))[..., None], row)
        return np.asarray(row)


def open_mouth(donor: Subject, rng: np.random.Generator) -> OpenMouth:
    """The donor's mouth with no tongue in it. Its lower lip is drawn, or is the upper one mirrored."""
    left, top, width, length = donor.box("tongue")
    flesh = mean_within(donor.pixels, donor.areas["tongue"])
    y, x = pixel_grid(donor.pixels.shape)
    drawn = rng.random() < 0.55
    half_height = max(rng.uniform(0.36, 0.62) * width, 0.42 * length)
    middle = top + half_height * (0.9 if drawn else 0.95)
    x, y = (x - left - width / 2) / (rng.uniform(0.56, 0.72) * width), (y - middle) / half_height
    mouth = OpenMouth(donor.pixels.astype(np.float32), x, y, flesh, rng)
    if drawn:
        outer = np.hypot(x / 1.12, y / np.where(y > 0, rng.uniform(1.35, 1.7), rng.uniform(1.2, 1.45)))
        sheen = 0.85 + 0.25 * np.exp(-(((mouth.radius - 1.2) / 0.12) ** 2)) + 0.04 * mouth.noise(70, 8)
        mouth.paint(flesh * rng.uniform((0.9, 0.7, 0.7), (1.15, 1, 1)) * sheen[..., None], ramp(outer, 1.05, 0.93))
    else:
        mirrored = cv2.warpAffine(
            mouth.image, np.array([[1, 0, 0], [0, -1, 2 * middle]]), donor.size, borderMode=cv2.BORDER_REPLICATE
        )
        mouth.paint(mirrored, ramp(y, 0, 0.3) * ramp(np.hypot(x * 1.2, y), 2.1, 1.6))
    mouth.paint(flesh * rng.uniform(0.03, 0.35) * np.array([1, 0.55, 0.55]), ramp(mouth.radius, 1.03, 0.95))
    floor = flesh * rng.uniform((0.7, 0.5, 0.5), (1, 0.8, 0.8)) * (0.85 + 0.12 * mouth.noise(22, 22))[..., None]
    mouth.paint(floor, ramp(y, rng.uniform(-0.2, 0.4), 0.6) * ramp(mouth.radius, 1, 0.92))
    return mouth


def lay_tongue(mouth: OpenMouth, donor: Subject, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The donor's tongue and its opacity, where `x` runs from -1 to 1 across it and `y` from 0 at its root to 1."""
    left, top, width, length = donor.box("tongue")
    maps = (left + (x + 1) * width / 2).astype(np.float32), (top + y * length).astype(np.float32)
    opacity = cv2.remap(donor.areas["tongue"].astype(np.float32), *maps, cv2.INTER_LINEAR)
    return cv2.remap(donor.pixels, *maps, cv2.INTER_LINEAR).astype(np.float32), blur(opacity, 1)


def raise_tongue(donor: Subject, rng: np.random.Generator) -> Subject:
    """Its tip at the upper teeth, with veins, folds and the frenulum."""
    mouth = open_mouth(donor, rng)
    tip, base = rng.uniform(-1.15, -0.6), rng.uniform(0.6, 1)
    along = (base - mouth.y) / (base - tip)
    waist = 1 - rng.uniform(0, 0.45) * ramp(along, 0.45, 0) - rng.uniform(0, 0.35) * ramp(along, 0.55, 1)
    across = (mouth.x - rng.normal(0, 0.08) - rng.normal(0, 0.1) * along) / (rng.uniform(0.55, 0.95) * waist)
    texture, opacity = lay_tongue(mouth, donor, across + 0.05 * mouth.noise(9, 12), along)
    bare = mouth.flesh * rng.uniform((0.85, 0.65, 0.68), (1.05, 0.95, 1))
    surface = bare + (blur(texture, rng.uniform(0.6, 2)) - mouth.flesh) * rng.uniform(0.2, 0.8)
    relief = 1 + rng.uniform(0.02, 0.1) * mouth.noise(34, 12) + rng.uniform(0, 0.07) * mouth.noise(16, 16)
    opacity = opacity * np.where(mouth.y > 0, ramp(mouth.radius, 1, 0.94), 1) * ramp(along, 0, 0.12)
    mouth.paint(surface * (relief * (1.05 - rng.uniform(0, 0.45) * across**2))[..., None], opacity)

    def line(offset: Floats | float, thickness: float, end: float) -> Floats:
        wander = 0.035 * mouth.noise(5, 16)
        return np.asarray(np.exp(-(((abs(across) - offset + wander) / thickness) ** 2)) * ramp(along, end, end - 0.3))

    spread = rng.uniform(0.1, 0.5) - rng.uniform(-0.25, 0.3) * (along - 0.4)
    veins = line(spread, rng.uniform(0.04, 0.13), rng.uniform(0.6, 1)) * (1 + 0.35 * mouth.noise(20, 20))
    mouth.paint(bare * (0.42, 0.58, 0.7), (veins * rng.uniform(0, 0.9)).clip(0, 1) * opacity)
    mouth.paint(bare * 0.55, line(rng.uniform(0.4, 0.75), 0.04, 0.85) * rng.uniform(0, 0.7) * opacity)
    frenulum = np.exp(-((across / (rng.uniform(0.02, 0.06) + 0.06 * ramp(along, 0.2, -0.1))) ** 2))
    frenulum *= ramp(along, rng.uniform(0.45, 0.95), 0.3) * ramp(mouth.radius, 1, 0.9)
    mouth.paint(bare * (1.2, 1.45, 1.35), frenulum * rng.uniform(0.2, 1))
    mouth.paint(255, ramp(mouth.noise(70, 70) + 0.7 * mouth.noise(9, 9), 2.5, 3.3) * opacity * rng.random())
    hidden = mouth.teeth(-1, rng.uniform(0.02, 0.35), rng.uniform(0.5, 1.2))
    hidden += mouth.teeth(1, rng.uniform(0.04, 0.3), rng.uniform(0.4, 1.6))
    return Subject(mouth.image.clip(0, 255).astype(np.uint8), {"tongue": opacity - hidden > 0.5}, raised=True)


def hang_tongue(donor: Subject, rng: np.random.Generator) -> Subject:
    """The top of the tongue in the same composed mouth: hanging over the lower lip, or lying behind the teeth."""
    mouth = open_mouth(donor, rng)
    inside = rng.random() < 0.25
    root, tip = (rng.uniform(-0.2, 0.1), 0.9) if inside else (rng.uniform(-0.8, -0.3), rng.uniform(1.6, 2.1))
    mouth.teeth(-1, rng.uniform(0.02, 0.35), rng.uniform(0.5, 1.2))
    mouth.teeth(1, rng.uniform(0.04, 0.3), rng.uniform(0.4, 1.6))
    texture, opacity = lay_tongue(mouth, donor, mouth.x / rng.uniform(0.68, 0.85), (mouth.y - root) / (tip - root))
    mouth.paint(texture, opacity)
    return Subject(mouth.image.clip(0, 255).astype(np.uint8), {"tongue": opacity > 0.5}, not_out=inside)


def around_mouth(donor: Subject) -> Subject:
    """With room on every side of the tongue, and no more than a close-up shows."""
    left, top, width, length = donor.box("tongue")
    margin = round(MARGIN * width)
    window = np.s_[top : top + max(length, width) + 3 * margin, left : left + width + 2 * margin]
    padding = ((margin, 2 * margin), (margin, margin))
    pixels = np.pad(donor.pixels, (*padding, (0, 0)), "edge")[window]
    return Subject(pixels, {"tongue": np.pad(donor.areas["tongue"], padding)[window]})
