"""Whether the eyes are open and the mouth is smiling, each judged on its own crop."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Pixels
from tonguescope.models.layout import FACE_SIZE, FACE_STATES
from tonguescope.models.scene import Scene
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.face.sighting import FaceSighting, find_face

EYE_SPAN, MOUTH_SPAN = 0.8, 1.5  # in face sizes
# Putting the tongue out widens any mouth, so a smile around it must be plain, in log odds.
SMILE_WITH_TONGUE_ABOVE = 2.0


@dataclass(frozen=True)
class FaceState:
    sighting: FaceSighting
    scene: Scene
    eyes_open: bool
    smiling: bool


def feature_matrices(face: FaceSighting) -> list[Affine]:
    """To the crops of the two eyes and the mouth."""
    return [
        *(face.square(eye, EYE_SPAN, FACE_SIZE) for eye in face.eyes),
        face.square(face.mouth, MOUTH_SPAN, FACE_SIZE),
    ]


def standardize(crop: Pixels) -> Pixels:
    """Grey, with a fixed mean and contrast, so that neither skin tone nor the camera shows."""
    gray = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    mean, spread = (float(value[0, 0]) for value in cv2.meanStdDev(gray))
    gain = 48 / (spread + 2)
    return cv2.cvtColor(cv2.addWeighted(gray, gain, gray, 0, 120 - gain * mean), cv2.COLOR_GRAY2RGB)


def see_face(networks: Networks, photo: Photo, scene: Scene) -> FaceState | None:
    found = find_face(networks, photo, scene)
    if found is None:
        return None
    crops = [
        standardize(photo.view(matrix, (FACE_SIZE, FACE_SIZE), extend_edges=True))
        for matrix in feature_matrices(found[0])
    ]
    logits = dict(zip(FACE_STATES, networks.run("face", image=np.stack(crops))[0].T, strict=True))
    return FaceState(
        *found,
        eyes_open=bool(logits["closed"][:2].mean() < 0),
        smiling=bool(logits["smiling"][2] > (SMILE_WITH_TONGUE_ABOVE if scene.tongue else 0)),
    )
