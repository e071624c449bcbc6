"""The regions of the face, each reduced to its plain skin."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Mask, Pixels
from tonguescope.imaging.color_spaces import to_lab
from tonguescope.imaging.geometry import contours_of, ellipse, fill, mean_within, transform
from tonguescope.models.scene import Sighting
from tonguescope.result import Face, Polygon, box_of, polygon_of
from tonguescope.segmentation.face.mesh import face_areas
from tonguescope.segmentation.face.state import FaceState

SIDE = 144  # pixels; 48 between the eyes
# Ellipses in face units (eyes at x = ∓0.5, mouth at y = 1): centre x, centre y, half width, half height.
LAYOUT = {
    "forehead": (0, -0.56, 0.52, 0.15),
    "nose": (0, 0.33, 0.11, 0.21),
    "left_cheek": (0.62, 0.57, 0.2, 0.18),
    "right_cheek": (-0.62, 0.57, 0.2, 0.18),
    "chin": (0, 1.43, 0.24, 0.12),
    "left_under_eye": (0.5, 0.24, 0.18, 0.065),
    "right_under_eye": (-0.5, 0.24, 0.18, 0.065),
}
# Hair, frames and deep shadow are darker than this share of the skin's L*; glare is this much lighter.
DARKEST, GLARE_ABOVE = 0.68, 16
FARTHEST_CHROMA = 14  # in a* and b* from the skin's median
LEAST_CLEAR = 0.3  # of a region; with less, it is covered


@dataclass(frozen=True)
class FaceView:
    lab: Floats
    to_photo: Affine
    regions: dict[str, Mask]  # only those that show
    with_glare: Mask  # forehead, nose and cheeks, highlights included
    eye_white: Floats | None  # Lab
    smiling: bool = False

    def color(self, *regions: str) -> Floats | None:
        colors = [mean_within(self.lab, self.regions[name]) for name in regions if name in self.regions]
        return np.mean(colors, 0) if colors else None

    @property
    def skin(self) -> Floats | None:
        return self.color("forehead", "nose", "left_cheek", "right_cheek")

    def outlines(self) -> dict[str, Polygon]:
        hulls = {
            name: cv2.convexHull(cv2.findNonZero(area.view(np.uint8)))
            if name == "lips"
            else contours_of(area)[0].astype(np.int32)
            for name, area in self.regions.items()
        }
        return {
            name: polygon_of(transform(self.to_photo, cv2.approxPolyDP(hull, 0.7, closed=True)[:, 0]))
            for name, hull in hulls.items()
        }


def view_face(photo: Photo, face: FaceState, tongue: Sighting | None, correct: Callable[[Pixels], Pixels]) -> FaceView:
    matrix, size = face.sighting.crop_matrix(SIDE), (SIDE, SIDE)
    pixels = photo.view(matrix, size)
    lab = to_lab(correct(pixels))
    free = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) > 0
    if tongue:
        free &= cv2.dilate(fill(transform(matrix, tongue.outline), size).view(np.uint8), np.ones((5, 5), np.uint8)) == 0

    areas = face_areas(transform(matrix, face.sighting.landmarks), size)

    def drawn(x: float, y: float, half_width: float, half_height: float) -> Mask:
        return fill(transform(matrix @ face.sighting.from_face_units, ellipse(x, y, half_width, half_height, 24)), size)

    zones = {name: drawn(*shape) for name, shape in LAYOUT.items()}
    skin = free & areas["skin"]
    sample = lab[skin & (zones["nose"] | zones["left_cheek"] | zones["right_cheek"])]
    typical = np.median(sample, 0) if len(sample) else np.zeros(3)
    skin &= (lab[..., 0] > DARKEST * typical[0]) & (
        np.hypot(lab[..., 1] - typical[1], lab[..., 2] - typical[2]) < FARTHEST_CHROMA
    )
    plain = skin & (lab[..., 0] < typical[0] + GLARE_ABOVE)
    regions = {name: zone & plain for name, zone in zones.items() if (zone & plain).sum() > LEAST_CLEAR * zone.sum()}
    lips = free & areas["lips"] & (lab[..., 0] > 0.45 * typical[0])
    if lips.sum() > 30:
        # Teeth, highlights and the skin at the edge are all less red than the lips.
        regions["lips"] = lips & (lab[..., 1] >= np.quantile(lab[..., 1][lips], 0.4))
    shiny = skin & (zones["forehead"] | zones["nose"] | zones["left_cheek"] | zones["right_cheek"])
    eyes = lab[drawn(-0.5, 0, 0.19, 0.06) | drawn(0.5, 0, 0.19, 0.06)]
    eye_white = whitest(eyes) if face.eyes_open and len(eyes) else None
    return FaceView(lab, np.linalg.inv(matrix), regions, shiny, eye_white, face.smiling)


def whitest(lab: Floats) -> Floats:
    whiteness = lab[:, 0] - 1.5 * np.hypot(lab[:, 1], lab[:, 2])
    return np.asarray(lab[whiteness >= np.quantile(whiteness, 0.85)].mean(0))


def outline_face(face: FaceState, view: FaceView) -> Face:
    """The face's box and regions, in the photo."""
    return Face(box_of(face.sighting.outline), face.eyes_open, face.smiling, view.outlines())
