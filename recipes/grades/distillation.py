"""The student's second round, in which it also learns the teacher's grades and features of every crop."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import Tensor, nn
from torch.nn import functional

from recipes.grades.crops import PHANTOMS, GradedCrops, to_input
from recipes.grades.labels import CUTOFFS, PANEL
from recipes.grades.network import (
    STRIDE,
    STUDENT_CHANNELS,
    Graded,
    MobileStudent,
    Teacher,
    grade_losses,
    with_even_skin,
)
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import resizing, sigmoid
from tonguescope.learning.loop import Batch, Sample

TEACHER_SIZE, STUDENT_SIZE = 224, 256
COMPONENTS = 64  # of the teacher's features
# The teacher's share of a target where there are grades, and its weight where there are none.
TAUGHT_SHARE, UNGRADED_WEIGHT = 0.35, 0.6
# People graded one device only, so elsewhere the teacher knows nothing of their cut-offs that the scale does not say.
TAUGHT_CUTOFFS = np.array([rubric.source == PANEL for rubric, _ in CUTOFFS])
IMITATION_WEIGHT = 6.0
BASIS_FROM = 200  # crops
TO_TEACHER_CELLS = resizing(1 / STRIDE, 1 / STRIDE) @ to_input(TEACHER_SIZE, np.eye(3))


@dataclass(frozen=True)
class Lessons:
    """What the teacher gives for each real crop, by the crop's index."""

    logits: dict[int, Floats]
    features: dict[int, Floats]  # cells × cells × COMPONENTS


@torch.inference_mode()
def teach(graded: Graded, crops: GradedCrops) -> Lessons:
    teacher, logits, features = graded.network, {}, {}
    assert isinstance(teacher, Teacher)
    for index in np.flatnonzero(np.not_equal(crops.sources, PHANTOMS)).tolist():
        sample = crops.plain(index, TEACHER_SIZE)
        image, mask = (torch.from_numpy(sample[name][None]) for name in ("image", "mask"))
        cells = teacher.features(image)
        logits[index] = graded.logits(teacher.head(cells, image, mask))[0, : len(CUTOFFS)].numpy()
        features[index] = cells[0].permute(1, 2, 0).half().numpy()
    some = np.array(list(features.values())[:: 1 + len(features) // BASIS_FROM], np.float32)[:, 2:-2, 2:-2]
    basis = PCA(COMPONENTS, random_state=0).fit(some.reshape(-1, some.shape[-1]))
    # Half way to whitening: the first components would otherwise be all that counts.
    spread = basis.explained_variance_**0.25
    spread *= np.sqrt(np.mean(basis.explained_variance_ / spread**2))
    projection = (basis.components_.T / spread).astype(np.float32)
    return Lessons(logits, {index: (cells - basis.mean_) @ projection for index, cells in features.items()})


def taught_sample(crops: GradedCrops, lessons: Lessons, shares: Floats, rng: np.random.Generator) -> Sample:
    index = int(rng.choice(len(shares), p=shares))
    sample, matrix = crops.augmented(index, STUDENT_SIZE, rng)
    side = STUDENT_SIZE // STRIDE
    if index not in lessons.logits:
        return sample | {"features": np.zeros((COMPONENTS, side, side), np.float32)}
    known = sample["known"]
    taught = np.where(known > 0, TAUGHT_SHARE, 1).astype(np.float32)
    moved = resizing(1 / STRIDE, 1 / STRIDE) @ matrix @ np.linalg.inv(TO_TEACHER_CELLS)
    features = cv2.warpAffine(lessons.features[index], moved[:2], (side, side), borderMode=cv2.BORDER_REPLICATE)
    return sample | {
        "targets": (1 - taught) * sample["targets"] + taught * sigmoid(lessons.logits[index]),
        "known": np.where(known > 0, known, UNGRADED_WEIGHT * TAUGHT_CUTOFFS).astype(np.float32),
        "features": features.transpose(2, 0, 1),
    }


class Imitating(nn.Module):
    """The student, with a layer that predicts the teacher's features."""

    def __init__(self, graded: Graded) -> None:
        super().__init__()
        self.graded, self.imitate = graded, nn.Conv2d(STUDENT_CHANNELS, COMPONENTS, 1)

    def forward(self, image: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        student = self.graded.network
        assert isinstance(student, MobileStudent)
        image = with_even_skin(image, mask)
        cells = student.features(image)
        return self.graded.logits(student.head(cells, image, mask)), self.imitate(cells)


def student_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    # The surround is relit and replaced in training, so only the tongue's cells are compared.
    inside = functional.avg_pool2d(batch["mask"], STRIDE // 2).sqrt() * batch["features"].any(1, keepdim=True)
    misfit = functional.smooth_l1_loss(outputs[1], batch["features"], reduction="none").mean(1, keepdim=True)
    return grade_losses(outputs[:1], batch) | {
        "features": IMITATION_WEIGHT * (misfit * inside).sum() / (inside.sum() + 1)
    }
