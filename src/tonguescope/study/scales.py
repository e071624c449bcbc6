"""What kind of scale a finding's values form, and the colours in which to draw them."""

from itertools import cycle
from typing import Any

import numpy as np

from tonguescope.render.pages import ink_of
from tonguescope.signs import FINDINGS
from tonguescope.signs.sign import Sign

COLOR_WORDS = {
    "pale": "#f1d3cf",
    "light_red": "#ea9a96",
    "red": "#d8453e",
    "crimson": "#9c1530",
    "dark_red": "#7f2f35",
    "dusky": "#8c6670",
    "light_purple": "#c0a0cf",
    "purple": "#8456a6",
    "dark_purple": "#47285f",
    "white": "#f4f2ec",
    "gray_white": "#c4c5c2",
    "light_yellow": "#f1e3a0",
    "yellow": "#ddb528",
    "gray_black": "#4a4a4d",
    "black_yellow": "#6b5417",
    "black": "#26262a",
    "cyan": "#5f9ea0",
}
ORDINARY_INK = "#d5dbd7"
# Okabe and Ito's, which the colour-blind can tell apart.
DISTINCT_INKS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333", "#f0e442")
SLIGHTEST_LAB, GRAVEST_LAB, LACKING_LAB = (72, -22, 1), (30, -22, 0), (62, 6, 16)  # two greens and a dun


def is_ordered(sign: Sign[Any]) -> bool:
    """Whether three or more values are the steps of one scale. Custom values are if they are numbers that count up."""
    values = tuple(sign.values)
    counts_up = all(map(str.isdecimal, values)) and values == tuple(sorted(values, key=int))
    return len(values) > 2 and (sign.scales == (values,) or counts_up)


def inks_of(sign: Sign[Any]) -> list[str]:
    """A colour for each value: the one that it names, or darker for a graver grade. An ordinary value is grey."""
    values = list(sign.values)
    if sign.key not in FINDINGS or sign.values.keys() & COLOR_WORDS.keys():
        others = cycle((ORDINARY_INK, *DISTINCT_INKS))
        return [COLOR_WORDS.get(value) or next(others) for value in values]
    below = next((index for index, value in enumerate(values) if value in sign.ordinary), 0)
    graver = np.linspace(GRAVEST_LAB, SLIGHTEST_LAB, len(values) - below - 1)[::-1]
    lacking = np.linspace(LACKING_LAB, SLIGHTEST_LAB, below, endpoint=False)
    return [*map(ink_of, lacking), ORDINARY_INK, *map(ink_of, graver)]


def is_dark(ink: str) -> bool:
    """Whether text on this colour should be white."""
    return bool(np.dot(list(bytes.fromhex(ink[1:])), (0.299, 0.587, 0.114)) < 140)
