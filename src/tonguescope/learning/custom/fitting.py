"""Training and exporting the network."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tonguescope.datasets.samples import Sample
from tonguescope.errors import TonguescopeError
from tonguescope.language import Text
from tonguescope.learning.crops import Crop
from tonguescope.learning.curves import plot_losses
from tonguescope.learning.custom.network import CustomNetwork, custom_losses
from tonguescope.learning.custom.targets import CropSampler, cut_out, tensors_of
from tonguescope.learning.export import export
from tonguescope.learning.loop import Schedule, train
from tonguescope.models.heads import CUSTOM_NETWORK
from tonguescope.models.manifest import Manifest
from tonguescope.models.sessions import Networks

BATCH, LEARNING_RATE = 16, 3e-3
EPOCHS, FEWEST_STEPS, MOST_STEPS = 25, 400, 4000
FEWEST_STEPS_FOR_BOXES = 1400
MOST_WATCHED = 96  # validation photos behind the loss curve
NO_TONGUE = Text("No tongue was found in any of the photos.", "所有照片中都没有找到舌头。")
log = logging.getLogger(__name__)


def cut_all(samples: list[Sample], manifest: Manifest) -> dict[Sample, Crop]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        cut = pool.map(partial(cut_out, manifest=manifest, networks=Networks(threads=1)), samples)
        crops = {sample: crop for sample, crop in zip(samples, cut, strict=True) if crop}
    if len(crops) < len(samples):
        log.info("Left out %d of %d photos, in which no tongue was found.", len(samples) - len(crops), len(samples))
    return crops


def label_key(sample: Sample) -> object:
    """Everything of a sample that training reads. Paths stay out of it, as a ZIP is unpacked anew each time."""
    votes = {finding: sorted(sample.shares(finding).items()) for finding in sample.votes}
    shapes = sample.annotation and sample.annotation.shapes
    return (
        sample.sha256,
        votes,
        shapes,
        sample.kinds,
        sample.profile,
        sample.mask_file and sample.mask_file.read_bytes(),
    )


def fit_network(
    fit: list[Sample],
    validation: list[Sample],
    manifest: Manifest,
    backbone: str | None,
    effort: float,
    seed: int,
    folder: Path,
    checkpoints: Path,
) -> Path:
    """Write the network and its loss curves in `folder`. Give its checkpoint, which holds no pixels, to delete."""
    fewest = FEWEST_STEPS_FOR_BOXES if manifest.detectors else FEWEST_STEPS
    steps = max(1, round(effort * np.clip(EPOCHS * len(fit) / BATCH, fewest, MOST_STEPS)))
    # Named for all that shapes it, so that a run resumes only from its own.
    inputs = [Networks().versions, manifest, backbone, steps, seed, *map(label_key, fit)]
    checkpoint = checkpoints / f".{hashlib.sha256(ascii(inputs).encode()).hexdigest()[:16]}.pt"
    torch.manual_seed(seed)
    network = CustomNetwork(manifest, backbone, pretrained=not checkpoint.exists())
    if not (crops := cut_all(fit, manifest)):
        raise TonguescopeError(NO_TONGUE, "no_tongue")
    sampler = CropSampler(crops, manifest)
    watched = [tensors_of(crop, manifest, np.eye(3)) for crop in cut_all(validation[:MOST_WATCHED], manifest).values()]
    schedule = Schedule(steps, BATCH, LEARNING_RATE, seed, network.rate_multiplier)
    history = train(network, sampler, partial(custom_losses, manifest), schedule, checkpoint, watched)
    plot_losses(history, folder / "loss.png")
    example = tensors_of(sampler.crops[0], manifest, np.eye(3))
    shaped = {name: example[name][None] for name in ("image", "color")}
    export(network, shaped, network.outputs, folder / f"{CUSTOM_NETWORK}.onnx")
    return checkpoint
