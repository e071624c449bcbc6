"""What a user's own network makes of the tongue."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Pixels, Points
from tonguescope.imaging.geometry import corners_of, resizing, sigmoid, transform
from tonguescope.models.heads import CUSTOM_NETWORK
from tonguescope.models.manifest import BOX_STRIDE, Detector
from tonguescope.models.scene import Sighting
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.tongue.crop import CROP_SIZE, NEUTRAL_TONGUE, crop_matrix, middle_color, neutralize
from tonguescope.segmentation.tongue.view import trace_edge

MOST_BOXES = 100  # of a kind, as in COCO's scoring
SAME_BOX_ABOVE = 0.3  # intersection over union


@dataclass(frozen=True)
class CustomView:
    to_photo: Affine  # from the crop
    tongue: Floats
    grades: Floats
    centres: Floats
    # For each kind, in cells: the x and y to its box's middle over the root of its size, and the log of that size.
    extents: Floats

    def outlined(self, sighting: Sighting) -> Sighting:
        edge = None if sighting.exact else trace_edge(self.tongue)
        return sighting if edge is None else replace(sighting, outline=transform(self.to_photo, edge), exact=True)

    def boxes(self, mark: Detector) -> list[tuple[float, Points]]:
        """Each box's score and its corners in the photo, best first."""
        logits = self.centres[mark.index]
        chance = sigmoid(logits)
        y, x = np.nonzero((chance >= mark.least_score) & (logits >= cv2.dilate(logits, np.ones((3, 3), np.uint8))))
        shifts, log_sizes = np.split(self.extents.reshape(-1, 4, *chance.shape)[mark.index][:, y, x].T, 2, 1)
        sizes = np.exp(log_sizes.clip(-5, 5))
        middles = np.c_[x, y] + shifts * np.sqrt(sizes)
        boxes, sized = np.c_[middles - sizes / 2, middles + sizes / 2], np.c_[middles - sizes / 2, sizes]
        kept = cv2.dnn.NMSBoxes(sized.tolist(), chance[y, x].tolist(), 0, SAME_BOX_ABOVE)
        to_photo = self.to_photo @ resizing(BOX_STRIDE, BOX_STRIDE)
        return [(float(chance[y[i], x[i]]), transform(to_photo, corners_of(boxes[i]))) for i in kept[:MOST_BOXES]]


def quarter_lean(lean: float) -> float:
    """People draw boxes square to the photo, so the crop turns only by quarters."""
    return round(lean / (math.pi / 2)) * math.pi / 2


def custom_inputs(crop: Pixels) -> dict[str, Floats]:
    """The picture with its colour taken out, and that colour in stops, for a question that turns on it."""
    red, green, blue = np.log2(middle_color(crop) / NEUTRAL_TONGUE)
    return {"image": neutralize(crop), "color": np.array([green, red - green, blue - green], np.float32)}


def view_with_custom(
    networks: Networks, photo: Photo, sighting: Sighting, correct: Callable[[Pixels], Pixels]
) -> CustomView | None:
    if CUSTOM_NETWORK not in networks.custom.networks:
        return None
    matrix = crop_matrix(sighting.outline, quarter_lean(sighting.lean))
    inputs = custom_inputs(correct(photo.view(matrix, (CROP_SIZE, CROP_SIZE))))
    outputs = networks.run(CUSTOM_NETWORK, **{name: value[None] for name, value in inputs.items()})
    tongue, grades, centres, extents = (output[0] for output in outputs)
    return CustomView(np.linalg.inv(matrix), tongue[0], grades, centres, extents)
