"""Rebuilding the shipped networks and their manifest from a folder of sets."""

import logging
import shutil
from functools import partial
from pathlib import Path

import torch

from recipes import crop_losses, crops, distillation, face_network, frame_network, scenes, teacher
from recipes.cache import cache_folder
from recipes.data import read_examples
from recipes.grades.build import build_grade
from recipes.grades.calibration import fit_manifest, read_trained
from recipes.grades.observing import observe
from recipes.run import Run
from tonguescope.datasets.text import UTF8
from tonguescope.errors import TonguescopeError
from tonguescope.learning.crop_network import CropNetwork
from tonguescope.models.layout import FACE_SIZE, FRAME_SIZE
from tonguescope.models.manifest import MANIFEST_FILE, Manifest
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.tongue.crop import CROP_SIZE

log = logging.getLogger(__name__)


def build_frame(run: Run) -> None:
    made = scenes.Scenes(run.examples, run.phantoms(scenes.PHANTOM_COUNT))
    network = frame_network.FrameNetwork(run.is_new("frame-1"))
    for number, schedule in enumerate(frame_network.ROUNDS, 1):
        run.train(f"frame-{number}", network, made.sample, frame_network.frame_losses, schedule)
    run.export("frame", network, network.outputs, FRAME_SIZE)


def build_crop(run: Run) -> None:
    made = crops.Crops(run.examples, run.work / "crops", run.phantoms(crops.PHANTOM_COUNT))
    network, larger = CropNetwork(run.is_new("crop-1")), teacher.Teacher(run.is_new("teacher"))
    student = distillation.Student(network)
    run.train("crop-1", network, made.sample, crop_losses.crop_losses, crop_losses.SCHEDULE)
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


BUILDERS = {"frame": build_frame, "crop": build_crop, "grade": build_grade, "face": build_face}


def train_models(
    data: Path, out: Path, only: list[str], seed: int = 0, effort: float = 1.0, encoding: str = UTF8
) -> None:
    """Rebuild the networks in `only`, or all. The folder uses the shipped file for any that it lacks."""
    if unknown := set(only) - BUILDERS.keys():
        raise TonguescopeError(f"There is no network called {min(unknown)}; choose from {', '.join(BUILDERS)}.")
    examples = read_examples(data, "fit", encoding=encoding)
    run = Run(examples, out, cache_folder(examples, seed, effort), seed, effort)
    out.mkdir(parents=True, exist_ok=True)
    for name in only or BUILDERS:
        log.info("Preparing the %s network's photos", name)
        torch.manual_seed(seed)
        BUILDERS[name](run)
    if not (out / MANIFEST_FILE).exists():
        Manifest().save(out / MANIFEST_FILE)
    # The heads read both networks' scores.
    if {"crop", "grade"} & set(only or BUILDERS):
        log.info("Calibrating")
        networks = Networks(out)
        observations = observe(networks, read_examples(data, "fit", "validation", encoding=encoding))
        fit_manifest(observations, read_trained(networks.file("grade.onnx"))).save(out / MANIFEST_FILE)
    shutil.rmtree(run.work)
