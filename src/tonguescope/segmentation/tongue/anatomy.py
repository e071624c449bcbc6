"""The tongue's own axis, and the regions of ISO 23961-1 along it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.geometry import depth_inside

ROOT_ENDS = 0.3  # of the length
TIP_STARTS = 0.8
EDGE_STARTS = 0.6  # of the way from the midline to the side


@dataclass(frozen=True)
class Anatomy:
    along: Floats  # 0 at the root, 1 at the tip
    across: Floats  # −1 at the picture's left side of the tongue, 1 at its right
    depth: Floats  # from the edge, in widths
    zones: dict[str, Mask]  # the regions, carried on past the tongue's edge
    regions: dict[str, Mask]
    deviation: float  # degrees from square to the mouth; positive toward the person's left

    def region_at(self, x: float, y: float) -> str:
        row, column = (min(max(round(at), 0), len(self.along) - 1) for at in (y, x))
        return next(name for name, zone in self.zones.items() if zone[row, column])


def zones_of(along: Floats, across: Floats) -> dict[str, Mask]:
    middle = (along >= ROOT_ENDS) & (along <= TIP_STARTS)
    return {
        "tip": along > TIP_STARTS,
        "center": middle & (abs(across) <= EDGE_STARTS),
        "root": along < ROOT_ENDS,
        "left_edge": middle & (across > EDGE_STARTS),
        "right_edge": middle & (across < -EDGE_STARTS),
    }


def line_through(x: Floats, y: Floats) -> tuple[float, float]:
    """The slope and intercept of the least-squares line."""
    centred = x - x.mean()
    slope = float(centred @ y / max(centred @ centred, 1e-9))
    return slope, float(y.mean() - slope * x.mean())


def middle_part(indices: Floats, share: float) -> Floats:
    skip = int(len(indices) * (1 - share) / 2)
    return indices[skip : len(indices) - skip]


def map_anatomy(mask: Mask) -> Anatomy:
    """Place each cell along and across the tongue, which hangs roughly down.

    Its axis is the line through the middle of each row.
    """
    y: Floats = np.arange(mask.shape[0], dtype=np.float32)[:, None]
    x: Floats = np.arange(mask.shape[1], dtype=np.float32)
    widths = np.count_nonzero(mask, 1)
    rows = middle_part(np.flatnonzero(widths), 0.76)
    slope, intercept = line_through(rows, (x * mask).sum(1)[rows] / widths[rows])
    down = y + slope * x
    root, tip, _, _ = cv2.minMaxLoc(down, mask.view(np.uint8))
    along = (down - root) / max(tip - root, 1)
    across = (x - slope * y - intercept) / np.maximum(widths[:, None] / 2, 1).astype(np.float32)
    columns = middle_part(np.flatnonzero((mask & (along < 0.15)).any(0)), 0.7)
    root_slope, _ = line_through(columns, mask.argmax(0)[columns])
    zones = zones_of(along, across)
    regions = {name: zone & mask for name, zone in zones.items()}
    return Anatomy(along, across, depth_inside(mask) / int(widths.max()), zones, regions, deviation(mask, root_slope))


def deviation(mask: Mask, root_slope: float) -> float:
    """The angle of the least-squares line through the tongue's cells, from square to the mouth."""
    moments = cv2.moments(mask.view(np.uint8))
    scatter = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
    from_mouth, along_mouth = np.array([[-root_slope, 1], [1, root_slope]])
    return math.degrees(math.atan(from_mouth @ scatter @ along_mouth / max(from_mouth @ scatter @ from_mouth, 1e-9)))
