"""The network that learns a user's outlines, grades and boxes."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from tonguescope.learning.backbone import conv_block
from tonguescope.learning.crop_network import EMBEDDING, WIDTHS, CropNetwork
from tonguescope.learning.export import load_exported
from tonguescope.learning.loop import Batch, area_loss
from tonguescope.models.layout import CROP_MAPS
from tonguescope.models.manifest import Manifest
from tonguescope.models.sessions import SHIPPED
from tonguescope.segmentation.tongue.crop import CROP_SIZE

DETECTOR_WIDTH = 32


class CustomNetwork(nn.Module):
    outputs = ("tongue", "grades", "centres", "extents")

    def __init__(self, manifest: Manifest, backbone: str | None, pretrained: bool = True) -> None:
        """Start from a timm backbone, or with none from the shipped crop network."""
        super().__init__()
        self.crop = CropNetwork(pretrained and backbone is not None, backbone)
        self.from_shipped, self.detects = backbone is None, bool(manifest.detectors)
        if self.from_shipped and pretrained:
            load_exported(
                self.crop, SHIPPED / "crop.onnx", torch.zeros((1, CROP_SIZE, CROP_SIZE, 3), dtype=torch.uint8)
            )
        # An output cannot be empty.
        scores, kinds = sum(len(head.values) for head in manifest.heads.values()) or 1, len(manifest.detectors) or 1
        self.by_look = nn.Sequential(nn.BatchNorm1d(2 * EMBEDDING), nn.Dropout(0.3), nn.Linear(2 * EMBEDDING, scores))
        self.by_color = nn.Sequential(nn.BatchNorm1d(3), nn.Linear(3, 16), nn.Tanh(), nn.Linear(16, scores))
        self.near = conv_block(WIDTHS[0] + WIDTHS[1] + 4 * len(CROP_MAPS), DETECTOR_WIDTH)
        # Widening steps let the middle of a long, thin mark see both of its ends, and keep its exact place.
        self.reaching = nn.ModuleList(conv_block(DETECTOR_WIDTH, DETECTOR_WIDTH, 3, step) for step in (1, 2, 4, 8, 1))
        self.wide = nn.Sequential(conv_block(WIDTHS[2], 96, 3), conv_block(96, 96, 3), nn.Conv2d(96, DETECTOR_WIDTH, 1))
        self.centres, self.extents = (
            nn.Conv2d(DETECTOR_WIDTH, kinds, 3, padding=1),
            nn.Conv2d(DETECTOR_WIDTH, 4 * kinds, 3, padding=1),
        )
        for layer, start in ((self.centres, -4.0), (self.extents, 0.0)):
            assert layer.bias is not None
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.constant_(layer.bias, start)

    def train(self, mode: bool = True) -> Self:
        """Switch mode, but keep the shipped network's normalisation fixed: it was folded into its weights."""
        super().train(mode)
        self.crop.train(mode and not self.from_shipped)
        return self

    def rate_multiplier(self, name: str) -> float:
        """The share of the learning rate for a named weight. Pretrained ones move more slowly."""
        return 0.08 if name.startswith("crop." if self.from_shipped else "crop.pyramid.encoder.") else 1.0

    def forward(self, image: Tensor, color: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        levels = self.crop.pyramid(image)
        maps, features, weight = self.crop.read(levels)
        # The peak tells of a small sign that the mean would drown.
        pooled = torch.cat([(features * weight).sum((2, 3)), (features * weight).amax((2, 3)) / weight.amax((2, 3))], 1)
        grades = self.by_look(pooled) + self.by_color(color)
        if not self.detects:
            return maps[:, :1], grades, grades[:, :1], grades[:, :1]
        fine, middle, coarse, _ = levels
        near = [fine, functional.interpolate(middle, scale_factor=2.0), functional.pixel_unshuffle(maps.sigmoid(), 2)]
        far = functional.interpolate(self.wide(coarse), scale_factor=4.0, mode="bilinear")
        merged = self.near(torch.cat(near, 1)) + far
        for layer in self.reaching:
            merged = merged + layer(merged)
        return maps[:, :1], grades, self.centres(merged), self.extents(merged)


def box_losses(centres: Tensor, extents: Tensor, batch: Batch) -> dict[str, Tensor]:
    """CenterNet's focal loss, and the boxes' regression loss. Each kind counts alike, however many of it there are."""
    target, weights = batch["centres"], batch["box_weights"]
    peak, probability = target >= 0.999, centres.sigmoid()
    focal = torch.where(
        peak,
        (1 - probability) ** 2 * functional.softplus(-centres),
        (1 - target) ** 4 * probability**2 * functional.softplus(centres),
    )
    counts = weights.sum((0, 2, 3)) + 2
    row, kind, y, x = weights.nonzero(as_tuple=True)
    shifts, log_sizes = torch.split(torch.unflatten(extents, 1, (-1, 4))[row, kind, :, y, x], 2, 1)
    low, high = torch.split(batch["boxes"][row, kind, :, y, x], 2, 1)
    sizes, wanted_sizes = log_sizes.clamp(-5, 5).exp(), (high - low).clamp(min=0.25)
    # Both as shares of the true size, which is what the overlap depends on, however thin the box.
    off_centre = (torch.stack([x, y], 1) + shifts * sizes.detach().sqrt() - (low + high) / 2) / wanted_sizes
    errors = (off_centre.abs() + 0.7 * (log_sizes - wanted_sizes.log()).abs()).sum(1)
    return {
        "centres": ((focal.sum((2, 3)) * batch["sought"]).sum(0) / counts).mean(),
        "boxes": 2 * (errors * weights[row, kind, y, x] / counts[kind]).sum() / len(counts),
    }


def custom_losses(manifest: Manifest, outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    tongue, scores, centres, extents = outputs
    losses = box_losses(centres, extents, batch) if manifest.detectors else {}
    if manifest.outline:
        known = (batch["tongue"][:, :, :1, :1] >= 0).float()
        losses["outline"] = 3 * area_loss(tongue, batch["tongue"].clamp(min=0), known)[0]
    for name, head in manifest.custom_heads.items():
        columns = slice(head.index, head.index + len(head.values))
        # Raters who disagree give a shared label, and an empty cell gives none.
        votes = batch["grades"][:, columns]
        entropy = functional.cross_entropy(scores[:, columns], votes, label_smoothing=0.05, reduction="none")
        losses[f"{name} grade"] = (entropy * votes.sum(1)).sum() / votes.sum().clamp(min=4)
    return losses
