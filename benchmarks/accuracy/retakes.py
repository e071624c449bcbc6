"""Simulated retakes: how well two usable photos of one tongue agree."""

import cv2
import numpy as np

from benchmarks.accuracy.study import TONGUE_SETS, Study
from benchmarks.figures import mean, rate, table
from recipes.lighting import shade
from recipes.subjects import shrink
from tonguescope import Analysis
from tonguescope.imaging.arrays import Mask, Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import corners, pixel_grid, ramp, scale, shift, turn
from tonguescope.learning.augment import recompress
from tonguescope.signs import FINDINGS, MEASUREMENTS

PER_SET = 30
LARGEST_SIDE = 640  # pixels


def put_out(pixels: Pixels, mask: Mask, amount: float) -> Pixels:
    """Stretch the tongue by `amount` of its length. A shorter one also has more of its root behind the lip."""
    _, top, _, length = cv2.boundingRect(mask.view(np.uint8))
    y, x = pixel_grid((len(pixels) + round(max(amount, 0) * length), pixels.shape[1]))
    hidden = max(-amount, 0) / 2 * length * ramp(y, top, top + 0.05 * length)
    stretch = amount if amount > 0 else amount / 2
    source = y + hidden - stretch * length * ramp(y, top, top + (1 + amount) * length)
    return cv2.remap(pixels, x, source.astype(np.float32), cv2.INTER_CUBIC)


def move_camera(pixels: Pixels, width: int, rng: np.random.Generator) -> Pixels:
    """Nearer or further, turned, and off to one side, on a canvas that loses nothing."""
    size = pixels.shape[1], pixels.shape[0]
    yaw, pitch = np.radians(rng.uniform(-12, 12, 2))
    tilt = scale(np.cos(yaw), np.cos(pitch))
    tilt[2, :2] = np.sin([yaw, pitch]) / max(5 * width, max(size))  # a phone is about five tongue widths away
    zoom = np.exp(rng.uniform(np.log(0.7), np.log(1.15)))
    matrix = scale(zoom, zoom) @ turn(np.radians(rng.uniform(-8, 8))) @ tilt @ shift(-size[0] / 2, -size[1] / 2)
    reach = cv2.perspectiveTransform(corners(size)[None], matrix)[0]
    canvas = np.ptp(reach, axis=0).astype(int).tolist()
    return cv2.warpPerspective(pixels, shift(*-reach.min(0)) @ matrix, canvas, flags=cv2.INTER_CUBIC)


def retake(pixels: Pixels, mask: Mask, rng: np.random.Generator) -> Pixels:
    """The same tongue photographed again with the same camera: another distance, angle, protrusion and light."""
    left, top, width, length = cv2.boundingRect(mask.view(np.uint8))
    centre = np.array([left + width / 2, top + length / 2])
    pixels = shade(pixels, centre, rng.uniform(0, 2 * np.pi), rng.uniform(0, 0.5), 2 * width)
    pixels = relight(pixels, 2 ** (rng.uniform(-0.3, 0.3) + rng.uniform(-0.06, 0.06, 3)))
    pixels = move_camera(put_out(pixels, mask, rng.uniform(-0.1, 0.1)), width, rng)
    grain = rng.integers(-2, 3, pixels.shape, np.int16) * (pixels > 0)
    return recompress((pixels + grain).clip(0, 255).astype(np.uint8), int(rng.integers(82, 96)))


def retaken_pairs(study: Study) -> list[tuple[Analysis, Analysis]]:
    pairs = []
    for example in (example for source in TONGUE_SETS for example in study.tongues(source)[:PER_SET]):
        pixels, rng = example.pixels(), np.random.default_rng(example.row)
        side = min(max(pixels.shape), LARGEST_SIDE)
        pixels, mask = shrink(pixels, side), shrink(example.mask().view(np.uint8) * 255, side) > 127
        first, second = (study.analyzer.analyze(retake(pixels, mask, rng)) for _ in range(2))
        pairs.append((first, second))
    return pairs


def agreement(pairs: list[tuple[Analysis, Analysis]]) -> str:
    """For each finding: the same value, Cohen's κ, and the total variation between the two sets of probabilities."""
    rows, shares = [], []
    for name in FINDINGS:
        both = [(a.findings[name], b.findings[name]) for a, b in pairs if name in a.findings and name in b.findings]
        if not both:
            continue
        first, second = np.array([(a.value, b.value) for a, b in both]).T
        same, by_luck = np.mean(first == second), np.mean(first[:, None] == second)
        shifts = [
            sum(abs(share - b.probabilities.get(value, 0)) for value, share in a.probabilities.items()) / 2
            for a, b in both
            if a.probabilities and b.probabilities
        ]
        kappa = f"{(same - by_luck) / (1 - by_luck):.2f}" if by_luck < 1 else ""
        rows.append((f"`{name}`", rate(first == second), kappa, f"{np.quantile(shifts, 0.95):.2f}" if shifts else ""))
        shares.append(same)
    header = "finding", "same value", "κ", "95% of pairs' probabilities differ by less than"
    return table(header, [*rows, ("mean", f"{np.mean(shares):.3f}" if shares else mean([]), "", "")])


def spread(pairs: list[tuple[Analysis, Analysis]]) -> str:
    rows = []
    for name in MEASUREMENTS:
        values = np.array([[result.measurements.get(name, np.nan) for result in pair] for pair in pairs]).reshape(-1, 2)
        values = values[np.isfinite(values).all(1)]
        if len(values) > 1:
            gaps = abs(values[:, 0] - values[:, 1])
            figures = np.median(gaps), np.quantile(gaps, 0.95), values.mean(1).std()
            rows.append((f"`{name}`", *(f"{figure:.3g}" for figure in figures)))
    return table(("measurement", "median gap", "95% of gaps are under", "deviation between people"), rows)


def retakes(study: Study) -> str:
    pairs = retaken_pairs(study)
    usable = [pair for pair in pairs if all(result.quality.ok for result in pair)]
    return "\n".join([f"Both are usable in {len(usable)} of {len(pairs)} pairs.\n", agreement(usable), spread(usable)])
