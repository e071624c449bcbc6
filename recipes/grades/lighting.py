"""How real cameras and rooms change a tongue's crop, without changing the tongue."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, encode, relight
from tonguescope.imaging.geometry import blur, pixel_grid, sigmoid
from tonguescope.learning.augment import recompress, saturate, tone

SHADE_GRID = 56  # light changes smoothly, so it is worked out small
MIDDLE_RED = 0.42  # linear; where automatic exposure puts a tongue's red


def cast_shadow(rng: np.random.Generator) -> Floats:
    """How much of the lamp is hidden at each place, 0 to 1: by an upper lip, a nose or a phone."""
    y, x = (axis / SHADE_GRID - 0.5 for axis in pixel_grid((SHADE_GRID, SHADE_GRID)))
    caster = rng.random()
    if caster < 0.4:
        depth = rng.uniform(-0.3, 0.08) + rng.normal(0, 0.25) * x + rng.normal(0.3, 0.6) * x**2 - y
    elif caster < 0.7:
        across, down = (x - rng.normal(0, 0.13)) / rng.uniform(0.12, 0.3), (y + 0.4) / rng.uniform(0.35, 0.7)
        depth = 0.2 * (1 - np.hypot(across, down))
    else:
        angle = rng.uniform(0, 2 * np.pi)
        along, beside = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
        depth = np.minimum(along - rng.uniform(-0.15, 0.2), rng.uniform(0.1, 0.7) - abs(beside - rng.normal(0, 0.1)))
    return sigmoid(depth / rng.uniform(0.008, 0.05))


def light_stops(rng: np.random.Generator) -> Floats:
    """Side light and shadows, in stops of red, green and blue at each place."""
    stops = np.zeros((SHADE_GRID, SHADE_GRID, 3), np.float32)
    if rng.random() < 0.3:
        y, x = (axis / SHADE_GRID - 0.5 for axis in pixel_grid(stops.shape))
        stops += (rng.normal(0, 0.9) * x + rng.normal(0, 0.5) * y)[..., None]
    if rng.random() < 0.25:
        # What a shadow leaves is the room's light, which has its own colour, and the warm glow of the mouth.
        warmth = rng.uniform(-0.05, 0.22) * np.array([-1, 0, 1])
        stops -= cast_shadow(rng)[..., None] * (rng.uniform(0.5, 2.0) + warmth + rng.normal(0, 0.05, 3))
    return stops


def skin_stops(tongue: Floats, rng: np.random.Generator) -> Floats:
    """Darker or lighter surroundings, so that skin tone does not sway a grade."""
    melanin = 1 + rng.uniform(0.04, 0.16) * np.array([-1, 0, 1])  # it takes more blue than red
    near = (2.2 * blur(cv2.resize(tongue, (SHADE_GRID, SHADE_GRID)), rng.uniform(0.2, 1.3))).clip(0, 1)
    return np.asarray((1 - near)[..., None] * rng.triangular(-2.4, 0, 0.6) * melanin)


def as_chart_leaves(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """True colour with a correction's usual error: a chart is never lit exactly as the tongue is."""
    gains = 2 ** (rng.normal(0, 0.25) + rng.normal(0, 0.025, 3))
    return saturate(relight(pixels, gains), np.exp(rng.normal(0, 0.03)))


def reshoot(pixels: Pixels, tongue: Floats, rng: np.random.Generator, dimmest: float) -> Pixels:
    """The crop in other light, through another camera. `dimmest` is the least exposure, in stops."""
    stops = light_stops(rng) + (skin_stops(tongue, rng) if rng.random() < 0.3 else 0)
    linear = cv2.LUT(pixels, LINEAR_LEVELS) * cv2.resize(np.exp2(stops).astype(np.float32), pixels.shape[:2])
    red = float((linear[::4, ::4, 0] * tongue[::4, ::4]).sum() / (tongue[::4, ::4].sum() + 1)) + 0.01
    automatic = np.log2(MIDDLE_RED / red) * rng.uniform(0.3, 0.9) + rng.normal(0, 0.2)
    exposure = rng.choice([rng.normal(0, 0.12), rng.uniform(dimmest, 0.3), automatic], p=[0.3, 0.45, 0.25])
    balance = rng.uniform(-0.2, 0.2, 3) * rng.choice([0.15, 0.5, 1])
    pixels = encode(linear * np.exp2(exposure + balance).astype(np.float32))
    if rng.random() < 0.4:
        pixels = tone(saturate(pixels, np.exp(rng.normal(0, 0.08))), np.exp(rng.normal(0, 0.1)))
    focus = rng.random()
    if focus < 0.2:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 0.9))
    elif focus < 0.45:
        amount = rng.uniform(0.2, 1.0)
        pixels = cv2.addWeighted(pixels, 1 + amount, cv2.GaussianBlur(pixels, (3, 3), 0), -amount, 0)
    return recompress(pixels, int(rng.integers(65, 95))) if rng.random() < 0.15 else pixels
