"""The crop network's second round, in which it also learns from the teacher."""

from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import PCA
from torch import Tensor, nn
from torch.nn import functional

from recipes.crop_losses import GRADE_WEIGHTS, crop_losses
from recipes.crops import STORED_FILL, STORED_SIZE, Crops
from recipes.teacher import TOKENS, Teacher, mirrored_prediction
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import resizing, scale, shift, warp
from tonguescope.learning.crop_network import EMBEDDING, CropNetwork
from tonguescope.learning.loop import Batch, Schedule
from tonguescope.models.layout import AMOUNTS, CROP_MAPS, SCORES, score_slice
from tonguescope.segmentation.tongue.crop import CROP_FILL, CROP_SIZE, neutralize
from tonguescope.stored import replacing

SCHEDULE = Schedule(steps=6000, batch=16, learning_rate=7e-4, seed=1)
COMPONENTS = 48  # of the teacher's features
# Its frozen layers hardly see colour, so it teaches only these.
TAUGHT = ("fissures", "tooth_marks", "greasy")
MAP_OF = {"fissures": "fissure", "tooth_marks": "tooth_mark"}
SURELY_NONE = 0.8
ZOOM = CROP_SIZE * CROP_FILL / (STORED_SIZE * STORED_FILL)
TO_CROP = shift(*[CROP_SIZE / 2] * 2) @ scale(ZOOM, ZOOM) @ shift(*[-STORED_SIZE / 2] * 2)
TO_TOKENS = resizing(TOKENS / CROP_SIZE, TOKENS / CROP_SIZE)


def write_lessons(teacher: Teacher, crops: Crops, path: Path) -> None:
    """The teacher's scores and features for every real crop. A drawn one has exact labels, and gets zeros."""
    count = len(crops.probabilities)
    scores, features = (
        np.zeros((count, len(SCORES)), np.float32),
        np.zeros((count, TOKENS, TOKENS, COMPONENTS), np.float16),
    )
    real = np.flatnonzero(~np.isin(crops.columns["kind"], ("drawn_in", "phantom")))
    seen = []
    for index in real:
        crop = warp(np.array(crops.columns["pixels"][index]), TO_CROP, (CROP_SIZE, CROP_SIZE))
        scores[index], places = mirrored_prediction(teacher, neutralize(crop))
        seen.append(places.reshape(TOKENS**2, -1).astype(np.float16))
    basis = PCA(COMPONENTS, random_state=0).fit(np.vstack(seen[:: 1 + len(seen) // 200]).astype(np.float32))
    # Half way to whitening: the first components would otherwise be all that counts.
    spread = basis.explained_variance_**0.25
    spread *= np.sqrt(np.mean(basis.explained_variance_ / spread**2))
    for index, places in zip(real, seen, strict=True):
        features[index] = (basis.transform(places.astype(np.float32)) / spread).reshape(features.shape[1:])
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        np.savez(file, scores=scores, features=features)


class Lessons:
    def __init__(self, crops: Crops, path: Path) -> None:
        with np.load(path) as saved:
            self.crops, self.scores, self.features = crops, saved["scores"], saved["features"]

    def sample(self, rng: np.random.Generator) -> dict[str, Floats]:
        index = rng.choice(len(self.scores), p=self.crops.probabilities)
        sample, matrix = self.crops.sample_of(index, rng)
        scores = self.scores[index]
        moved = TO_TOKENS @ matrix @ np.linalg.inv(TO_TOKENS @ TO_CROP)
        features = cv2.warpAffine(
            self.features[index].astype(np.float32), moved[:2], (TOKENS, TOKENS), borderMode=cv2.BORDER_REPLICATE
        )
        if scores.any() and (sample["amounts"] < 0).all():
            # Other devices have no labels, and the network would call any shadow on their edges a tooth mark.
            sample["amounts"] = scores[[SCORES.index(name) for name in AMOUNTS]].clip(0)
            for grade, name in MAP_OF.items():
                odds = np.exp(scores[score_slice(grade)])
                sample["trust"][CROP_MAPS.index(name)] = 0.5 * (odds[0] / odds.sum() > SURELY_NONE)
        return sample | {"taught_scores": scores, "taught_features": features.transpose(2, 0, 1)}


class Student(nn.Module):
    """The crop network, with a layer that only training needs."""

    def __init__(self, crop: CropNetwork) -> None:
        super().__init__()
        self.crop, self.imitate = crop, nn.Conv2d(EMBEDDING, COMPONENTS, 1)

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        maps, features, weight = self.crop.read(self.crop.pyramid(image))
        return *self.crop.scored(maps, features, weight), self.imitate(features)


def student_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    losses, scores, wanted = crop_losses(outputs[:-1], batch), outputs[1].sum((2, 3)), batch["taught_scores"]
    taught = wanted.any(1)
    for name in TAUGHT:
        columns = score_slice(name)
        gap = functional.kl_div(scores[:, columns].log_softmax(1), wanted[:, columns].softmax(1), reduction="none").sum(
            1
        )
        losses[f"taught {name}"] = 0.7 * GRADE_WEIGHTS[name] * (gap * taught).mean()
    # The skin is relit in training, so only the tongue's places are compared.
    inside = functional.adaptive_avg_pool2d(batch["maps"][:, :1], TOKENS).sqrt() * taught[:, None, None, None]
    errors = functional.smooth_l1_loss(outputs[-1], batch["taught_features"], reduction="none").mean(1, keepdim=True)
    return losses | {"taught features": 5 * (errors * inside).sum() / (inside.sum() + 1)}
