"""Finding small round marks. Red spots and petechiae both absorb green, but only a spot keeps its red."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import blur
from tonguescope.result import Mark
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.segmentation.tongue.view import GRID
from tonguescope.signs.marking import circle, mark, peaks

MOST_RED_LOST = 0.5  # of the green lost, for a spot
# Where a graded sign has no dot that deep, the dots that come this near to the deepest are marked.
NEAR_THE_DEEPEST = 0.6
MOST_DOTS = 150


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


def mark_dots(surface: Surface, kind: str, depth: Floats, least: float, radius: float) -> list[Mark]:
    """Mark the dots of a graded sign, deepest first. `depth` and `least` are in stops, and `radius` in cells."""
    deepest = float(depth.max())
    points = peaks(depth, min(least, NEAR_THE_DEEPEST * deepest), 2 * radius)[:MOST_DOTS] if deepest > 0 else ()
    return [mark(surface, kind, circle(np.array([x, y]), radius), min(depth[y, x] / least / 3, 1)) for x, y in points]
