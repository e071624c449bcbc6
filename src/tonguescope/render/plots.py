"""What the plots share. Needs Matplotlib, from the `study` or `train` extra."""

import math
import warnings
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


def panels(count: int, size: tuple[float, float] = (4.8, 4.2), across: int = COLUMNS) -> tuple[Figure, list[Axes]]:
    """A figure with a grid of panels, each of this size in inches."""
    fonts = ["DejaVu Sans", *(name for name in CHINESE_FONTS if name in get_font_names()), "sans-serif"]
    matplotlib.rcParams.update(
        {
            "font.family": fonts,
            "text.parse_math": False,  # a dollar sign in a user's name is not mathematics
            "svg.fonttype": "none",  # text stays text, so that it can be edited
            "svg.hashsalt": "tonguescope",  # the same figure gives the same file
        }
    )
    columns, rows = min(count, across), math.ceil(count / across)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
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
    """Save a figure as SVG if the path ends so, and otherwise as PNG."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished, warnings.catch_warnings():
        if path.suffix == ".svg":
            # The viewer's own fonts draw the text, so a letter that ours lack is no loss.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(unfinished, format="svg", dpi=200, metadata={"Date": None})
        else:
            figure.savefig(unfinished, format="png", dpi=130)
