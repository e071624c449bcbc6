"""The student's last round, in which two shots of one tongue must also agree with each other."""

import numpy as np
from torch import Tensor, nn

from recipes.grades.crops import GradedCrops
from recipes.grades.distillation import STUDENT_SIZE
from recipes.grades.labels import CUTOFFS
from recipes.grades.network import Graded, grade_losses
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.loop import Batch, Sample

RESHOT_SHARE = 0.55
AGREEMENT_WEIGHT = 0.5
OF_THE_TONGUE = [index for index, (rubric, _) in enumerate(CUTOFFS) if rubric.scale != "rated_device"]


def retaken_sample(crops: GradedCrops, shares: Floats, rng: np.random.Generator) -> Sample:
    index = int(rng.choice(len(shares), p=shares))
    first, second = (crops.augmented(index, STUDENT_SIZE, rng, RESHOT_SHARE)[0] for _ in range(2))
    return {name: np.stack([first[name], second[name]]) for name in first}


class OnPairs(nn.Module):
    def __init__(self, graded: Graded) -> None:
        super().__init__()
        self.graded = graded

    def forward(self, image: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        outputs: tuple[Tensor, ...] = self.graded(image.flatten(0, 1), mask.flatten(0, 1))
        return outputs


def retake_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    first, second = outputs[0][0::2, OF_THE_TONGUE], outputs[0][1::2, OF_THE_TONGUE]
    # Jeffreys' divergence between the two shots' probabilities.
    divergence = ((first.sigmoid() - second.sigmoid()) * (first - second)).sum(1).mean()
    singly = {name: values.flatten(0, 1) for name, values in batch.items()}
    return grade_losses(outputs, singly) | {"agreement": AGREEMENT_WEIGHT * divergence}
