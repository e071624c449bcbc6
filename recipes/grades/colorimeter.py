"""A small network that grades the two colours from the tongue's colour alone, for cameras whose light is known.

The grade network must allow for any camera, so it cannot trust the level and tint that people's grades turn on.
This one sees no skin, so skin tone cannot sway it.
"""

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.cameras import Camera
from recipes.grades.crops import GradedCrops
from recipes.grades.labels import PEOPLE, RATED_SET, columns_of
from recipes.grades.lighting import as_chart_leaves
from tonguescope.calibration.mapping import Mapping
from tonguescope.imaging.color_spaces import relight
from tonguescope.learning.augment import random_light
from tonguescope.learning.loop import Batch, Sample
from tonguescope.models.layout import COLOR_SCORES

SIDE, CELL = 64, 4  # pixels
WIDTH = 48
SCORE_GAIN = 6.0
COLUMNS = [columns_of(PEOPLE, scale) for scale in ("redness", "yellowness")]
TRUE_COLOR_SHARE = 0.35
# Of the rated device's photos. Fewer gives more right answers as taken, and more that change under another lamp.
RELIT_SHARE = 0.8
OTHER_CAMERA_SHARE = 0.2  # of those; a camera with like optics may be taken for the rated device


class Colorimeter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.describe = nn.Sequential(nn.Linear(9, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
        self.context = nn.Sequential(nn.Linear(WIDTH + 6, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.score = nn.Linear(WIDTH, len(COLOR_SCORES))

    def forward(self, image: Tensor, mask: Tensor) -> Tensor:
        """The score maps, from a crop and its mask that are both SIDE across."""
        red, green, blue = torch.log(image.float().permute(0, 3, 1, 2) + 8).chunk(3, 1)
        color = torch.cat([5 * (green - 4.7), 10 * (red - green - 0.35), 22 * (blue - green)], 1)
        wholly_tongue = (4 * mask - 3).clamp(0, 1)
        inside, summed = (functional.avg_pool2d(plane, CELL) for plane in (wholly_tongue, color * wholly_tongue))
        steps, ones = torch.linspace(-1.5, 1.5, SIDE // CELL, device=image.device), torch.ones_like(inside)
        places = torch.cat([inside, steps.abs() * ones, steps[:, None] * ones], 1)
        colors, places = (planes.flatten(2).transpose(1, 2) for planes in (summed / (inside + 1e-4), places))
        weights = places[..., :1] / (places[..., :1].sum(1, keepdim=True) + 1e-4)

        def mean(values: Tensor) -> Tensor:
            return (values * weights).sum(1, keepdim=True)

        departures = colors - mean(colors)
        cells = self.describe(torch.cat([colors, 2 * departures, places], 2))
        summary = torch.cat([3 * mean(cells.relu()), mean(colors), mean(departures.abs())], 2)
        parts: Tensor = SCORE_GAIN * self.score((cells + self.context(summary)).relu()) * weights
        return parts.transpose(1, 2).reshape(-1, len(COLOR_SCORES), SIDE // CELL, SIDE // CELL)


class GradedColors(nn.Module):
    """The colorimeter with its cut-offs, which only training needs."""

    def __init__(self) -> None:
        super().__init__()
        self.network = Colorimeter()
        self.cutoffs = nn.Parameter(torch.tensor([[-2.5, 2.5]] * len(COLOR_SCORES)))

    def forward(self, image: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        return (self.network(image, mask).sum((2, 3))[..., None] - self.cutoffs,)


def color_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    return {"colors": functional.binary_cross_entropy_with_logits(outputs[0], batch["targets"], batch["known"])}


class RatedColors:
    """Small crops from the rated device: as taken, relit, or brought to true colour."""

    def __init__(self, crops: GradedCrops, to_true: Mapping) -> None:
        self.to_true = to_true
        self.samples = []
        for index in np.flatnonzero(np.equal(crops.sources, RATED_SET)).tolist():
            plain = crops.plain(index, 4 * SIDE)
            image, mask = (
                cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
                for picture in (plain["image"], plain["mask"][0])
            )
            self.samples.append((image, mask[None], plain["targets"][COLUMNS], plain["known"][COLUMNS]))

    def sample(self, rng: np.random.Generator) -> Sample:
        image, mask, targets, known = self.samples[rng.integers(len(self.samples))]
        if in_true_color := rng.random() < TRUE_COLOR_SHARE:
            image = as_chart_leaves(self.to_true.apply(image), rng)
        elif rng.random() < RELIT_SHARE:
            other = rng.random() < OTHER_CAMERA_SHARE
            image = Camera.random(rng).shoot(image) if other else relight(image, random_light(rng))
        known = np.concatenate([known * (not in_true_color), known * in_true_color])
        return {"image": image, "mask": mask, "targets": np.tile(targets, (2, 1)), "known": known}
