"""Finding faces with MediaPipe's short-range detector, BlazeFace."""

import math
from dataclasses import dataclass

import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Points
from tonguescope.imaging.geometry import sigmoid, square_matrix, transform
from tonguescope.models.sessions import Networks

SIDE = 128  # pixels
# Two anchors stand in each cell of a 16 × 16 grid, and then six in each cell of an 8 × 8 one.
ANCHORS = np.concatenate(
    [
        ((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) * SIDE / cells - 0.5).repeat(count, 0)
        for cells, count in ((16, 2), (8, 6))
    ]
)
# Under MediaPipe's 0.5, because the mesh gives a second opinion on each.
LEAST_PROBABILITY = 0.3


@dataclass(frozen=True)
class Square:
    """A part of the photo."""

    centre: Points
    side: float
    lean: float = 0.0  # radians clockwise


@dataclass(frozen=True)
class Detection:
    square: Square  # from the brows to the chin
    probability: float


def detect_faces(networks: Networks, photo: Photo, window: Square) -> list[Detection]:
    """The faces in a window that are roughly upright in it and over an eighth as wide, largest first."""
    matrix = square_matrix(window.centre, window.side, window.lean, SIDE)
    boxes, logits = (out[0] for out in networks.run("face_detector", image=photo.view(matrix, (SIDE, SIDE))[None]))
    probabilities = sigmoid(logits)
    waiting = np.flatnonzero(probabilities > LEAST_PROBABILITY)
    # Each row is the centre, the size and then the key points, of which the first two are the eyes.
    points, sizes = boxes.reshape(len(ANCHORS), -1, 2)[:, [0, 2, 3]] + ANCHORS[:, None], boxes[:, 2]
    found = []
    while len(waiting):
        best = waiting[probabilities[waiting].argmax()]
        same = np.hypot(*(points[waiting, 0] - points[best, 0]).T) <= abs(sizes[best]) / 2
        rows, waiting = waiting[same], waiting[~same]
        centre, right, left = transform(np.linalg.inv(matrix), np.average(points[rows], 0, probabilities[rows]))
        side = float(np.average(sizes[rows], 0, probabilities[rows])) * window.side / SIDE
        square = Square(centre, max(side, 1), math.atan2(*(left - right)[::-1]))
        found.append(Detection(square, float(probabilities[best])))
    return sorted(found, key=lambda detection: -detection.square.side)
