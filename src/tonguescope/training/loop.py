"""A seeded, resumable training loop for any of the networks."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tonguescope.arrays import Floats
from tonguescope.stored import replacing

Batch = dict[str, Tensor]
Sampler = Callable[[np.random.Generator], dict[str, Floats]]
Losses = Callable[[tuple[Tensor, ...], Batch], dict[str, Tensor]]

CHECKPOINT_STEPS = 100
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    learning_rate: float
    seed: int = 0

    def rate_at(self, step: int) -> float:
        warm_up = min(1, (step + 1) / min(100, self.steps))
        return self.learning_rate * warm_up * (0.01 + 0.99 * math.cos(math.pi / 2 * step / self.steps) ** 2)


def area_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """Cross-entropy plus Dice for each channel, so that small areas count. `weight` is 0 where unknown."""
    weight = weight.expand_as(target)
    entropy = (functional.binary_cross_entropy_with_logits(logits, target, reduction="none") * weight).mean((0, 2, 3))
    found, wanted = logits.sigmoid() * weight, target * weight
    overlap, total = (found * target).sum((2, 3)), (found * logits.sigmoid() + wanted * target).sum((2, 3))
    present = wanted.sum((2, 3)) > 0
    dice = ((1 - (2 * overlap + 1) / (total + 1)) * present).sum(0) / (present.sum(0) + 1)
    return 3 * entropy + dice


def train(network: nn.Module, sample: Sampler, losses: Losses, schedule: Schedule, checkpoint: Path) -> None:
    """Each step has its own seed, so a resumed run ends exactly as an unbroken one does."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    weights = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [
        {"params": [w for w in weights if w.ndim > 1], "weight_decay": 0.05},
        {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    start = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        start = saved["step"]
    # Without hardware for it, bfloat16 is slower than float32.
    half = device.type == "cuda" or bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    recent: dict[str, list[float]] = defaultdict(list)
    clock = time.perf_counter()
    for step in range(start, schedule.steps):
        rng = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(int(rng.integers(2**31)))
        samples = [sample(rng) for _ in range(schedule.batch)]
        batch = {name: torch.from_numpy(np.stack([s[name] for s in samples])).to(device) for name in samples[0]}
        with torch.autocast(device.type, torch.bfloat16, half):
            outputs = network(batch["image"])
        parts = losses(tuple(output.float() for output in outputs), batch)
        optimizer.zero_grad()
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(weights, 5.0, foreach=True)
        for group in optimizer.param_groups:
            group["lr"] = schedule.rate_at(step)
        optimizer.step()
        for name, value in parts.items():
            recent[name].append(value.item())
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == schedule.steps:
            with replacing(checkpoint) as unfinished:
                torch.save(
                    {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}, unfinished
                )
            means = " ".join(f"{name} {np.mean(values):.3f}" for name, values in recent.items())
            log.info(
                "%s %d/%d, %.0f s: %s",
                checkpoint.stem,
                step + 1,
                schedule.steps,
                time.perf_counter() - clock,
                means,
            )
            recent.clear()
    network.cpu().eval()
