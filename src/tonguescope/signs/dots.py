"""Red spots (swollen papillae) and petechiae (dark purple dots).

Both are round and absorb green. A spot keeps its red; a petechia loses that too.
"""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Points
from tonguescope.imaging.geometry import blur, ramp
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.segmentation.tongue.view import GRID
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import circle, mark, peaks
from tonguescope.signs.reading import Reading, measured

# Radii in grid cells (about 1% and 1.7% of the tongue's size), and depths in stops.
SPOT_RADIUS, PETECHIA_RADIUS = 1.5, 2.3
LEAST_SPOT, LEAST_PETECHIA = 0.22, 0.33
MOST_RED_LOST = 0.5  # of the green lost, for a spot
SPOT_CUTOFFS = (8, 25)


def hollows(stops: Floats, radius: float) -> Floats:
    """How far each place lies below its surroundings in every direction, unlike a line or a gap in glare."""
    centre = blur(stops, 0.55 * radius)
    straight, slant = round(2 * radius), round(1.42 * radius)
    padded = cv2.copyMakeBorder(centre, straight, straight, straight, straight, cv2.BORDER_REPLICATE)

    def at(x: int, y: int) -> Floats:
        return padded[straight + y : straight + y + GRID, straight + x : straight + x + GRID]

    ways = ((straight, 0), (0, straight), (slant, slant), (slant, -slant))
    return np.asarray(np.minimum.reduce([at(way * x, way * y) for x, y in ways for way in (1, -1)]) - centre)


def searchable(surface: Surface) -> Floats:
    """Clear of the edge, the root's large papillae, fissures, and the dark gaps between highlights."""
    clear = cv2.erode(surface.clear.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    return np.asarray(clear & (surface.anatomy.along > 0.3) & (surface.view.logits["fissure"] < -1.5))


def dots(
    exam: TongueExam, values: list[str], kind: str, depth: Floats, least: float, radius: float, cutoffs: tuple[int, ...]
) -> Reading:
    points: Points = peaks(depth, 0.85 * least, 2 * radius)
    depths = depth[points[:, 1], points[:, 0]]
    # Each dot near the limit counts in part, so that noise moves the grade smoothly.
    amount = float(ramp(depths, 0.85 * least, 1.15 * least).sum())
    finding = measured(values, amount, np.subtract(cutoffs, 0.5).tolist(), 0.4 + 0.2 * amount)
    count = 0 if finding.value == "none" else round(amount)
    marks = [
        mark(exam.surface, kind, circle(point, radius), min(value / least / 3, 1))
        for point, value in zip(points[:count], depths, strict=False)
    ]
    return Reading(finding, marks, {f"{kind}_count": count})
