"""The network that tells closed eyes and smiles, and its training samples."""

import cv2
import numpy as np
import timm
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional

from recipes.data import Example
from recipes.subjects import Subject, blend_tongue, face_subject, pick, tongue_subject
from tonguescope.errors import TonguescopeError
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import scale, shift, turn, warp
from tonguescope.learning.augment import log_uniform, other_camera
from tonguescope.learning.backbone import BACKBONE, as_input
from tonguescope.learning.loop import Batch, Schedule
from tonguescope.models.layout import FACE_SIZE, FACE_STATES
from tonguescope.segmentation.face.mesh import eye_openness, lip_shape
from tonguescope.segmentation.face.sighting import FaceSighting
from tonguescope.segmentation.face.state import feature_matrices, standardize

SCHEDULE = Schedule(steps=5000, batch=64, learning_rate=1.5e-3)
UNKNOWN = -1.0
STORED_SIDE = 224
# Model-labelled from landmarks. It is set low, so that narrow eyes are among the open ones.
OPEN_ABOVE = 0.14


class FaceNetwork(nn.Module):
    outputs = ("states",)

    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        self.encoder = timm.create_model(BACKBONE, pretrained=pretrained, features_only=True, out_indices=(3,))
        self.judge = nn.Sequential(
            nn.Conv2d(96, 128, 1),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Dropout(0.2),
            nn.Linear(128, len(FACE_STATES)),
        )

    def forward(self, image: Tensor) -> tuple[Tensor]:
        return (self.judge(self.encoder(as_input(image))[0]),)


def face_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    target = batch["states"]
    entropy = functional.binary_cross_entropy_with_logits(
        outputs[0], 0.02 + 0.96 * target.clamp(min=0), reduction="none"
    )
    return dict(zip(FACE_STATES, torch.unbind((entropy * (target >= 0)).mean(0)), strict=True))


def smile_chances(faces: list[Subject], labels: list[str]) -> Floats:
    """Few faces have a smile label, so a model of their lips' landmarks labels the rest."""
    shapes = np.array([lip_shape(face.landmarks) for face in faces if face.landmarks is not None])
    known, smiles = (
        np.array([bool(label) for label in labels]),
        np.array([label == "yes" for label in labels]),
    )
    chances = LogisticRegression(C=100, max_iter=2000).fit(shapes[known], smiles[known]).predict_proba(shapes)[:, 1]
    return np.asarray(np.where(known, smiles, chances))


class FaceCrops:
    def __init__(self, examples: list[Example]) -> None:
        donors = [e for e in examples if e["mask"] and (e.source != "tonguexpert" or e.row % 10 == 0)]
        self.tongues = [tongue_subject(e.pixels(), e.mask(), STORED_SIDE) for e in donors]
        examples = [e for e in examples if e.source == "faces" and np.isfinite(e.landmarks()).all()]
        if not (self.tongues and examples):
            raise TonguescopeError("The face network needs tongues with masks, and `faces` with their landmarks.")
        self.faces = [face_subject(e.pixels(), e.landmarks(), STORED_SIDE) for e in examples]
        closed = np.array([e["eyes"] == "closed" for e in examples])
        openness = np.array([eye_openness(face.landmarks) for face in self.faces if face.landmarks is not None])
        self.targets = {
            "closed": closed,
            "smiling": smile_chances(self.faces, [e["smile"] for e in examples]),
        }
        weights = {
            "closed": np.where(closed, 1.8, (openness > OPEN_ABOVE) * np.where(openness < 1.5 * OPEN_ABOVE, 3, 1)),
            "smiling": np.array([3.0 if e["smile"] else 1.0 for e in examples]),
        }
        self.chances = {state: weight / weight.sum() for state, weight in weights.items()}

    def sample(self, rng: np.random.Generator) -> dict[str, Floats]:
        state = FACE_STATES[int(rng.random() < 0.6)]
        index = rng.choice(len(self.faces), p=self.chances[state])
        face, value = self.faces[index], self.targets[state][index]
        points = face.landmarks
        assert points is not None
        if state == "smiling" and rng.random() < 0.15:
            face = blend_tongue(face, pick(self.tongues, rng), rng)
        sighting = FaceSighting(points)
        zoom, middle = np.exp(rng.normal(0, 0.1)), FACE_SIZE / 2
        jitter = (
            shift(*rng.normal(middle, 2.8, 2))
            @ turn(rng.normal(0, 0.1))
            @ scale(rng.choice([-1, 1]) * zoom, zoom)
            @ shift(-middle, -middle)
        )
        matrix = jitter @ feature_matrices(sighting)[2 if state == "smiling" else rng.integers(2)]
        crop = warp(face.pixels, matrix, (FACE_SIZE, FACE_SIZE), cv2.BORDER_REPLICATE)
        # Each source has its own sharpness, which must not give the answer away.
        side = round(log_uniform(rng, 20, FACE_SIZE * 1.3))
        crop = cv2.resize(
            other_camera(cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA), rng, 0.7),
            (FACE_SIZE, FACE_SIZE),
        )
        return {
            "image": standardize(crop),
            "states": np.array([value if name == state else UNKNOWN for name in FACE_STATES], np.float32),
        }
