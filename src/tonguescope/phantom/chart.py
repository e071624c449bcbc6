"""A drawn 24-patch colour chart."""

import numpy as np

from tonguescope.calibration.reference import CHART_COLUMNS, CHART_ROWS, CHART_SRGB
from tonguescope.imaging.arrays import Floats, Pixels


def draw_chart(colors: Floats = CHART_SRGB, patch: int = 40, gap: int = 8, margin: int = 12) -> Pixels:
    pitch = patch + gap
    chart = np.full((CHART_ROWS * pitch - gap + 2 * margin, CHART_COLUMNS * pitch - gap + 2 * margin, 3), 28, np.uint8)
    for index, color in enumerate(colors):
        top, left = margin + np.array(divmod(index, CHART_COLUMNS)) * pitch
        chart[top : top + patch, left : left + patch] = np.round(color)
    return chart
