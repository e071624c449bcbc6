"""Finding the whole face that a photo is of."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Points
from tonguescope.imaging.geometry import square_matrix, transform
from tonguescope.models.scene import Scene, Sighting
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.face.detection import Square, detect_faces
from tonguescope.segmentation.face.mesh import EYE_CORNERS, OUTER_LIPS, OVAL, fit_mesh

BYSTANDER = 0.12  # someone this much smaller than the subject, by area, is in the background
SURE_FACE = 0.6  # the detector's probability for a second person
UNSECONDED = 0.5  # the detector's probability that a face needs where the frame network sees no one
# The mesh's log odds. Animals and objects have reached 4, and dim faces with glasses seldom stay under 6.
FAINT_MESH, SURE_MESH = 1.0, 5.5
NARROWEST_EYE_GAP = 0.7  # of the tongue's width; anything closer is nostrils
LOWEST_EYES = 0.9  # tongue widths above its root
EYE_MARGIN = 0.08  # of the eye gap; the mesh guesses at eyes that are nearer than this to the photo's edge
HAIRLINE = 1.1  # face units above the eyes
NO_EYES, SURE_EYES = -4.0, 3.0  # the frame network's log odds
LARGE_FACE = 0.16  # the eye gap's share of the photo's longer side
MOST_TRIED = 3  # detections in one window


@dataclass(frozen=True)
class FaceSighting:
    landmarks: Points  # the mesh's
    tongue_root: Points | None = None
    others: int = 0

    @cached_property
    def eyes(self) -> Points:
        """The person's right, then left."""
        return np.asarray(self.landmarks[np.array(EYE_CORNERS)].mean(1))

    @cached_property
    def mouth(self) -> Points:
        """A tongue hides the lower lip, so its root stands for the mouth."""
        return self.landmarks[OUTER_LIPS].mean(0) if self.tongue_root is None else self.tongue_root

    @property
    def outline(self) -> Points:
        return self.landmarks[OVAL]

    @property
    def eye_gap(self) -> float:
        return float(np.hypot(*(self.eyes[1] - self.eyes[0])))

    @property
    def size(self) -> float:
        """The eye gap as it would be head-on."""
        return max(self.eye_gap, 0.85 * float(np.hypot(*(self.mouth - self.eyes.mean(0)))))

    @property
    def from_face_units(self) -> Affine:
        """The map to the photo from units in which the eyes are at (∓0.5, 0) and the mouth is at (0, 1)."""
        between = self.eyes.mean(0)
        return np.vstack([np.column_stack([self.eyes[1] - self.eyes[0], self.mouth - between, between]), (0, 0, 1)])

    def square(self, centre: Points, span: float, side: int) -> Affine:
        """The map to an upright square `span` face sizes across."""
        return square_matrix(centre, span * self.size, math.atan2(*(self.eyes[1] - self.eyes[0])[::-1]), side)

    def crop_matrix(self, side: int) -> Affine:
        return self.square(0.6 * self.eyes.mean(0) + 0.4 * self.mouth, 3.0, side)

    def has(self, tongue: Sighting) -> bool:
        """Whether a tongue comes from this mouth, and is of a size to."""
        offset = np.hypot(*(self.landmarks[OUTER_LIPS].mean(0) - tongue.root))
        return bool(self.eye_gap > NARROWEST_EYE_GAP * tongue.width and offset < 0.6 * self.size)


def find_face(networks: Networks, photo: Photo, scene: Scene) -> FaceSighting | None:
    """The face that the tongue belongs to, or else the largest."""
    tongue = scene.tongue
    if tongue and not photo.holds(above_root(tongue, LOWEST_EYES)):
        return None
    least = 0 if scene.presence["face"] > 0.5 else UNSECONDED
    for window in windows(photo, scene):
        found = [detection for detection in detect_faces(networks, photo, window) if detection.probability > least]
        if tongue:
            found.sort(key=lambda detection: float(np.hypot(*(detection.square.centre - tongue.root))))
        for detection in found[:MOST_TRIED]:
            landmarks, log_odds = fit_mesh(networks, photo, detection.square)
            face = FaceSighting(landmarks, tongue.root if tongue else None)
            if is_whole_face(face, log_odds, photo, scene) and (tongue is None or face.has(tongue)):
                others = [other for other in found if other is not detection and other.probability > SURE_FACE]
                smallest = BYSTANDER**0.5 * detection.square.side
                return replace(face, others=sum(other.square.side > smallest for other in others))
    return None


def above_root(tongue: Sighting, widths: float) -> Points:
    return np.asarray(tongue.root + widths * tongue.width * np.array([math.sin(tongue.lean), -math.cos(tongue.lean)]))


def windows(photo: Photo, scene: Scene) -> Iterator[Square]:
    """Where to look, likeliest first. The detector misses a face that is small or on its side."""
    corner, size, tongue = photo.whole[0], np.ptp(photo.whole, axis=0), scene.tongue
    whole = Square(corner + size / 2, 1.1 * size.max())
    lean = round((tongue.lean if tongue else rough_lean(scene)) / (np.pi / 2)) * np.pi / 2
    yield replace(whole, lean=lean)
    if tongue:
        yield Square(above_root(tongue, 0.6), 6.5 * tongue.width, tongue.lean)
        return
    for patch in scene.patches("face")[:1]:
        yield Square(patch.mean(0), 2 * np.ptp(patch, axis=0).max() + 1, lean)
    if lean:
        yield whole
    # Where a half-length portrait has its head.
    yield Square(corner + size * (0.5, 0.38), 0.55 * size.max())


def rough_lean(scene: Scene) -> float:
    """From the frame network's eyes and lips, in radians clockwise; upright if it misses either."""
    eyes, lips = (np.argwhere(scene.areas[name] > 0) for name in ("eyes", "lips"))
    down, right = lips.mean(0) - eyes.mean(0) if len(eyes) and len(lips) else (1, 0)
    return math.atan2(-right, down)


def is_whole_face(face: FaceSighting, log_odds: float, photo: Photo, scene: Scene) -> bool:
    """Whether it is a face, with both eyes and the mouth in the photo.

    In a photo of the lower face, the mesh takes the nostrils for eyes. So unless it is sure and the whole head is in
    view, the frame network must see eyes in the same places; and in a large face it must not rule them out.
    """
    if log_odds < FAINT_MESH or not (photo.holds(face.eyes, EYE_MARGIN * face.eye_gap) and photo.holds(face.mouth)):
        return False
    cells = transform(np.linalg.inv(scene.to_photo), face.eyes).round().astype(int).clip(1)
    seen = np.mean([scene.areas["eyes"][y - 1 : y + 2, x - 1 : x + 2].max(initial=-np.inf) for x, y in cells])
    if log_odds > SURE_MESH and photo.holds(transform(face.from_face_units, np.array([0, -HAIRLINE]))):
        return bool(seen > NO_EYES or face.eye_gap < LARGE_FACE * np.ptp(photo.whole, axis=0).max())
    return bool(seen > SURE_EYES)
