"""The network that looks at the whole frame."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tonguescope.learning.backbone import Pyramid, subpixel_head
from tonguescope.learning.loop import Batch, Schedule, area_loss
from tonguescope.models.layout import FRAME_AREAS, FRAME_POSE, FRAME_PRESENCE

ROUNDS = Schedule(steps=8500, batch=32, learning_rate=2e-3), Schedule(4000, 32, 1.1e-3, seed=1)
AREA_WEIGHTS = {"tongue": 2.0, "face": 0.5, "skin": 0.4, "eyes": 0.5, "lips": 0.4, "chart": 0.3}


class FrameNetwork(nn.Module):
    outputs = ("areas", "pose", "presence", "raised")

    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        self.pyramid = Pyramid((24, 32, 64, 128), pretrained)
        self.areas = subpixel_head(24, len(FRAME_AREAS))
        self.pose = nn.Conv2d(64, len(FRAME_POSE), 1)
        self.presence = nn.Linear(2 * (64 + 128), len(FRAME_PRESENCE))
        self.raised = nn.Conv2d(64, 1, 1)

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        fine, _, coarse, top = self.pyramid(image)
        summary = torch.cat(
            [pooled for level in (coarse, top) for pooled in (level.mean((2, 3)), level.amax((2, 3)))], 1
        )
        return self.areas(fine), self.pose(coarse), self.presence(summary), self.raised(coarse)


def frame_losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    areas, pose, presence, raised = outputs
    target = batch["areas"]
    by_area = area_loss(areas, target.clamp(min=0), (target[:, :, :1, :1] >= 0).float())
    tongue = functional.adaptive_avg_pool2d(target[:, :1], (pose.shape[2], pose.shape[3]))
    shown = tongue.sum((1, 2, 3)) > 0
    pooled = (torch.cat([pose, raised], 1) * tongue).sum((2, 3)) / (tongue.sum((2, 3)) + 1e-6)

    def verdict_loss(logits: Tensor, truth: Tensor) -> Tensor:
        entropy = functional.binary_cross_entropy_with_logits(logits, truth * 0.98 + 0.005, reduction="none")
        return 2 * (entropy * (shown & (truth >= 0))).mean()

    direction = functional.smooth_l1_loss(pooled[:, 1:3], batch["pose"][:, 1:], reduction="none", beta=0.1).sum(1)
    return {
        **{name: AREA_WEIGHTS[name] * loss for name, loss in zip(FRAME_AREAS, by_area, strict=True)},
        "presence": 1.5 * functional.binary_cross_entropy_with_logits(presence, batch["presence"]),
        "not_out": verdict_loss(pooled[:, 0], batch["pose"][:, 0]),
        "raised": verdict_loss(pooled[:, 3], batch["raised"]),
        "direction": (direction * shown).mean(),
    }
