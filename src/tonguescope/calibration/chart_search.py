"""Finding a 24-patch chart and reading its patches.

Flat, square spots are joined into a grid, and the chart is laid over that grid in the way that best
matches its known colours. So it may be tilted, upside down, mirrored or partly behind a finger.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.calibration.reference import CELLS, CHART_COLUMNS, CHART_KINDS, CHART_ROWS, ChartKind
from tonguescope.imaging.arrays import Floats, Pixels, Points
from tonguescope.imaging.color_spaces import lab_to_srgb
from tonguescope.imaging.geometry import corners_of

BORDER = np.array([(0, 0), (CHART_COLUMNS, 0), (CHART_COLUMNS, CHART_ROWS), (0, CHART_ROWS)]) - 0.5
FEWEST_SQUARES = 9
LEAST_LIKENESS = 0.7  # correlation with the chart's colours
# A grid with this many squares, whose hues vary by this many sRGB levels, is some chart; tiles and keys are not.
FEWEST_UNKNOWN_SQUARES, LEAST_VARIETY = 12, 12
# Slopes of log brightness a pixel that part a patch from its frame; several, as noise and sharpness vary.
FLATNESS_LEVELS = (0.03, 0.015, 0.06)
SAMPLE_OFFSETS = np.stack(np.meshgrid(*[np.linspace(-0.2, 0.2, 7)] * 2), -1).reshape(-1, 2)


@dataclass(frozen=True)
class Chart:
    corners: Points
    colors: Floats  # of the 24 patches, in the reference's order
    likeness: float
    kind: ChartKind | None  # None for a chart whose colours we do not know


def project(homography: Floats, points: Points) -> Points:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(float), homography).reshape(points.shape)


def find_chart(pixels: Pixels) -> Chart | None:
    smooth = cv2.GaussianBlur(pixels, (0, 0), 1.2)
    logs = np.log(smooth.astype(np.float32) + np.float32(0.12 * smooth.mean() + 1))
    slope = cv2.magnitude(*(cv2.Sobel(logs, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))).max(2)
    unknown = None
    for level in FLATNESS_LEVELS:
        if grid := fit_grid(find_squares(slope < level)):
            chart = lay_chart(smooth, *grid)
            if chart and chart.likeness >= LEAST_LIKENESS:
                return chart
            unknown = unknown or (None if chart is None else unknown_chart(smooth, *grid))
    return unknown


def unknown_chart(pixels: Pixels, homography: Floats, cells: Points) -> Chart | None:
    colors = sample(pixels, project(homography, cells))
    if len(cells) < FEWEST_UNKNOWN_SQUARES or (colors - colors.mean(1, keepdims=True)).std(0).max() < LEAST_VARIETY:
        return None
    return Chart(project(homography, corners_of([*(cells.min(0) - 0.5), *(cells.max(0) + 0.5)])), colors, 0, None)


def find_squares(flat: Floats) -> Floats:
    """Each roughly square flat spot: its centre's x and y, its side, and its angle in radians."""
    contours, _ = cv2.findContours(flat.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    squares = []
    for contour in contours:
        area = -cv2.contourArea(contour, oriented=True)  # negative for holes
        if 16 < area < flat.size / 24:
            (x, y), (width, height), angle = cv2.minAreaRect(contour)
            if area > 0.72 * width * height and max(width, height) < 2.2 * min(width, height):
                squares.append((x, y, area**0.5, np.radians(angle)))
    return np.array(squares).reshape(-1, 4)


def fit_grid(squares: Floats) -> tuple[Floats, Points] | None:
    """The homography from grid cells to the picture that most squares sit on, and their cells."""
    best: tuple[Floats, Points] | None = None
    most = FEWEST_SQUARES - 1
    for x, y, side, angle in squares[np.argsort(-squares[:, 2])[:40]]:
        centres = squares[abs(np.log(squares[:, 2] / side)) < 0.5, :2]
        steps = grid_steps(centres - (x, y), side, angle) if len(centres) > most else None
        if steps is None:
            continue
        homography = np.vstack([np.column_stack([*steps, (x, y)]), (0, 0, 1)])
        for reach in (1.5, 2.5, 5.5):
            position = project(np.linalg.inv(homography), centres)
            cells = position.round()
            on_grid = (abs(position - cells).max(1) < 0.2) & (abs(cells).max(1) < reach)
            if on_grid.sum() >= 6 and np.ptp(cells[on_grid], axis=0).min() >= 2:
                refit, _ = cv2.findHomography(cells[on_grid], centres[on_grid])
                homography = refit if refit is not None and np.linalg.cond(refit) < 1e8 else homography
        if on_grid.sum() > most:
            best, most = (homography, cells[on_grid]), on_grid.sum()
    return best


def grid_steps(offsets: Points, side: float, angle: float) -> list[Points] | None:
    """The way to the nearest neighbour along each of a square's two sides."""
    distance = np.hypot(*offsets.T)
    steps = []
    for heading in (angle, angle + np.pi / 2):
        aligned = abs(offsets @ (np.cos(heading), np.sin(heading))) > 0.92 * distance
        near = np.flatnonzero(aligned & (distance > 0.7 * side) & (distance < 3.5 * side))
        if not len(near):
            return None
        steps.append(offsets[near[distance[near].argmin()]])
    return steps


def lay_chart(pixels: Pixels, homography: Floats, cells: Points) -> Chart | None:
    """The best of every kind, turn, mirror image and position of the chart on the grid."""
    placements = []
    for axes in (np.eye(2), np.eye(2)[::-1]):
        for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            turned = CELLS @ (axes * signs).T
            ends = np.sort([cells.min(0) - turned.min(0), cells.max(0) - turned.max(0)], axis=0).astype(int)
            placements += [
                homography @ np.vstack([np.column_stack([axes * signs, (x, y)]), (0, 0, 1)])
                for x in range(ends[0, 0], ends[1, 0] + 1)
                for y in range(ends[0, 1], ends[1, 1] + 1)
            ]
    seen = np.array([pattern_of(sample(pixels, project(placement, CELLS))).ravel() for placement in placements])
    known = np.array([pattern_of(lab_to_srgb(kind.lab[np.lexsort(kind.cells.T)])).ravel() for kind in CHART_KINDS])
    likeness = seen @ known.T
    place, number = divmod(int(likeness.argmax()), len(CHART_KINDS))
    best, kind = placements[place], CHART_KINDS[number]
    spots = project(best, kind.cells[:, None] + SAMPLE_OFFSETS)
    if spots.min() < 0 or (spots.max((0, 1)) > pixels.shape[1::-1]).any():
        return None
    return Chart(project(best, BORDER), np.median(sample(pixels, spots), 1), float(likeness.max()), kind)


def sample(pixels: Pixels, points: Points) -> Floats:
    x, y = np.moveaxis(points.round().clip(0, np.subtract(pixels.shape[1::-1], 1)).astype(int), -1, 0)
    return np.asarray(pixels[y, x].astype(float))


def pattern_of(colors: Floats) -> Floats:
    """The colours with each channel's level and spread removed, as a unit vector."""
    centred = colors - colors.mean(0)
    return np.asarray(centred / (np.linalg.norm(centred, axis=0) + 1e-9) / np.sqrt(3))
