"""Affine maps, resampling and outlines."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tonguescope.imaging.arrays import Affine, Floats, Mask, Pixels, Points

Size = tuple[int, int]  # width, height
SUBPIXEL_BITS = 4


def shift(x: float, y: float) -> Affine:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def scale(x: float, y: float) -> Affine:
    return np.diag([x, y, 1.0])


def turn(radians: float) -> Affine:
    """Clockwise on the screen."""
    cos, sin = math.cos(radians), math.sin(radians)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def resizing(x: float, y: float) -> Affine:
    """Where pixel centres go when a picture is resized by these factors."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]], float)


def square_matrix(centre: Points, span: float, lean: float, side: int) -> Affine:
    """The map from a square `span` across, leaning clockwise by `lean` radians, to an upright picture."""
    middle = (side - 1) / 2
    return np.asarray(shift(middle, middle) @ scale(side / span, side / span) @ turn(-lean) @ shift(*-centre))


def zoom_of(matrix: Affine) -> float:
    return math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))


def transform(matrix: Affine, points: Points) -> Points:
    return np.asarray(points @ matrix[:2, :2].T + matrix[:2, 2])


def corners(size: Size) -> Points:
    return corners_of((0, 0, *size)) - 0.5


def corners_of(box: Sequence[float]) -> Points:
    """Of a box given as left, top, right, bottom."""
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def covering(points: Points, size: Size, margin: float) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the pixels around some points, within a picture and never empty."""
    left, top = (points.min(0) - margin).clip(0, np.subtract(size, 1)).astype(int).tolist()
    right, bottom = (points.max(0) + margin).clip((left + 1, top + 1), size).astype(int).tolist()
    return left, top, right, bottom


def ellipse(x: float, y: float, half_width: float, half_height: float, count: int) -> Points:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.stack([x + half_width * np.cos(angles), y + half_height * np.sin(angles)], 1)


def warp(image: Pixels, matrix: Affine, size: Size, border: int = cv2.BORDER_CONSTANT) -> Pixels:
    """Resample without aliasing, reading only the part of the image that is needed."""
    halvings = max(0, math.floor(-math.log2(zoom_of(matrix)) + 0.3))
    if halvings:
        step = 2**halvings
        needed = transform(np.linalg.inv(matrix), corners(size))
        left, top = np.maximum(needed.min(0) - step, 0).astype(int)
        right, bottom = np.maximum(needed.max(0) + 2 * step, 0).astype(int)
        part = image[top:bottom, left:right]
        height, width = part.shape[0] // step, part.shape[1] // step
        if height and width:
            image = part[: height * step, : width * step]
            # OpenCV's exact halving is several times faster than its general area filter.
            for _ in range(halvings):
                image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            matrix = matrix @ shift(left, top) @ resizing(step, step)
    return cv2.warpAffine(image, matrix[:2], size, borderMode=border)


def contours_of(mask: Mask) -> list[Points]:
    """The outer edge of each patch, largest first."""
    found, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [contour[:, 0].astype(float) for contour in sorted(found, key=cv2.contourArea, reverse=True)]


def fill(outline: Points, size: Size) -> Mask:
    mask = np.zeros(size[::-1], np.uint8)
    cv2.fillPoly(mask, [np.round(outline * 2**SUBPIXEL_BITS).astype(np.int32)], 1, shift=SUBPIXEL_BITS)
    return mask.view(bool)


def crosses_itself(polygon: Points) -> bool:
    """Whether two of its sides cross. Sides that only touch do not."""
    starts = polygon.astype(float) @ (1, 1j)
    ends = np.roll(starts, -1)
    # Which way each side turns toward the start, and toward the end, of every other.
    headings = (ends - starts).conj()[:, None]
    to_start, to_end = (((points - starts[:, None]) * headings).imag for points in (starts, ends))
    straddles = to_start * to_end < -1e-6
    return bool((straddles & straddles.T).any())


def resample(outline: Points, count: int) -> Points:
    """`count` points evenly spaced around a closed outline."""
    closed = np.vstack([outline, outline[:1]])
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(closed, axis=0).T))])
    stops = np.linspace(0, along[-1], count, endpoint=False)
    return np.stack([np.interp(stops, along, axis) for axis in closed.T], axis=1)


def smooth_loop(values: Floats, sigma: float) -> Floats:
    """Gaussian smoothing along the first axis of something that closes on itself."""
    gain = np.exp(-2 * (np.pi * sigma * np.fft.rfftfreq(len(values))) ** 2)
    return np.fft.irfft(np.fft.rfft(values.T) * gain, len(values)).T


def inward_normals(outline: Points) -> Points:
    looped = np.concatenate([outline[-1:], outline, outline[:1]])
    tangent = looped[2:] - looped[:-2]
    normals = tangent[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*tangent.T), 1e-9)[:, None]
    return np.asarray(normals * np.sign(((outline.mean(0) - outline) * normals).sum()))


def blur(values: Floats, sigma: float) -> Floats:
    return cv2.GaussianBlur(values.astype(np.float32, copy=False), (0, 0), sigma)


def blur_within(values: Floats, mask: Mask, sigma: float) -> Floats:
    """Smoothing that ignores everything outside the mask."""
    weight = mask.astype(np.float32)
    return np.asarray(blur(values * weight, sigma) / (blur(weight, sigma) + 1e-6))


def depth_inside(mask: Mask) -> Floats:
    """Each pixel's distance from the mask's edge."""
    return cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """0 at `start`, 1 at `end`, and level beyond them."""
    return np.asarray(np.clip((values - start) / (end - start), 0, 1))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def mean_within(values: Floats, mask: Mask) -> Floats:
    """The mean of each channel; zeros for an empty mask."""
    return np.array(cv2.mean(values, mask.view(np.uint8))[: values.shape[2] if values.ndim == 3 else 1])


def share_of(part: Mask, whole: Mask) -> float:
    return np.count_nonzero(part & whole) / max(int(np.count_nonzero(whole)), 1)


def pixel_grid(shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Every pixel's y and x."""
    y, x = np.indices(shape[:2], np.float32)
    return np.asarray(y), np.asarray(x)
