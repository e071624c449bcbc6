"""One rebuild: its photos, its folders and its effort."""

import logging
import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from torch import nn

from recipes.data import Example
from tonguescope.learning.curves import plot_losses
from tonguescope.learning.export import export
from tonguescope.learning.loop import Losses, Sampler, Schedule, train

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    examples: list[Example]
    out: Path
    work: Path  # crops and checkpoints, which show patients and so stay out of the model folder
    seed: int
    effort: float

    def is_new(self, name: str) -> bool:
        """Whether a network starts afresh. A resumed one needs no download."""
        return not (self.work / f"{name}.pt").exists()

    def phantoms(self, usual: int) -> int:
        """How many phantoms to draw. A short run could not use them all."""
        return max(1, math.ceil(usual * min(10 * self.effort, 1)))

    def train(self, name: str, network: nn.Module, sample: Sampler, losses: Losses, schedule: Schedule) -> None:
        log.info("Training %s", name)
        steps = max(1, round(schedule.steps * self.effort))
        schedule = replace(schedule, seed=2 * self.seed + schedule.seed, steps=steps)
        plot_losses(train(network, sample, losses, schedule, self.work / f"{name}.pt"), self.out / f"{name}-loss.png")

    def export(self, name: str, network: nn.Module, outputs: tuple[str, ...], side: int, count: int = 1) -> None:
        export(network, {"image": np.zeros((count, side, side, 3), np.uint8)}, outputs, self.out / f"{name}.onnx")
