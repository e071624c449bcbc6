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
    op,
    product,
    relu,
    sample,
)
from tonguescope.imaging.arrays import Floats

FINE_STEPS = 4  # within the step in which a ray ends


def directions(count: int) -> Array:
    """Evenly spaced unit vectors: up first, and then anticlockwise on the screen."""
    angles = np.linspace(0, 2 * math.pi, count, endpoint=False)
    return constant(np.stack([-np.sin(angles), -np.cos(angles)], 1))


def outside_at_stops(logits: Array, centre: Array, count: int, stops: Floats) -> Array:
    """1 where the log odds are not above 0, for each stop along each ray. A map spans -1 to 1."""
    # One matrix product places every sample: ONNX Runtime is slow to broadcast over a last axis of two.
    lines = ndx.reshape(ndx.concat([directions(count), ndx.broadcast_to(centre, (count, 2))]), (2, -1))
    points = ndx.reshape(product(constant(np.c_[stops, np.ones_like(stops)]), lines), (-1, count, 2))
    return floats(sample(logits, points) <= 0)


def without_holes(outside: Array, count: int) -> Array:
    """Keep each arc of stops that has a clear way out along some ray.

    A hole in the tongue has none, and the gap before another patch has.
    """
    inside = 1 - outside
    blocked = ndx.asarray(op.cumsum(inside.unwrap_spox(), op.const(0), reverse=1))
    arcs = ndx.cumulative_sum(inside, axis=1).astype(ndx.int64)
    ways_out = add_at(count + 1, arcs, floats(blocked < 1))
    return outside * floats(ndx.asarray(op.gather_elements(ways_out.unwrap_spox(), arcs.unwrap_spox(), axis=1)) > 0)


def stop_before(outside: Array, stops: Floats) -> Array:
    """The last stop on each ray before it is first outside."""
    return at(constant(np.append(stops[0], stops[:-1])), ndx.argmax(outside, axis=0))


def cast_rays(logits: Array, centre: Array, count: int, stops: Floats) -> Array:
    """How far each ray runs to the edge of the centre's patch. The stops are evenly spaced, but for the last."""
    outside = ndx.reshape(outside_at_stops(logits, centre, count, stops), (len(stops), count))
    last, step = stop_before(without_holes(outside, count), stops), float(stops[1] - stops[0])
    nearby = last + constant(np.linspace(0, step, FINE_STEPS + 1))[:, None]
    fine = sample(logits, nearby[..., None] * directions(count) + centre)
    near, far = fine[:-1, :], fine[1:, :]
    share_inside = (relu(near) + relu(far)) / (abs(near) + abs(far) + 1e-9)
    return last + ndx.sum(share_inside, axis=0) * (step / FINE_STEPS)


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
