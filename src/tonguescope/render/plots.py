"""What the plots share. Needs the `train` extra."""

import math
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from tonguescope.imaging.arrays import Floats
from tonguescope.stored import replacing

COLUMNS = 3
CHINESE_FONTS = ("Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Noto Sans CJK JP", "SimHei")


def panels(count: int) -> tuple[Figure, list[Axes]]:
    # Users' names may be Chinese, and a dollar sign in one is not mathematics.
    fonts = ["DejaVu Sans", *(name for name in CHINESE_FONTS if name in get_font_names())]
    matplotlib.rcParams.update({"font.family": fonts, "text.parse_math": False})
    columns, rows = min(count, COLUMNS), math.ceil(count / COLUMNS)
    figure = Figure((4.8 * columns, 4.2 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def draw_confusion(panel: Axes, matrix: Floats, true: list[str], called: list[str]) -> None:
    shares = matrix / np.maximum(matrix.sum(1, keepdims=True), 1)
    panel.imshow(shares, cmap="Greens", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(matrix):
        panel.text(column, row, str(count), ha="center", va="center", color="w" if shares[row, column] > 0.6 else "k")
    panel.set_xticks(range(len(called)), called, rotation=20, ha="right")
    panel.set_yticks(range(len(true)), true)
    panel.set(xlabel="called", ylabel="true")


def save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished:
        figure.savefig(unfinished, format="png", dpi=130)
