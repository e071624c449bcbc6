"""How much steadier a reading is from several frames than from one photo."""

from itertools import product

import cv2
import numpy as np

from benchmarks.accuracy.retakes import LARGEST_SIDE, retake
from benchmarks.accuracy.study import TONGUE_SETS, Study
from benchmarks.figures import table
from recipes.subjects import shrink
from tonguescope import Analysis
from tonguescope.frames import pool
from tonguescope.imaging.arrays import Pixels
from tonguescope.learning.augment import recompress

PER_SET = 10
FRAMES, STEADY_FRAMES = 8, 4
RESAMPLES = 1000


def shaken(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """The next frame from a hand that tries to keep still: the same pose and light, with new grain."""
    size = np.array(pixels.shape[1::-1])
    matrix = cv2.getRotationMatrix2D((size / 2).tolist(), rng.uniform(-1.5, 1.5), rng.uniform(0.98, 1.02))
    matrix[:, 2] += rng.uniform(-0.01, 0.01, 2) * size
    moved = cv2.warpAffine(pixels, matrix, size.tolist(), flags=cv2.INTER_CUBIC)
    grain = rng.integers(-2, 3, moved.shape, np.int16) * (moved > 0)
    return recompress((moved + grain).clip(0, 255).astype(np.uint8), 92)


def readings(study: Study, pixels: Pixels, mask: np.ndarray, rng: np.random.Generator) -> dict[str, list[Analysis]]:
    """Take one sitting's frames, and read them in each way. Where a way gives several readings, all are kept."""
    frames = [retake(pixels, mask, rng) for _ in range(FRAMES)]
    results = [study.analyzer.analyze(frame) for frame in frames]
    steady = [results[0], *(study.analyzer.analyze(shaken(frames[0], rng)) for _ in range(STEADY_FRAMES - 1))]
    return {
        "one photo": results,
        f"{STEADY_FRAMES} frames of one pose and light": [pool(steady)],
        **{
            f"{count} retakes": [pool(results[start : start + count]) for start in range(0, FRAMES, count)]
            for count in (FRAMES // 2, FRAMES)
        },
    }


def tally(first: list[Analysis], second: list[Analysis]) -> np.ndarray:
    """For an average pair of readings: the findings that differ, those compared, and whether both were usable."""
    pairs = list(product(first, second))
    usable = [(a.findings, b.findings) for a, b in pairs if a.quality.ok and b.quality.ok]
    differs = [a[name].value != b[name].value for a, b in usable for name in a.keys() & b.keys()]
    return np.array([sum(differs), len(differs), len(usable)]) / len(pairs)


def bursts(study: Study) -> str:
    tallies: dict[str, list[np.ndarray]] = {}
    for example in (example for source in TONGUE_SETS for example in study.tongues(source)[:PER_SET]):
        pixels, rng = example.pixels(), np.random.default_rng(example.row)
        side = min(max(pixels.shape), LARGEST_SIDE)
        pixels, mask = shrink(pixels, side), shrink(example.mask().view(np.uint8) * 255, side) > 127
        first, second = (readings(study, pixels, mask, rng) for _ in range(2))
        for way in first:
            tallies.setdefault(way, []).append(tally(first[way], second[way]))
    if not tallies:
        return "There are no tongues to retake.\n"
    counts = np.array(list(tallies.values()))  # ways × tongues × the three numbers
    tongues = counts.shape[1]
    resampled = counts[:, np.random.default_rng(0).integers(tongues, size=(RESAMPLES, tongues))].sum(2)
    with np.errstate(invalid="ignore", divide="ignore"):
        rates, resampled_rates = (part[..., 0] / part[..., 1] for part in (counts.sum(1), resampled))
        ratios, limits = rates / rates[0], np.quantile(resampled_rates / resampled_rates[0], (0.025, 0.975), axis=1)
    rows = [
        (way, f"{rate:.3f}", f"{ratio:.2f} ({low:.2f} to {high:.2f})", f"{usable:.2f}")
        for way, rate, ratio, low, high, usable in zip(
            tallies, rates, ratios, *limits, counts[..., 2].mean(1), strict=True
        )
    ]
    header = f"each reading, of {tongues} tongues", "findings that differ", "against one photo (95%)", "both usable"
    return table(header, rows)
