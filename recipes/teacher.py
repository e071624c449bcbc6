"""A larger network, which learns the rated device's grades and then labels every device's crops."""

import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.crop_losses import score_losses
from recipes.crops import Crops
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.backbone import as_input
from tonguescope.learning.loop import Batch, Schedule, fastest_precision
from tonguescope.models.layout import SCORES

TEACHER = "vit_small_patch14_dinov2.lvd142m"
SIDE, TOKENS, WIDTH = 280, 20, 384  # a token covers what a cell of the crop network's features does
FROZEN_BLOCKS = 6
# It unlearns its features at five times this rate.
SCHEDULE = Schedule(steps=1200, batch=8, learning_rate=2e-5)
# The new layers learn at that same rate, so their outputs are amplified instead.
SCORE_GAIN, ATTENTION_GAIN, SUMMARY_SHARE = 6, 20, 0.3


class Teacher(nn.Module):
    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        self.vit = timm.create_model(TEACHER, pretrained=pretrained, img_size=SIDE, num_classes=0)
        self.vit.requires_grad_(False)
        for part in (
            *list(self.vit.get_submodule("blocks").children())[FROZEN_BLOCKS:],
            self.vit.get_submodule("norm"),
        ):
            part.requires_grad_(True)
        self.attend, self.score, self.summary = (nn.Linear(WIDTH, len(SCORES)) for _ in range(3))
        for layer in (self.attend, self.score, self.summary):
            nn.init.zeros_(layer.weight)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """The scores, and each place's features."""
        tokens = self.vit.forward_features(functional.interpolate(as_input(image), SIDE, mode="bilinear"))  # type: ignore[operator]
        whole, places = tokens[:, 0], tokens[:, 1:]
        attention = (ATTENTION_GAIN * self.attend(places)).float().softmax(1)
        scores = (self.score(places) * attention).sum(1) + SUMMARY_SHARE * self.summary(whole)
        return SCORE_GAIN * scores, places.unflatten(1, (TOKENS, TOKENS))


def teacher_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    return score_losses(outputs[0], batch)


def rated_sample(crops: Crops, rng: np.random.Generator) -> dict[str, Floats]:
    probabilities = crops.probabilities * (crops.columns["kind"] == "tonguexpert")
    return crops.sample_of(rng.choice(len(probabilities), p=probabilities / probabilities.sum()), rng)[0]


@torch.inference_mode()
def mirrored_prediction(teacher: Teacher, neutral: Floats) -> tuple[Floats, Floats]:
    """The scores and features of a crop, averaged with its mirror image's."""
    with fastest_precision("cpu"):
        scores, places = teacher(torch.from_numpy(np.stack([neutral, neutral[:, ::-1]])))
    return scores.float().mean(0).numpy(), ((places[0] + places[1].flip(1)) / 2).float().numpy()
