"""Photometric augmentation: other lamps and other cameras."""

import cv2
import numpy as np

from tonguescope.calibration.mapping import saturation_matrix
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import Size


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def random_light(rng: np.random.Generator) -> Floats:
    """Draw the gains that define "relit": −1.7 to +0.3 stops, and each channel within ±0.2 stops."""
    return np.asarray(2 ** (rng.uniform(-1.7, 0.3) + rng.uniform(-0.2, 0.2, 3)))


def saturate(pixels: Pixels, amount: float) -> Pixels:
    return cv2.transform(pixels, saturation_matrix(amount))


def tone(pixels: Pixels, gamma: float) -> Pixels:
    return cv2.LUT(pixels, (255 * np.linspace(0, 1, 256) ** gamma).round().astype(np.uint8))


def recompress(pixels: Pixels, quality: int) -> Pixels:
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))


def uneven_light(pixels: Pixels, rng: np.random.Generator, spread: float) -> Pixels:
    size: Size = pixels.shape[1], pixels.shape[0]
    shade = cv2.resize(np.clip(rng.normal(220, 220 * spread, (3, 3)), 90, 255).astype(np.uint8), size)
    return cv2.multiply(pixels, cv2.merge([shade] * 3), scale=1 / 220)


def harsh_print(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Imitate a picture from a book or a web page: hard contrast, loud colour, few levels and haloed edges."""
    levels = np.linspace(-1, 1, 256) + rng.uniform(-0.2, 0.3)
    hardness, step = rng.uniform(0.8, 2.4), rng.integers(1, 24)
    curve = (127.5 + 127.5 * np.tanh(hardness * levels) / np.tanh(hardness)).clip(0, 255) // step * step
    pixels = saturate(cv2.LUT(pixels, curve.astype(np.uint8)), rng.uniform(0.6, 1.8))
    amount = rng.uniform(0, 2.5)
    pixels = cv2.addWeighted(pixels, 1 + amount, cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.6, 2)), -amount, 0)
    return recompress(pixels, int(rng.integers(25, 80)))


def other_camera(pixels: Pixels, rng: np.random.Generator, strength: float) -> Pixels:
    """Relight, with another tone curve, saturation, sharpness and noise. `strength` 1 is a careless phone."""
    if rng.random() < 0.6:
        pixels = tone(saturate(pixels, np.exp(rng.normal(0, 0.25 * strength))), np.exp(rng.normal(0, 0.2 * strength)))
    if rng.random() < 0.3:
        pixels = uneven_light(pixels, rng, 0.18 * strength)
    if rng.random() < 0.75:
        pixels = relight(pixels, random_light(rng))
    focus = rng.random()
    if focus < 0.3:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 0.6 + 0.9 * strength))
    elif focus < 0.5:
        amount = rng.uniform(0.2, 1.0)
        pixels = cv2.addWeighted(pixels, 1 + amount, cv2.GaussianBlur(pixels, (3, 3), 0), -amount, 0)
    if rng.random() < 0.15:
        grain = rng.integers(0, 3 + int(12 * strength * rng.random()), pixels.shape, np.uint8)
        pixels = cv2.add(pixels, grain)
    return recompress(pixels, int(rng.integers(55, 95))) if rng.random() < 0.25 else pixels
