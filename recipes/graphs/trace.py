"""From the crop network's map of the tongue to its outline and mask."""

import math

import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import angle_of, at, clip, constant, extent, following, greatest, least
from recipes.graphs.outlines import cast_rays, directions, resample
from tonguescope.segmentation.tongue.crop import CROP_FILL
from tonguescope.segmentation.tongue.view import GRID, OUTLINE_POINTS

CELL = 2 / GRID  # in a map's own units
RAYS = 256
STOPS = np.append(np.arange(0.1, 1.3, 5 * CELL), 3)  # the last is beyond any map
SMALLEST_RADIUS = 0.17  # any less, and the map shows no tongue
SMOOTHING = 0.11  # each neighbour's share in a point of the outline
# The networks learned from masks that hold every cell that the outline touches.
MASK_MARGIN = 0.38 * CELL
# The network is trained on crops that are off by less than this share of their side.
MOST_MISFIT = 0.05


def trace(logits: Array) -> dict[str, Array]:
    """The outline and mask on the map's grid, and whether the tongue sits so badly that it should be cut out again."""
    radii = cast_rays(logits, constant([0, 0]), RAYS, STOPS)
    edge = clip((radii[:, None] * directions(RAYS) + 1) / CELL - 0.5, -0.5, GRID - 0.5)
    points = resample(edge, OUTLINE_POINTS)
    preceding = ndx.concat([points[-1:, :], points[:-1, :]])
    outline = points + SMOOTHING * (preceding + following(points) - 2 * points)

    cells = constant((np.arange(GRID) + 0.5) * CELL - 1)
    x, y = cells[None, :], cells[:, None]
    nearest_ray = ndx.round(angle_of(-y, -x) * (RAYS / (2 * math.pi)))  # a negative one counts from the end
    off_centre = abs((least(outline) + greatest(outline)) / (2 * GRID) - 0.5)
    off_size = abs(greatest(extent(outline)) / GRID - CROP_FILL) / 1.5
    return {
        "found": ndx.mean(radii) > SMALLEST_RADIUS,
        "outline": outline,
        "mask": ndx.sqrt(x * x + y * y) - MASK_MARGIN < at(radii, nearest_ray),
        "misfit": (greatest(off_centre) > MOST_MISFIT) | (off_size > MOST_MISFIT),
    }
