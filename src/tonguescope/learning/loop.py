"""A seeded, resumable training loop for any of the networks."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tonguescope.imaging.arrays import Floats
from tonguescope.stored import replacing

Batch = dict[str, Tensor]
Sample = dict[str, Floats]
Sampler = Callable[[np.random.Generator], Sample]
Losses = Callable[[tuple[Tensor, ...], Batch], dict[str, Tensor]]
History = list[tuple[int, dict[str, float], dict[str, float]]]  # the step, the training losses and the held-out ones

INPUTS = ("image", "color", "mask")  # the parts of a sample that a network is given
CHECKPOINT_STEPS = 100
WEIGHT_DECAY = 0.05
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    learning_rate: float
    seed: int = 0
    pace: Callable[[str], float] = lambda _: 1.0  # the share of the rate at which each named weight learns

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


def optimizer_for(network: nn.Module, schedule: Schedule) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[Tensor]] = defaultdict(list)
    for name, weights in network.named_parameters():
        if weights.requires_grad:
            groups[schedule.pace(name), WEIGHT_DECAY * (weights.ndim > 1)].append(weights)
    return torch.optim.AdamW(
        [{"params": weights, "pace": pace, "weight_decay": decay} for (pace, decay), weights in groups.items()],
        fused=True,
    )


def fastest_precision(device: str) -> torch.autocast:
    """Without hardware for it, bfloat16 is many times slower than float32."""
    return torch.autocast(device, torch.bfloat16, device == "cuda" or torch.ops.mkldnn._is_mkldnn_bf16_supported())


def losses_on(network: nn.Module, samples: Sequence[Sample], losses: Losses, device: torch.device) -> dict[str, Tensor]:
    batch = {name: torch.from_numpy(np.stack([s[name] for s in samples])).to(device) for name in samples[0]}
    with fastest_precision(device.type):
        outputs = network(*(batch[name] for name in INPUTS if name in batch))
    return losses(tuple(output.float() for output in outputs), batch)


def means_of(parts: Sequence[dict[str, Tensor]]) -> dict[str, float]:
    return {name: float(np.mean([part[name].item() for part in parts])) for name in (parts[0] if parts else ())}


def train(
    network: nn.Module,
    sample: Sampler,
    losses: Losses,
    schedule: Schedule,
    checkpoint: Path,
    held_out: Sequence[Sample] = (),
) -> History:
    """Each step has its own seed, so a resumed run ends exactly as an unbroken one does."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimizer = optimizer_for(network, schedule)
    history: History = []
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        history = saved["history"]
    recent = []
    clock, between = time.perf_counter(), min(CHECKPOINT_STEPS, math.ceil(schedule.steps / 10))
    for step in range(history[-1][0] + 1 if history else 1, schedule.steps + 1):
        rng = np.random.default_rng([schedule.seed, step - 1])
        torch.manual_seed(int(rng.integers(2**31)))
        parts = losses_on(network, [sample(rng) for _ in range(schedule.batch)], losses, device)
        optimizer.zero_grad()
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
        for group in optimizer.param_groups:
            group["lr"] = schedule.rate_at(step - 1) * group["pace"]
        optimizer.step()
        recent.append({name: value.detach() for name, value in parts.items()})
        if step % between == 0 or step == schedule.steps:
            with torch.no_grad():
                batches = [
                    held_out[start : start + schedule.batch] for start in range(0, len(held_out), schedule.batch)
                ]
                watched = means_of([losses_on(network.eval(), batch, losses, device) for batch in batches])
            network.train()
            history.append((step, means_of(recent), watched))
            recent.clear()
            with replacing(checkpoint) as unfinished, unfinished.open("wb") as file:
                torch.save(
                    {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "history": history}, file
                )
            means = ", ".join(f"{name} {value:.3f}" for name, value in history[-1][1].items())
            log.info("Step %d of %d, %.0f s: %s", step, schedule.steps, time.perf_counter() - clock, means)
    network.cpu().eval()
    return history
