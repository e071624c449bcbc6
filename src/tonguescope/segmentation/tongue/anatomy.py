"""The tongue's own axis, and the regions of ISO 23961-1 along it."""

from dataclasses import dataclass

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.geometry import depth_inside, pixel_grid

ROOT_ENDS = 0.3  # of the length
TIP_STARTS = 0.8
EDGE_STARTS = 0.6  # of the way from the midline to the side


@dataclass(frozen=True)
class Anatomy:
    along: Floats  # 0 at the root, 1 at the tip
    across: Floats  # −1 at the picture's left side of the tongue, 1 at its right
    depth: Floats  # from the edge, in widths
    regions: dict[str, Mask]
    deviation: float  # degrees from square to the mouth; positive toward the person's left

    def region_at(self, x: float, y: float) -> str:
        row, column = np.clip([round(y), round(x)], 0, len(self.along) - 1)
        return next(name for name, area in zones(self.along[row, column], self.across[row, column]).items() if area)


def zones(along: Floats, across: Floats) -> dict[str, Mask]:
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
    slope = float(((x - x.mean()) * y).sum() / max(((x - x.mean()) ** 2).sum(), 1e-9))
    return slope, float(y.mean() - slope * x.mean())


def middle_part(indices: Floats, share: float) -> Floats:
    skip = int(len(indices) * (1 - share) / 2)
    return indices[skip : len(indices) - skip]


def map_anatomy(mask: Mask) -> Anatomy:
    """The tongue hangs roughly down. Its axis is the line through the middle of each row."""
    y, x = pixel_grid(mask.shape)
    widths = mask.sum(1)
    rows = middle_part(np.flatnonzero(widths), 0.76)
    slope, intercept = line_through(rows, (x * mask).sum(1)[rows] / widths[rows])
    down = y + slope * x
    along = (down - down[mask].min()) / max(np.ptp(down[mask]), 1)
    across = (x - slope * y - intercept) / np.maximum(widths[:, None] / 2, 1).astype(np.float32)
    columns = middle_part(np.flatnonzero((mask & (along < 0.15)).any(0)), 0.7)
    root_slope, _ = line_through(columns, mask.argmax(0)[columns])
    regions = {name: area & mask for name, area in zones(along, across).items()}
    from_mouth, along_mouth = (y - root_slope * x)[mask], (x + root_slope * y)[mask]
    deviation = float(np.degrees(np.arctan(line_through(from_mouth, along_mouth)[0])))
    return Anatomy(along, across, depth_inside(mask) / int(widths.max()), regions, deviation)
