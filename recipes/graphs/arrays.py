"""The few array operations that ndonnx lacks, or builds less simply than ONNX allows."""

from typing import Any, Literal

import ndonnx as ndx
import numpy as np
from ndonnx import Array
from numpy.typing import ArrayLike
from spox.opset.ai.onnx import v21

# ONNX's own operators. The module's `__all__` is computed, so mypy would see none of them.
op: Any = v21


def constant(values: ArrayLike) -> Array:
    return ndx.asarray(np.asarray(values, np.float32))


def floats(values: Array) -> Array:
    return values.astype(ndx.float32)


def argument(*shape: int | str, dtype: ndx.DType[Any] = ndx.float32) -> Array:
    return ndx.argument(shape=shape, dtype=dtype)


def sigmoid(logits: Array) -> Array:
    return ndx.asarray(op.sigmoid(logits.unwrap_spox()))


def clip(values: Array, low: float | Array, high: float | Array) -> Array:
    limits = (limit if isinstance(limit, Array) else constant(limit) for limit in (low, high))
    return ndx.asarray(op.clip(values.unwrap_spox(), *(limit.unwrap_spox() for limit in limits)))


def relu(values: Array) -> Array:
    return ndx.asarray(op.relu(values.unwrap_spox()))


def norm(vectors: Array) -> Array:
    """The length along the last axis."""
    return ndx.sqrt(ndx.sum(vectors * vectors, axis=-1))


# ndonnx wraps its own product, least and greatest in branches for empty arrays, which are slow to load and run.
def product(first: Array, second: Array) -> Array:
    return ndx.asarray(op.matmul(first.unwrap_spox(), second.unwrap_spox()))


def least(values: Array) -> Array:
    """Along the first axis."""
    return ndx.asarray(op.reduce_min(values.unwrap_spox(), op.const([0]), keepdims=0))


def greatest(values: Array) -> Array:
    """Along the first axis."""
    return ndx.asarray(op.reduce_max(values.unwrap_spox(), op.const([0]), keepdims=0))


def extent(values: Array) -> Array:
    return greatest(values) - least(values)


def angle_of(x: Array, y: Array) -> Array:
    """From -π to π, by the half-angle formula."""
    length = ndx.sqrt(x * x + y * y)
    tangent = ndx.where(x > 0, y / (length + x), (length - x) / (y + 1e-30))
    return 2 * ndx.atan(tangent)


def following(values: Array) -> Array:
    """For each item of a loop, the next."""
    return ndx.concat([values[1:, ...], values[:1, ...]])


def at(values: Array, indices: Array) -> Array:
    """`values[indices]`, for indices of any shape."""
    whole = indices.astype(ndx.int32)
    if values.ndim > 1 or indices.ndim < 2:
        return ndx.asarray(op.gather(values.unwrap_spox(), whole.unwrap_spox()))
    # For single numbers, ONNX Runtime's GatherElements is several times faster than its Gather.
    found = op.gather_elements(values.unwrap_spox(), ndx.reshape(whole, (-1,)).unwrap_spox())
    return ndx.reshape(ndx.asarray(found), whole.dynamic_shape)


def add_at(length: int, indices: Array, amounts: Array) -> Array:
    """For each row, the sum of the amounts at each index."""
    zeros = ndx.zeros((indices.shape[0] or 0, length), dtype=ndx.float32)
    parts = (part.unwrap_spox() for part in (zeros, indices.astype(ndx.int64), amounts))
    return ndx.asarray(op.scatter_elements(*parts, axis=1, reduction="add"))


def interpolate(wanted: Array, places: Array, values: Array) -> Array:
    """Linear interpolation between rows of values, at rising places that span all that are wanted."""
    before = ndx.sum(floats(places[None, 1:-1] <= wanted[:, None]), axis=1)
    start, end, first, second = (at(table, index) for table in (places, values) for index in (before, before + 1))
    return first + (second - first) * ((wanted - start) / (end - start + 1e-12))[:, None]


def sample(maps: Array, points: Array, mode: Literal["linear", "nearest"] = "linear") -> Array:
    """The value of a map, or of each of several, at rows × columns of points. A map spans -1 to 1, and is 0 beyond."""
    batch = op.const([0, 1] if maps.ndim == 2 else [0])
    values = op.grid_sample(op.unsqueeze(maps.unwrap_spox(), batch), points[None, ...].unwrap_spox(), mode=mode)
    return ndx.asarray(op.squeeze(values, batch))


def convolve(plane: Array, kernel: ArrayLike) -> Array:
    """Filter a picture of one channel, which is 0 beyond its edges."""
    weights = constant(kernel)[None, None, ...]
    pads = [side // 2 for side in np.shape(kernel)] * 2
    filtered = op.conv(plane[None, None, ...].unwrap_spox(), weights.unwrap_spox(), pads=pads)
    return ndx.asarray(op.squeeze(filtered, op.const([0, 1])))


def mean_pool(planes: Array, side: int, stride: int, pad: int = 0) -> Array:
    """The mean of each square of each plane, over what lies within the plane."""
    pooled = op.average_pool(
        planes[None, ...].unwrap_spox(), kernel_shape=[side] * 2, strides=[stride] * 2, pads=[pad] * 4
    )
    return ndx.asarray(pooled)[0, ...]


def transform(matrix: Array, points: Array) -> Array:
    return product(points, matrix[:2, :2].T) + matrix[:2, 2]
