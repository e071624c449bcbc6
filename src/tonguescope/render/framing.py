"""The part of a photo that a picture or a report shows."""

from dataclasses import dataclass

import numpy as np

from tonguescope.errors import TonguescopeError
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Pixels, Points
from tonguescope.imaging.geometry import shift, transform, turn
from tonguescope.language import Text
from tonguescope.result import Analysis, Polygon

MOUTH_MARGIN = 0.1  # of the tongue's size: the lips, and no nose


@dataclass(frozen=True)
class Framed:
    pixels: Pixels
    from_photo: Affine

    def place(self, shape: Polygon) -> Points:
        return transform(self.from_photo, np.array(shape))


def frame(photo: Photo, result: Analysis, side: int, with_face: bool) -> Framed:
    """The mouth alone, turned by quarters so that the tongue hangs down; or the face, or else the whole photo."""
    if result.size != photo.size:
        raise TonguescopeError(
            Text("This result was made from another photo.", "这个结果来自另一张照片。"), "wrong_photo"
        )
    window, quarters = photo.whole, 0
    if result.tongue:
        box = np.reshape(result.tongue.box, (2, 2))
        window, quarters = photo.around(box, 1 + 2 * MOUTH_MARGIN), round(result.tongue.lean / 90)
    if result.face and with_face:
        window = photo.around(np.reshape([result.face.box, (result.tongue or result.face).box], (-1, 2)), 1.15)
    pixels, matrix = photo.window(window, side)
    turned = np.ascontiguousarray(np.rot90(pixels, quarters))
    before, after = (np.subtract(picture.shape[1::-1], 1) / 2 for picture in (pixels, turned))
    return Framed(turned, shift(*after) @ turn(-quarters * np.pi / 2) @ shift(*-before) @ matrix)
