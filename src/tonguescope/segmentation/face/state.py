"""Whether the eyes are open and the mouth is smiling, each judged on its own crop."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Pixels
from tonguescope.models.layout import FACE_SIZE, FACE_STATES
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.face.sighting import FaceSighting

EYE_SPAN, MOUTH_SPAN = 0.8, 1.5  # in face sizes
# In log odds. Putting the tongue out widens any mouth, so a smile around it must be plain.
SMILE_ABOVE, SMILE_WITH_TONGUE_ABOVE = -0.5, 2.0


@dataclass(frozen=True)
class FaceState:
    sighting: FaceSighting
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


def face_state(networks: Networks, photo: Photo, face: FaceSighting) -> FaceState:
    size = FACE_SIZE, FACE_SIZE
    crops = np.stack([standardize(photo.view(matrix, size, extend_edges=True)) for matrix in feature_matrices(face)])
    # The mean with a mirrored look is steadier than either.
    looks = [networks.run("face", image=image)[0] for image in (crops, crops[:, :, ::-1].copy())]
    logits = dict(zip(FACE_STATES, np.mean(looks, 0).T, strict=True))
    return FaceState(
        face,
        eyes_open=bool(logits["closed"][:2].mean() < 0),
        smiling=bool(logits["smiling"][2] > (SMILE_ABOVE if face.tongue_root is None else SMILE_WITH_TONGUE_ABOVE)),
    )
