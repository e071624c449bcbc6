"""Rebuilding the shipped networks and their card from a folder of sets."""

import logging
import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from recipes import crops, distillation, face_network, frame_network, scenes, teacher
from recipes.data import Example, read_examples
from recipes.heads import calibrate
from tonguescope.datasets.text import UTF8
from tonguescope.errors import TonguescopeError
from tonguescope.learning import crop_network
from tonguescope.learning.curves import plot_losses
from tonguescope.learning.export import export
from tonguescope.learning.loop import Losses, Sampler, Schedule, train
from tonguescope.models.layout import FACE_SIZE, FRAME_SIZE
from tonguescope.models.sessions import SHIPPED, Networks
from tonguescope.models.version1 import CARD_FILE
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.stored import write_whole

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    examples: list[Example]
    out: Path
    seed: int
    effort: float

    @property
    def work(self) -> Path:
        return self.out / "checkpoints"

    def is_new(self, name: str) -> bool:
        """A resumed network needs no download."""
        return not (self.work / f"{name}.pt").exists()

    def phantoms(self, usual: int) -> int:
        """A short run could not use them all."""
        return max(1, math.ceil(usual * min(10 * self.effort, 1)))

    def train(self, name: str, network: nn.Module, sample: Sampler, losses: Losses, schedule: Schedule) -> None:
        log.info("Training %s", name)
        steps = max(1, round(schedule.steps * self.effort))
        schedule = replace(schedule, seed=2 * self.seed + schedule.seed, steps=steps)
        plot_losses(train(network, sample, losses, schedule, self.work / f"{name}.pt"), self.out / f"{name}-loss.png")

    def export(self, name: str, network: nn.Module, outputs: tuple[str, ...], side: int, count: int = 1) -> None:
        export(network, {"image": np.zeros((count, side, side, 3), np.uint8)}, outputs, self.out / f"{name}.onnx")


def build_frame(run: Run) -> None:
    made = scenes.Scenes(run.examples, run.phantoms(scenes.PHANTOM_COUNT))
    network = frame_network.FrameNetwork(run.is_new("frame-1"))
    for number, schedule in enumerate(frame_network.ROUNDS, 1):
        run.train(f"frame-{number}", network, made.sample, frame_network.frame_losses, schedule)
    run.export("frame", network, network.outputs, FRAME_SIZE)


def build_crop(run: Run) -> None:
    made = crops.Crops(run.examples, run.work / "crops", run.phantoms(crops.PHANTOM_COUNT))
    network, larger = crop_network.CropNetwork(run.is_new("crop-1")), teacher.Teacher(run.is_new("teacher"))
    student = distillation.Student(network)
    run.train("crop-1", network, made.sample, crop_network.crop_losses, crop_network.SCHEDULE)
    run.train("teacher", larger, partial(teacher.rated_sample, made), teacher.teacher_losses, teacher.SCHEDULE)
    if not (lessons := run.work / "lessons.npz").exists():
        distillation.write_lessons(larger, made, lessons)
    taught = distillation.Lessons(made, lessons)
    run.train("crop-2", student, taught.sample, distillation.student_losses, distillation.SCHEDULE)
    run.export("crop", network, network.outputs, CROP_SIZE)


def build_face(run: Run) -> None:
    made, network = face_network.FaceCrops(run.examples), face_network.FaceNetwork(run.is_new("face"))
    run.train("face", network, made.sample, face_network.face_losses, face_network.SCHEDULE)
    run.export("face", network, network.outputs, FACE_SIZE, 3)


BUILDERS = {"frame": build_frame, "crop": build_crop, "face": build_face}


def train_models(
    data: Path, out: Path, only: list[str], seed: int = 0, effort: float = 1.0, encoding: str = UTF8
) -> None:
    """Networks that are not in `only` are kept if `out` has them, and are otherwise the shipped ones."""
    if unknown := set(only) - BUILDERS.keys():
        raise TonguescopeError(f"There is no network called {min(unknown)}; choose from {', '.join(BUILDERS)}.")
    run = Run(read_examples(data, "fit", encoding=encoding), out, seed, effort)
    run.work.mkdir(parents=True, exist_ok=True)
    for name in only or BUILDERS:
        log.info("Preparing the %s network's photos", name)
        torch.manual_seed(seed)
        BUILDERS[name](run)
    for file in SHIPPED.iterdir():
        if not (out / file.name).exists():
            write_whole(out / file.name, file.read_bytes())
    if "crop" in (only or BUILDERS):
        log.info("Calibrating")
        calibrate(Networks(out), read_examples(data, "validation", encoding=encoding)).save(out / CARD_FILE)
