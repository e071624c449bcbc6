"""The networks that place a tongue on every scale: a teacher, and the student that is shipped."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.grades.colorimeter import SIDE, Colorimeter
from recipes.grades.labels import CUTOFFS, PANEL
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.backbone import BACKBONE, as_input
from tonguescope.learning.loop import Batch
from tonguescope.models.layout import EXPECTED_AMOUNTS, SCALES

TEACHER = "convnext_tiny.fb_in22k"
STRIDE, WIDTH = 16, 192
STUDENT_CHANNELS = 96 + 160
SKIN_GAINS = 0.7, 2.4  # the least and the most, in sRGB
SRGB_OFFSET = 14  # levels; with these added, sRGB is a power of linear light
MELANIN = (1.0, 1.15, 1.3)  # it takes more blue than red
SCORE_COUNT, SCORE_GAIN = len(SCALES) + len(EXPECTED_AMOUNTS), 3.0
USUAL_AMOUNTS = (2.5, 0.6, 1.0)


def with_even_skin(image: Tensor, mask: Tensor) -> Tensor:
    """Bring the surround to the tongue's brightness. Otherwise a tongue beside dark skin is learned to be pale.

    `image` is n × height × width × 3, in sRGB, and `mask` is the tongue at half of that size.
    """
    image = image.float().permute(0, 3, 1, 2)
    red = functional.avg_pool2d(image[:, :1], 2)
    areas = mask, (1 - mask) * (red - 8).clamp(0, 1)
    tongue, skin = ((red * area).sum((2, 3), keepdim=True) / (area.sum((2, 3), keepdim=True) + 1) for area in areas)
    gain = ((tongue + SRGB_OFFSET) / (skin + SRGB_OFFSET)).clamp(*SKIN_GAINS) ** image.new_tensor(MELANIN)[
        :, None, None
    ]
    surround = functional.interpolate(areas[1], scale_factor=2.0)
    return (image + (image + SRGB_OFFSET) * surround * (gain - 1)).clamp(0, 255).permute(0, 2, 3, 1)


def color_features(image: Tensor, mask: Tensor) -> Tensor:
    """For each cell: its colour, the tongue's, the skin's and their differences, with its place on the tongue.

    Pretrained features are made to ignore colour, and half of the findings turn on it.
    """
    rgb = image.float().permute(0, 3, 1, 2)
    rgb = functional.avg_pool2d(rgb, 2)
    shown = (rgb[:, :1] - 8).clamp(0, 1)
    red, green, blue = torch.log(rgb + 8).chunk(3, 1)
    color = torch.cat([2 * (green - 4.8), 6 * (red - green - 0.3), 12 * (blue - green)], 1)
    tongue, skin = (
        (color * area).sum((2, 3), keepdim=True) / (area.sum((2, 3), keepdim=True) + 50)
        for area in (mask * shown, (1 - mask) * shown)
    )
    inside, lit, cells = (functional.avg_pool2d(plane, STRIDE // 2) for plane in (mask, shown, color * shown))
    cells = cells / (lit + 0.01)
    ones = torch.ones_like(inside)
    steps = torch.linspace(-1.5, 1.5, int(inside.shape[2]), device=image.device)
    extents = [4 * (mask.amax(axis, keepdim=True).mean((2, 3), keepdim=True) - 0.75) for axis in (2, 3)]
    whole = torch.cat([tongue, skin, tongue - skin, *extents], 1)
    return torch.cat(
        [cells, 2 * (cells - tongue) * lit, whole * ones, inside, steps.abs() * ones, steps[:, None] * ones], 1
    )


class ScoreHead(nn.Module):
    """Each score is a weighted sum over the cells near the tongue, so its map shows exactly what drove it."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(channels)
        self.texture = nn.Linear(channels, WIDTH)
        self.color = nn.Sequential(nn.Linear(20, 96), nn.ReLU(), nn.Linear(96, WIDTH))
        self.context = nn.Linear(WIDTH, WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.score, self.attend = nn.Linear(WIDTH, SCORE_COUNT), nn.Linear(WIDTH, SCORE_COUNT)
        for layer in (self.score, self.attend, self.context):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
        self.score.bias.data[len(SCALES) :] = torch.tensor(USUAL_AMOUNTS) / SCORE_GAIN

    def forward(self, features: Tensor, image: Tensor, mask: Tensor) -> Tensor:
        """The score maps, n × scores × rows × columns."""
        colors = color_features(image, mask).flatten(2).transpose(1, 2)
        cells = self.texture(self.norm(features.flatten(2).transpose(1, 2))) + self.color(colors)
        # The root lifts the weight of the edge, where tooth marks lie.
        near = functional.avg_pool2d(mask, STRIDE // 2).flatten(2).transpose(1, 2).sqrt() + 0.01
        summary = (cells.relu() * near).sum(1, keepdim=True) / near.sum(1, keepdim=True)
        cells = self.dropout((cells + self.context(summary)).relu())
        parts: Tensor = SCORE_GAIN * self.score(cells) * (self.attend(cells) + near.log()).softmax(1)
        return parts.transpose(1, 2).reshape(-1, SCORE_COUNT, int(features.shape[2]), int(features.shape[3]))


def with_deeper(features: Tensor, deeper: Tensor) -> Tensor:
    return torch.cat([features, functional.interpolate(deeper, scale_factor=2.0)], 1)


class Teacher(nn.Module):
    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        whole: Any = timm.create_model(TEACHER, pretrained=pretrained, drop_path_rate=0.1)
        first, second, self.upper, self.top = whole.stages
        # The first stages' filters are generic, and their gradients are the dearest to compute.
        self.lower = nn.Sequential(whole.stem, first, second).requires_grad_(False)
        self.head = ScoreHead(384 + 768)

    def features(self, image: Tensor) -> Tensor:
        upper = self.upper(self.lower(as_input(image)))
        levels = (functional.layer_norm(x.movedim(1, 3), x.shape[1:2]).movedim(3, 1) for x in (upper, self.top(upper)))
        return with_deeper(*levels)

    def forward(self, image: Tensor, mask: Tensor) -> Tensor:
        maps: Tensor = self.head(self.features(image), image, mask)
        return maps


class MobileStudent(nn.Module):
    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        self.encoder = timm.create_model(
            BACKBONE, pretrained=pretrained, features_only=True, out_indices=(3, 4), drop_path_rate=0.05
        )
        for name in ("conv_stem", "bn1"):
            self.encoder.get_submodule(name).requires_grad_(False)
        self.narrow = nn.Sequential(nn.Conv2d(960, 160, 1), nn.BatchNorm2d(160))
        self.level = nn.BatchNorm2d(96)
        self.head = ScoreHead(STUDENT_CHANNELS)

    def features(self, image: Tensor) -> Tensor:
        features, deepest = self.encoder(as_input(image))
        return with_deeper(self.level(features), self.narrow(deepest))

    def forward(self, image: Tensor, mask: Tensor) -> Tensor:
        image = with_even_skin(image, mask)
        maps: Tensor = self.head(self.features(image), image, mask)
        return maps


class Shipped(nn.Module):
    """A student and the colorimeter as they are exported: they take the crop network's crop and mask."""

    outputs = ("score_maps",)

    def __init__(self, student: nn.Module, colorimeter: Colorimeter, size: int) -> None:
        super().__init__()
        self.student, self.colorimeter, self.size = student, colorimeter, size

    def forward(self, image: Tensor, mask: Tensor) -> Tensor:
        image = functional.interpolate(image.float().permute(0, 3, 1, 2), self.size, mode="bilinear")
        mask = functional.interpolate(mask, self.size // 2, mode="bilinear")
        small, inside = (functional.avg_pool2d(planes, int(planes.shape[2]) // SIDE) for planes in (image, mask))
        return torch.cat(
            [self.student(image.permute(0, 2, 3, 1), mask), self.colorimeter(small.permute(0, 2, 3, 1), inside)], 1
        )


class Graded(nn.Module):
    """A network with every source's cut-offs, which only training needs."""

    def __init__(self, network: nn.Module, prevalence: Floats) -> None:
        """`prevalence` is the share of grades above each cut-off."""
        super().__init__()
        self.network = network
        self.cutoffs = nn.Parameter(-1.5 * torch.tensor(prevalence).float().clamp(0.005, 0.995).logit())
        self.log_slopes = nn.Parameter(torch.zeros(len(SCALES)))  # of the sources other than the panel
        self.scale_of = [SCALES.index(rubric.scale) for rubric, _ in CUTOFFS]
        self.is_sloped = torch.tensor([rubric.source != PANEL for rubric, _ in CUTOFFS])

    @property
    def slopes(self) -> Tensor:
        return (self.log_slopes[self.scale_of] * self.is_sloped.to(self.log_slopes.device)).exp()

    def logits(self, score_maps: Tensor) -> Tensor:
        """The log odds of lying above each cut-off, and then the amounts."""
        scores = score_maps.sum((2, 3))
        return torch.cat([scores[:, self.scale_of] * self.slopes - self.cutoffs, scores[:, len(SCALES) :]], 1)

    def forward(self, image: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        return (self.logits(self.network(image, mask)),)


def grade_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    weights = batch["known"] * batch["known"].new_tensor([rubric.weight for rubric, _ in CUTOFFS])
    logits, expected, amounts = outputs[0][:, : len(CUTOFFS)], outputs[0][:, len(CUTOFFS) :], batch["amounts"]
    entropy = functional.binary_cross_entropy_with_logits(logits, batch["targets"], weights, reduction="sum")
    error = functional.smooth_l1_loss(expected, amounts.nan_to_num(), reduction="none", beta=0.3)
    return {"grades": entropy / len(logits), "amounts": (error * amounts.isfinite()).sum() / len(logits)}
