"""Outlines from maps. ONNX cannot follow a contour, so rays are cast from the middle of the tongue to its edge."""

import math

import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import (
    add_at,
    at,
    clip,
    constant,
    floats,
    following,
    interpolate,
    norm,
    product,
    relu,
    sample,
)

# A ray ends where the sum of the log odds along it is greatest. With these limits on them, it crosses a doubtful
# hole in the tongue, and stops at the gap before another patch.
SURELY_OUTSIDE, SURELY_INSIDE = -8.0, 1.0
FINE_STEPS = 4  # within the step in which a ray ends


def directions(count: int) -> Array:
    """Evenly spaced unit vectors: up first, and then anticlockwise on the screen."""
    angles = np.linspace(0, 2 * math.pi, count, endpoint=False)
    return constant(np.stack([-np.sin(angles), -np.cos(angles)], 1))


def cast_rays(logits: Array, centre: Array, count: int, start: float, reach: float, step: float) -> Array:
    """How far each ray runs before the log odds fall to 0. Lengths are in a map's own units: it spans -1 to 1."""
    rays, distances = directions(count), constant(np.arange(start, reach, step))
    # One matrix product places every sample: ONNX Runtime is slow to broadcast over a last axis of two.
    lines = ndx.reshape(ndx.stack([rays, rays * 0 + centre]), (2, -1))
    points = ndx.reshape(product(ndx.stack([distances, distances * 0 + 1], axis=1), lines), (-1, count, 2))
    coarse = clip(sample(logits[None, ...], points)[0, ...], SURELY_OUTSIDE, SURELY_INSIDE)
    last_inside = at(distances, ndx.argmax(ndx.cumulative_sum(coarse, axis=0), axis=0))

    nearby = last_inside[None, :] + constant(np.linspace(0, step, FINE_STEPS + 1))[:, None]
    fine = sample(logits[None, ...], nearby[..., None] * rays + centre)[0, ...]
    near, far = fine[:-1, :], fine[1:, :]
    share_inside = (relu(near) + relu(far)) / (abs(near) + abs(far) + 1e-9)
    return last_inside + ndx.sum(share_inside, axis=0) * (step / FINE_STEPS)


def resample(outline: Array, count: int) -> Array:
    """`count` points evenly spaced around a closed outline."""
    along = ndx.concat([constant([0]), ndx.cumulative_sum(norm(following(outline) - outline))])
    stops = constant(np.arange(count) / count) * along[-1]
    return interpolate(stops, along, ndx.concat([outline, outline[:1, :]]))


def fill(outline: Array, side: int) -> Array:
    """1 at each pixel whose centre is inside an outline, and 0 elsewhere."""
    rows, end = constant(np.arange(side))[:, None], following(outline)
    x, y, next_x, next_y = outline[:, 0], outline[:, 1], end[:, 0], end[:, 1]
    winding = floats(y <= rows) - floats(next_y <= rows)
    crossing = x + (rows - y) * ((next_x - x) / (next_y - y + 1e-12))
    return abs(ndx.cumulative_sum(add_at(side + 1, clip(ndx.ceil(crossing), 0, side), winding), axis=1))[:, :side]
