"""Finding a whole face among the frame network's areas."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Points
from tonguescope.imaging.geometry import contours_of, scale, shift, transform, turn
from tonguescope.models.scene import FAINTEST_EYES, Scene, look
from tonguescope.models.sessions import Networks

# Under this share of the photo's longer side, a face's eyes are too few cells to place well.
CLOSER_LOOK_BELOW = 0.3
SMALLEST_FACE = 40  # grid cells
# Someone this much smaller than the subject, by area, is in the background.
BYSTANDER = 0.12
NARROWEST_EYE_GAP = 0.7  # of the tongue's width; anything closer is nostrils
SURE_EYES = 3.5  # log odds; nostrils, and eyes that the photo cuts, stay under this


@dataclass(frozen=True)
class FaceSighting:
    eyes: Points  # the person's right, then left
    mouth: Points
    outline: Points
    others: int = 0

    @property
    def eye_gap(self) -> float:
        return float(np.hypot(*(self.eyes[1] - self.eyes[0])))

    @property
    def size(self) -> float:
        """The eye gap as it would be head-on."""
        return max(self.eye_gap, 0.85 * float(np.hypot(*(self.mouth - self.eyes.mean(0)))))

    @property
    def from_chart(self) -> Affine:
        """From face units, where the eyes are at (∓0.5, 0) and the mouth is at (0, 1), to the photo."""
        between = self.eyes.mean(0)
        return np.vstack([np.column_stack([self.eyes[1] - self.eyes[0], self.mouth - between, between]), (0, 0, 1)])

    def square(self, centre: Points, span: float, side: int) -> Affine:
        """The map to an upright square `span` face sizes across."""
        run, rise = self.eyes[1] - self.eyes[0]
        zoom = side / (span * self.size)
        return np.asarray(
            shift(side / 2, side / 2) @ scale(zoom, zoom) @ turn(-math.atan2(rise, run)) @ shift(*-centre)
        )

    def crop_matrix(self, side: int) -> Affine:
        return self.square(0.6 * self.eyes.mean(0) + 0.4 * self.mouth, 3.0, side)


def find_face(networks: Networks, photo: Photo, scene: Scene) -> tuple[FaceSighting, Scene] | None:
    """The face that the tongue belongs to, or else the largest; and the look that showed it best."""
    if scene.presence["face"] < 0.5 or scene.areas["eyes"].max() < FAINTEST_EYES:
        return None
    outlines = contours_of(scene.areas["face"] > 0)
    areas = [cv2.contourArea(outline.astype(np.int32)) for outline in outlines]
    faces = [
        transform(scene.to_photo, outline)
        for outline, area in zip(outlines, areas, strict=True)
        if area > max(SMALLEST_FACE, BYSTANDER * areas[0])
    ]
    if not faces:
        return None
    root, tongue_width = (scene.tongue.root, scene.tongue.width) if scene.tongue else (None, 0)
    chosen = faces[0] if root is None else max(faces, key=lambda outline: inside_by(outline, root))
    eyes, lips = centres(scene, "eyes"), centres(scene, "lips")
    count = sum(faces_in(outline, eyes, lips) for outline in faces)
    if np.ptp(chosen, axis=0).max() < CLOSER_LOOK_BELOW * max(photo.size):
        scene = look(networks, photo, photo.around(chosen, 1.5))
        chosen = next(iter(scene.patches("face")), chosen)
        eyes, lips = centres(scene, "eyes"), centres(scene, "lips")
    face = place_features(chosen, eyes, lips, root) if scene.areas["eyes"].max() > SURE_EYES else None
    if face is None or face.eye_gap < NARROWEST_EYE_GAP * tongue_width:
        return None
    return replace(face, others=max(count - 1, 0)), scene


def faces_in(outline: Points, eyes: Points, lips: Points) -> int:
    """Faces that touch make one patch, and a small face's eyes run into one."""
    eye_count, lip_count = (sum(inside_by(outline, point) > 0 for point in points) for points in (eyes, lips))
    return max(eye_count // 2, min(eye_count, lip_count, 1))


def inside_by(outline: Points, point: Points) -> float:
    return cv2.pointPolygonTest(outline.astype(np.float32), point.tolist(), True)


def centres(scene: Scene, area: str, level: float = -1) -> Points:
    """The centre of each patch of an area, largest first."""
    _, _, stats, points = cv2.connectedComponentsWithStats((scene.areas[area] > level).view(np.uint8))
    sizes: Floats = stats[1:, cv2.CC_STAT_AREA]
    order = np.argsort(-sizes, kind="stable")
    return transform(scene.to_photo, points[1:][order[sizes[order] >= 0.15 * sizes.max(initial=0)]])


def place_features(outline: Points, eyes: Points, lips: Points, root: Points | None) -> FaceSighting | None:
    slack = -0.08 * np.ptp(outline, axis=0).max()
    eyes = np.array([eye for eye in eyes if inside_by(outline, eye) > slack][:2])
    mouths = [point for point in [*([] if root is None else [root]), *lips] if inside_by(outline, point) > slack]
    if len(eyes) < 2 or not mouths:
        return None
    (run, rise), (right, down) = eyes[1] - eyes[0], mouths[0] - eyes.mean(0)
    # The mouth's distance from the line of the eyes, in eye gaps; its sign tells left from right.
    drop = (run * down - rise * right) / max(run**2 + rise**2, 1)
    return FaceSighting(eyes if drop > 0 else eyes[::-1], mouths[0], outline) if 0.5 < abs(drop) < 2.8 else None
