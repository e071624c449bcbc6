"""Everything that makes a model folder, in order."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from tonguescope.errors import TonguescopeError
from tonguescope.formats.tables import UTF8
from tonguescope.networks.card import CARD_FILE
from tonguescope.networks.layout import FACE_SIZE, FRAME_SIZE
from tonguescope.networks.sessions import SHIPPED, Networks
from tonguescope.stored import write_whole
from tonguescope.tongue.crop import CROP_SIZE
from tonguescope.training import crop_network, face_network, frame_network
from tonguescope.training.crops import Crops
from tonguescope.training.curves import plot_losses
from tonguescope.training.data import Example, Part, read_examples
from tonguescope.training.export import export
from tonguescope.training.heads import calibrate
from tonguescope.training.loop import Losses, Sampler, Schedule, train
from tonguescope.training.scenes import Scenes

PARTS: tuple[Part, Part] = ("fit", "validation")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    network: type[frame_network.FrameNetwork | crop_network.CropNetwork | face_network.FaceNetwork]
    sampler: Callable[[list[Example], Path], Sampler]
    losses: Losses
    schedule: Schedule
    shape: tuple[int, ...]


RECIPES = {
    "frame": Recipe(
        frame_network.FrameNetwork,
        lambda examples, _: Scenes(examples).sample,
        frame_network.frame_losses,
        frame_network.SCHEDULE,
        (1, FRAME_SIZE, FRAME_SIZE, 3),
    ),
    "crop": Recipe(
        crop_network.CropNetwork,
        lambda examples, work: Crops(examples, work / "crops").sample,
        crop_network.crop_losses,
        crop_network.SCHEDULE,
        (1, CROP_SIZE, CROP_SIZE, 3),
    ),
    "face": Recipe(
        face_network.FaceNetwork,
        lambda examples, _: face_network.FaceCrops(examples).sample,
        face_network.face_losses,
        face_network.SCHEDULE,
        (3, FACE_SIZE, FACE_SIZE, 3),
    ),
}


def train_models(
    data: Path, out: Path, only: list[str], seed: int = 0, effort: float = 1.0, encoding: str = UTF8
) -> None:
    """Networks that are not in `only` are kept if `out` has them, and are otherwise the shipped ones."""
    if unknown := set(only) - RECIPES.keys():
        raise TonguescopeError(f"There is no network called {min(unknown)}; choose from {', '.join(RECIPES)}.")
    examples, held_out = (read_examples(data, part, encoding=encoding) for part in PARTS)
    work = out / "checkpoints"
    work.mkdir(parents=True, exist_ok=True)
    for name, recipe in RECIPES.items():
        file = out / f"{name}.onnx"
        if name in (only or RECIPES):
            checkpoint = work / f"{name}.pt"
            schedule = replace(recipe.schedule, seed=seed, steps=max(1, round(recipe.schedule.steps * effort)))
            log.info("Preparing the %s network's photos", name)
            sample = recipe.sampler(examples, work)
            torch.manual_seed(seed)
            network = recipe.network(pretrained=not checkpoint.exists())
            plot_losses(train(network, sample, recipe.losses, schedule, checkpoint), out / f"{name}-loss.png")
            export(network, {"image": np.zeros(recipe.shape, np.uint8)}, network.outputs, file)
        elif not file.exists():
            write_whole(file, (SHIPPED / file.name).read_bytes())
    if not (out / CARD_FILE).exists():
        write_whole(out / CARD_FILE, (SHIPPED / CARD_FILE).read_bytes())
    if "crop" in (only or RECIPES):
        log.info("Calibrating")
        calibrate(Networks(out), held_out).save(out / CARD_FILE)
