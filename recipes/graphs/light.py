"""Taking the light out of a crop, so that exposure and the lamp's tint cancel out."""

import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import add_at, at, clip, constant, floats, op, product
from tonguescope.imaging.color_spaces import LINEAR_LEVELS
from tonguescope.segmentation.tongue.crop import NEUTRAL_TONGUE

# The row and column, in percent of the crop's side. This much is tongue, whatever its outline.
MIDDLE_START, MIDDLE_END = (38, 28), (72, 72)
DARKEST = 1e-3  # in linear light


def middle_color(crop: Array) -> Array:
    """The mean, in linear light, of the middle half of each channel's values in the middle of the crop."""
    side = floats(crop.dynamic_shape[:1])
    start, end = (ndx.floor(side * constant(percent) / 100).astype(ndx.int64) for percent in (MIDDLE_START, MIDDLE_END))
    middle = op.slice(crop.unwrap_spox(), start.unwrap_spox(), end.unwrap_spox(), op.const([0, 1]), op.const([2, 2]))
    levels = ndx.reshape(ndx.asarray(middle), (-1, 3)).T
    up_to = ndx.cumulative_sum(add_at(256, levels, ndx.ones_like(levels, dtype=ndx.float32)), axis=1)
    count = up_to[0, -1]
    quarter = ndx.floor(count / 4)
    kept = clip(ndx.concat([constant([[0]] * 3), up_to], axis=1), quarter, count - quarter)
    return clip(product(kept[:, 1:] - kept[:, :-1], constant(LINEAR_LEVELS)) / (count - 2 * quarter), DARKEST, 1)


def neutral_table(crop: Array) -> dict[str, Array]:
    """The middle colour, and for each sRGB level and channel the level that gives every tongue the same one."""
    middle = middle_color(crop)
    linear = clip(constant(LINEAR_LEVELS)[:, None] * (constant(NEUTRAL_TONGUE) / middle), 0, 1)
    srgb = ndx.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return {"middle": middle, "table": ndx.round(255 * srgb).astype(ndx.uint8)}


def neutralize(crop: Array) -> Array:
    table = ndx.reshape(neutral_table(crop)["table"], (-1,))
    return at(table, floats(crop) * 3 + constant(np.arange(3)))
