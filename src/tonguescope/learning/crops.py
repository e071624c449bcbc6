"""Tongues that are cut out once and stored, to be sampled many times in training."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.imaging.arrays import Floats, Pixels


@dataclass(frozen=True)
class Crop:
    """A tongue with a margin to move in, and its labels in the crop's pixels."""

    pixels: Pixels
    layers: Pixels  # one bit for each labelled area; the lowest is the tongue
    targets: dict[str, Floats]  # the labels that do not move with the picture
    boxes: dict[str, Floats] = field(default_factory=dict)  # the corners of each kind that was looked for

    def compressed(self) -> "Crop":
        """Encode the pixels as JPEG and the layers as PNG, so that thousands of crops fit in memory."""
        jpeg = np.frombuffer(jpeg_of(self.pixels, 98), np.uint8)
        return replace(self, pixels=jpeg, layers=cv2.imencode(".png", self.layers)[1])

    def decompressed(self) -> "Crop":
        layers = np.asarray(cv2.imdecode(self.layers, cv2.IMREAD_GRAYSCALE))
        return replace(self, pixels=read_photo(self.pixels.tobytes()).pixels(), layers=layers)
