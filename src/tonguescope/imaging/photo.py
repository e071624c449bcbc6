"""A decoded photo."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import cv2
import numpy as np

from tonguescope.imaging.arrays import Affine, Pixels, Points
from tonguescope.imaging.geometry import Size, corners, covering, resizing, shift, transform, warp, zoom_of

# Enlarging by less than this leaves a tongue 200 pixels, as many as the clinics' smaller photos give it.
HARMLESS_ZOOM = 1.35


@dataclass(frozen=True)
class Decoding:
    """Pixels as the file stores them, perhaps at a fraction of their size."""

    pixels: Pixels
    to_upright: Affine

    def within(self, window: Points) -> "Decoding":
        """What lies between a top left and a bottom right of the upright photo."""
        stored = transform(np.linalg.inv(self.to_upright), window - 0.5) + 1
        left, top, right, bottom = covering(stored, (self.pixels.shape[1], self.pixels.shape[0]), 0)
        return Decoding(self.pixels[top:bottom, left:right], self.to_upright @ shift(left, top))


@dataclass
class Photo:
    """Turning and colour conversion wait for `view`, so their cost does not grow with the photo."""

    size: Size  # upright
    decoding: Decoding
    to_srgb: Callable[[Pixels], Pixels] | None = None
    # What lies within some points of the upright photo, at no less than a share of the full size.
    decode_part: Callable[[Points, float], Decoding] | None = None
    taken: datetime | None = None  # by the camera's own clock, with no time zone
    camera: str = ""  # its make and model
    camera_serial: str = ""
    content: Points | None = None  # the top left and bottom right of the photo proper, inside any bars
    shrunk_by: float = 1.0  # for a preview: how many times larger the frame is that it stands for

    def view(self, matrix: Affine, size: Size, extend_edges: bool = False) -> Pixels:
        """What `matrix` maps from the upright photo into a picture of this size. Outside the photo is black."""
        decoding = self.decoding
        if self.decode_part and zoom_of(matrix @ decoding.to_upright) > HARMLESS_ZOOM:
            decoding = self.decode_part(
                transform(np.linalg.inv(matrix), corners(size)), zoom_of(matrix) / HARMLESS_ZOOM
            )
            decoding = decoding.within(self.whole)
        border = cv2.BORDER_REPLICATE if extend_edges else cv2.BORDER_CONSTANT
        pixels = warp(decoding.pixels, matrix @ decoding.to_upright, size, border)
        return self.to_srgb(pixels) if self.to_srgb else pixels

    def pixels(self) -> Pixels:
        """The whole upright photo."""
        return self.view(np.eye(3), self.size)

    def window(self, window: Points, side: int) -> tuple[Pixels, Affine]:
        """What lies between a top left and a bottom right, with its longer side at `side`; and the map to it."""
        extent = np.maximum(window[1] - window[0], 1)
        zoom = side / extent.max()
        width, height = np.maximum((extent * zoom).round(), 1).astype(int).tolist()
        matrix = resizing(zoom, zoom) @ shift(*-window[0])
        return self.view(matrix, (width, height), extend_edges=True), matrix

    @property
    def whole(self) -> Points:
        """The top left and bottom right of all that there is to see."""
        return np.array([(0, 0), self.size]) if self.content is None else self.content

    def holds(self, points: Points, margin: float = 0) -> bool:
        """Whether the points all lie this far inside the photo."""
        low, high = self.whole
        return bool((points >= low + margin).all() and (points <= high - margin).all())

    def around(self, points: Points, times: float) -> Points:
        """A square window `times` as large as the points, as far as the photo reaches."""
        low, high = points.min(0), points.max(0)
        reach = max((high - low).max() * times / 2, 2)
        return np.asarray(((low + high) / 2 + [[-reach], [reach]]).clip(*self.whole))
