"""From the frame network's maps to a rough outline of the tongue, and its pose."""

import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import (
    angle_of,
    at,
    clip,
    constant,
    convolve,
    floats,
    following,
    greatest,
    least,
    product,
    sample,
    sigmoid,
)
from recipes.graphs.outlines import cast_rays, directions, outside_at_stops, stop_before
from tonguescope.models.layout import FRAME_SIZE, FRAME_STRIDE
from tonguescope.models.scene import SMALLEST_RIVAL

CELLS = FRAME_SIZE // FRAME_STRIDE
CELL = 2 / CELLS  # in a map's own units
SMOOTHING = np.outer([1, 4, 1], [1, 4, 1]) / 36
SEED_STRIDE = 2  # cells
PATCH_SCALE = 12 * CELL  # blurred by this, the largest patch is the brightest
SCOUTING_RAYS, RAYS = 24, 96
STOPS = np.append(np.arange(0, 1.45, 2.5 * CELL), 3)  # the last is beyond any map
SURELY_OUTSIDE = -8.0  # log odds
SMALLEST_RADIUS = CELL
POSE_RINGS = 4


def deepest_point(logits: Array) -> Array:
    """A point well inside the largest patch of a map."""
    cells = constant(np.arange(0, CELLS, SEED_STRIDE)) * CELL + (CELL / 2 - 1)
    inside = floats(logits[::SEED_STRIDE, ::SEED_STRIDE] > 0)
    offsets = (cells[:, None] - cells) / PATCH_SCALE
    blur = ndx.exp(-offsets * offsets / 2)
    depth = inside * product(product(blur, inside), blur)
    row = ndx.argmax(greatest(depth.T), axis=0)
    return at(cells, ndx.stack([ndx.argmax(at(depth, row), axis=0), row]))


def largest_patch(logits: Array) -> tuple[Array, Array]:
    """The centre of the largest patch of a map, and the length of each ray from there."""
    seed = deepest_point(logits)
    radii = stop_before(outside_at_stops(logits, seed, SCOUTING_RAYS, STOPS), STOPS)
    # The seed jumps by whole cells and the centroid hardly at all, so the least noise does not move the crop.
    areas = radii * radii
    centroid = seed + (2 / 3) * product(areas * radii, directions(SCOUTING_RAYS)) / (ndx.sum(areas) + 1e-12)
    centre = ndx.where(ndx.sum(sample(logits, centroid[None, None, :])) > 0, centroid, seed)
    return centre, cast_rays(logits, centre, RAYS, STOPS)


def sight(logits: Array, pose: Array) -> dict[str, Array]:
    """The outline in the frame's pixels, the lean, and the probabilities of the pose's other channels.

    `pose` has `not_out`, `down_x` and `down_y`, and then `raised` if the network gives it.
    """
    centre, radii = largest_patch(convolve(logits, SMOOTHING))
    spokes = radii[:, None] * directions(RAYS)
    rings = constant(np.sqrt((np.arange(POSE_RINGS) + 0.5) / POSE_RINGS))  # of equal area
    along_rays = ndx.mean(sample(pose, rings[:, None, None] * spokes + centre, "nearest"), axis=1)
    mean = product(along_rays, radii * radii) / (ndx.sum(radii * radii) + 1e-12)
    return {
        "found": ndx.mean(radii) > SMALLEST_RADIUS,
        "outline": in_frame(centre + spokes),
        "lean": angle_of(mean[2], -mean[1]),
        "faults": sigmoid(ndx.concat([mean[:1], mean[3:]])),
    }


def rival(logits: Array, outline: Array) -> dict[str, Array]:
    """The largest patch outside the box around an outline, and whether it is large enough to be another tongue."""
    pixels = (constant(np.arange(CELLS))[:, None] + 0.5) * FRAME_STRIDE - 0.5
    within = (pixels > least(outline) - FRAME_STRIDE) & (pixels < greatest(outline) + FRAME_STRIDE)
    centre, radii = largest_patch(ndx.where(within[:, 1:] & within[:, 0], SURELY_OUTSIDE, logits))
    other = in_frame(centre + radii[:, None] * directions(RAYS))
    return {"found": area(other) > SMALLEST_RIVAL * area(outline), "outline": other}


def in_frame(points: Array) -> Array:
    """From a map's own units to the frame's pixels."""
    return clip((points + 1) * (FRAME_SIZE / 2) - 0.5, 0, FRAME_SIZE - 1)


def area(outline: Array) -> Array:
    after = following(outline)
    return abs(ndx.sum(outline[:, 0] * after[:, 1] - outline[:, 1] * after[:, 0])) / 2
