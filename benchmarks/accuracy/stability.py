"""How many answers survive changes that should not matter."""

import cv2
import numpy as np

from benchmarks.accuracy.signs import TONGUE_FINDINGS
from benchmarks.accuracy.study import TONGUE_SETS, Change, Study, value_of
from benchmarks.figures import table
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.geometry import corners, shift, transform, turn, warp
from tonguescope.learning.augment import recompress

PER_SET = 60


def turned(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """By 10°, on a canvas large enough to lose nothing."""
    matrix = turn(np.radians(rng.choice([-10, 10])))
    reach = transform(matrix, corners((pixels.shape[1], pixels.shape[0])))
    width, height = np.ptp(reach, axis=0).astype(int).tolist()
    return warp(pixels, shift(*-reach.min(0)) @ matrix, (width, height))


CHANGES: dict[str, Change] = {
    "half size": lambda pixels, _: cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    "mirrored": lambda pixels, _: cv2.flip(pixels, 1),
    "turned 10°": turned,
    "JPEG 70": lambda pixels, _: recompress(pixels, 70),
}


def stability(study: Study) -> str:
    examples = [example for source in TONGUE_SETS for example in study.tongues(source)[:PER_SET]]
    pairs = {label: [(study.result(e), study.result(e, change)) for e in examples] for label, change in CHANGES.items()}

    def same(name: str, label: str) -> str:
        return f"{np.mean([value_of(before, name) == value_of(after, name) for before, after in pairs[label]]):.3f}"

    answers = [(f"`{name}`", *(same(name, label) for label in CHANGES)) for name in TONGUE_FINDINGS]
    return table((f"same answer, {len(examples)} photos", *CHANGES), answers)
