"""Which of the real photos show the tongue badly. The sources do not say, so these labels are model-labelled."""

from pathlib import Path

import numpy as np

from recipes.data import Example
from recipes.subjects import Subject

# Web photos that a vision-language model saw to be from the side, pointing aside or half out; and its doubtful ones.
BADLY_SHOWN = {"wild": {29, 30, 35, 43, 76, 132, 134, 247, 252, 254, 268, 273, 274, 275, 306, 311, 316}}
DOUBTFUL = {"wild": {34, 61, 74, 198, 265, 277, 286, 315}}
# Beyond the first of each, a mask alone shows a bad pose; beyond the second it could be called either.
SHORTEST, SHORT = 0.56, 0.62  # length over width
MOST_SKEW, SKEWED = 0.3, 0.2  # the tip's offset from the root, in lengths


def is_badly_shown(example: Example, subject: Subject) -> bool | None:
    stem = Path(example["photo"]).stem
    number = int(stem) if stem.isdigit() else -1
    _, top, width, length = subject.box("tongue")
    y, x = np.nonzero(subject.areas["tongue"])
    skew = abs(x[y > top + 0.7 * length].mean() - x[y < top + 0.3 * length].mean()) / (0.7 * length)
    if number in BADLY_SHOWN.get(example.source, ()) or length < SHORTEST * width or skew > MOST_SKEW:
        return True
    return None if number in DOUBTFUL.get(example.source, ()) or length < SHORT * width or skew > SKEWED else False
