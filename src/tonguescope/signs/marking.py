"""From patches on the grid to marks in the photo."""

from collections.abc import Sequence

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask, Points
from tonguescope.imaging.geometry import contours_of, ellipse, fill, inward_normals, resample, smooth_loop, transform
from tonguescope.imaging.quantiles import quantiles
from tonguescope.models.layout import CROP_STRIDE
from tonguescope.result import Mark, box_of, polygon_of
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.segmentation.tongue.view import CROP_TO_GRID

SHAPE_TOLERANCE = 0.2  # grid cells
SHORTEST_LINE = 0.022  # tongue widths
MOST_LINES = 40
LEAST_SHARE = 0.07  # of the tongue; a grade does not rest on less
UNIT_CIRCLE = ellipse(0, 0, 1, 1, 12)


def mark(surface: Surface, kind: str, shape: Points, score: float, size: tuple[float, float] | None = None) -> Mark:
    """Make a mark from a shape on the grid. `size` is the length and width, in tongue widths."""
    simple = cv2.approxPolyDP(shape.astype(np.float32), SHAPE_TOLERANCE, closed=True)[:, 0].astype(float)
    points = transform(surface.view.to_photo, simple if len(simple) > 2 else shape)
    length, width = (round(size[0], 4), round(size[1], 4)) if size else (None, None)
    return Mark(
        kind,
        box_of(points),
        polygon_of(points),
        round(float(score), 3),
        surface.anatomy.region_at(*(shape.sum(0) / len(shape)).tolist()),
        length,
        width,
    )


def edge_of(contour: Points) -> Points:
    """Move a contour from its outermost cells' centres to their outer edge."""
    if len(contour) < 8:
        return circle(contour.mean(0), 1.2)
    rounded = smooth_loop(contour, 1)
    return np.asarray(rounded - 0.5 * inward_normals(rounded))


def circle(centre: Points, radius: float) -> Points:
    return np.asarray(centre + radius * UNIT_CIRCLE)


def mark_patches(surface: Surface, kind: str, area: Mask, probability: Floats, least_share: float) -> list[Mark]:
    """Mark the largest patch, and every other that covers `least_share` of the tongue."""
    least = least_share * np.count_nonzero(surface.view.mask)
    marks: list[Mark] = []
    for rank, contour in enumerate(contours_of(area)):
        whole = contour.astype(np.int32)
        if rank and cv2.contourArea(whole) < least:
            break
        left, top, width, height = cv2.boundingRect(whole)
        window = np.s_[top : top + height, left : left + width]
        marks.append(mark(surface, kind, edge_of(contour), probability[window][area[window]].mean()))
    return marks


def peaks(values: Floats, least: float, apart: float) -> Points:
    """Local maxima as x and y, highest first, at least `apart` cells from one another."""
    side = 2 * int(apart / 1.5) + 1
    y, x = np.nonzero((values >= least) & (values >= cv2.dilate(values, np.ones((side, side), np.uint8))))
    points = np.stack([x, y], 1)[np.argsort(-values[y, x], kind="stable")]
    gaps = np.linalg.norm(points[:, None] - points[None], axis=2)
    return np.asarray(points[~np.tril(gaps < apart, -1).any(1)])


def likeliest(probability: Floats, within: Mask, least_share: float = LEAST_SHARE) -> Mask:
    """Where a sign more likely is than not, widened to its likeliest `least_share` of `within`. Never empty."""
    return np.asarray((probability >= min(0.5, *quantiles(probability[within], 1 - least_share))) & within)


def first_nonempty(*areas: Mask) -> Mask:
    """The strictest of these areas that has any cell, so that a graded sign always has somewhere to be marked."""
    return next((area for area in areas if area.any()), areas[-1])


def how_many(scores: Sequence[float], expected: int, sure_above: float) -> int:
    """Count the marks to keep: every sure one, and the best of the rest up to the expected number."""
    return max(expected, sum(score > sure_above for score in scores))


def mark_lines(surface: Surface, kind: str, strength: Floats, level: float) -> list[Mark]:
    """Mark each thin patch above `level` on a map of the crop's size, with its length and its width at half height."""
    traced = strength >= level
    width_in_crop = surface.view.width * CROP_STRIDE
    marks: list[Mark] = []
    for contour in contours_of(traced)[:MOST_LINES]:
        # The way round a line is at least twice its length, and a step along it is at most a diagonal.
        if marks and len(contour) * 2**0.5 < 2 * SHORTEST_LINE * width_in_crop:
            continue
        left, top, across, down = cv2.boundingRect(contour.astype(np.int32))
        inside = strength[top : top + down, left : left + across] * fill(contour - (left, top), (across, down))
        peak = float(inside.max())
        edge = smooth_loop(resample(contour, max(len(contour), 8)), 1.5).astype(np.float32)
        around = cv2.arcLength(edge, closed=True)
        breadth = 2 * cv2.contourArea(edge) / max(around, 1)
        # The way round is the length twice, and a half circle at each end.
        length = max(around / 2 - np.pi / 2 * breadth, breadth, 1)
        if marks and length < SHORTEST_LINE * width_in_crop:
            continue
        width = np.count_nonzero(inside > peak / 2) / (length + breadth)
        # A long line is likelier to be real than a speck of the same strength.
        score = peak * min(1, length / (3 * SHORTEST_LINE * width_in_crop)) ** 0.5
        marks.append(
            mark(
                surface,
                kind,
                transform(CROP_TO_GRID, contour),
                score,
                (length / width_in_crop, width / width_in_crop),
            )
        )
    return marks
