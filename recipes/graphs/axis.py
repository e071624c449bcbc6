"""The tongue's axis of symmetry, along which the crop is turned."""

import math

import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import angle_of, at, constant, interpolate, least, norm
from recipes.graphs.outlines import resample

POINTS = 128
TURN = 2 * math.pi
# Half a degree apart, so that mirroring about each moves the outline by a whole degree.
LEAN_NUDGES = np.arange(-24, 25)
LEAN_SOFTNESS = 1e-4
LEAN_RESTRAINT = 2e-3  # a round tongue is symmetric every way, and keeps the network's lean


def refine_lean(outline: Array, lean: Array) -> dict[str, Array]:
    """The nearby axis about which the outline is most nearly symmetric. It is steadier than the network's."""
    points = resample(outline, POINTS)
    points = points - ndx.mean(points, axis=0)
    radius = norm(points) / (ndx.mean(norm(points)) + 1e-12)
    degrees = angle_of(points[:, 0], points[:, 1]) * (360 / TURN)

    order = ndx.argsort(degrees)
    places, radii = at(degrees, order), at(radius, order)[:, None]
    places = ndx.concat([places[-1:] - 360, places, places[:1] + 360])
    by_degree = interpolate(constant(np.arange(-180, 180)), places, ndx.concat([radii[-1:, :], radii, radii[:1, :]]))
    # Three turns, so that no nudge runs off either end.
    by_degree = ndx.concat([by_degree[:, 0]] * 3)

    opposite = lean * (720 / TURN) - degrees  # counted from -180°
    opposite = opposite - 360 * ndx.floor(opposite / 360) + 360
    whole = ndx.floor(opposite)
    nearby = at(by_degree, whole + constant(np.append(LEAN_NUDGES, LEAN_NUDGES[-1] + 1))[:, None])
    misfit = nearby[:-1, :] + (nearby[1:, :] - nearby[:-1, :]) * (opposite - whole) - radius

    nudges = constant(np.radians(LEAN_NUDGES / 2))
    cost = ndx.mean(misfit * misfit, axis=1) + LEAN_RESTRAINT * nudges * nudges
    # A soft minimum moves smoothly where two axes are nearly as good.
    weights = ndx.exp((least(cost) - cost) / LEAN_SOFTNESS)
    return {"refined": lean + ndx.sum(nudges * weights) / ndx.sum(weights)}
