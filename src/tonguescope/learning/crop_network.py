"""The network that outlines, marks and grades the tongue's crop."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tonguescope.learning.backbone import Pyramid, conv_block, subpixel_head
from tonguescope.models.layout import CROP_MAPS, SCORES

WIDTHS = (32, 48, 96, 160)
EMBEDDING = 192


class CropNetwork(nn.Module):
    """Each score is a sum over places on the tongue, so `score_maps` shows exactly what drove it."""

    outputs = ("maps", "score_maps", "embedding")

    def __init__(self, pretrained: bool = True, backbone: str | None = None) -> None:
        super().__init__()
        self.pyramid = Pyramid(WIDTHS, pretrained, backbone)
        self.maps = subpixel_head(WIDTHS[0], len(CROP_MAPS))
        self.describe = conv_block(sum(WIDTHS), EMBEDDING)
        self.dropout = nn.Dropout2d(0.15)
        self.score = nn.Conv2d(EMBEDDING, len(SCORES), 1)

    def read(self, decoded: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """The maps, the features of each place, and each place's weight."""
        fine, middle, coarse, top = decoded
        maps = self.maps(fine)
        levels = [
            functional.avg_pool2d(fine, 4),
            functional.avg_pool2d(middle, 2),
            coarse,
            functional.interpolate(top, scale_factor=2.0),
        ]
        features = self.describe(torch.cat(levels, 1))
        # The root lifts the weight of the edge, where tooth marks lie.
        weight = functional.avg_pool2d(maps[:, :1].detach().float().sigmoid(), 8).sqrt()
        return maps, features, weight / weight.sum((2, 3), keepdim=True)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.scored(*self.read(self.pyramid(image)))

    def scored(self, maps: Tensor, features: Tensor, weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return maps, 3 * self.score(self.dropout(features)) * weight, (features * weight).sum((2, 3))
