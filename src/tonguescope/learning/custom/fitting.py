"""Training and exporting the network."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tonguescope.datasets.cases import Case
from tonguescope.errors import TonguescopeError
from tonguescope.learning.curves import plot_losses
from tonguescope.learning.custom.network import OwnNetwork, own_losses
from tonguescope.learning.custom.samples import Crop, Samples, cut_out
from tonguescope.learning.export import export
from tonguescope.learning.loop import Schedule, train
from tonguescope.models.heads import CUSTOM_NETWORK
from tonguescope.models.manifest import Manifest
from tonguescope.models.sessions import Networks

BATCH, LEARNING_RATE = 16, 3e-3
EPOCHS, FEWEST_STEPS, MOST_STEPS = 25, 400, 4000
FEWEST_STEPS_FOR_BOXES = 1400
MOST_WATCHED = 96  # validation photos behind the loss curve
log = logging.getLogger(__name__)


def cut_all(cases: list[Case]) -> list[Crop]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        crops = list(filter(None, pool.map(partial(cut_out, networks=Networks(threads=1)), cases)))
    if len(crops) < len(cases):
        log.info("Left out %d of %d photos, in which no tongue was found.", len(cases) - len(crops), len(cases))
    return crops


def fit_network(
    fit: list[Case],
    validation: list[Case],
    card: Manifest,
    backbone: str | None,
    effort: float,
    seed: int,
    folder: Path,
    checkpoints: Path,
) -> Path:
    """Writes the network and its loss curves in `folder`. Gives the checkpoint, which is then no longer needed."""
    fewest = FEWEST_STEPS_FOR_BOXES if card.detectors else FEWEST_STEPS
    steps = max(1, round(effort * np.clip(EPOCHS * len(fit) / BATCH, fewest, MOST_STEPS)))
    # Named for all that shapes it, so that a run resumes only from its own.
    labelled = [
        (case.sha256, case.votes, case.annotation, case.profile, case.mask and case.mask.read_bytes()) for case in fit
    ]
    checkpoint = (
        checkpoints / f".{hashlib.sha256(ascii((labelled, card, backbone, steps, seed)).encode()).hexdigest()[:16]}.pt"
    )
    torch.manual_seed(seed)
    network = OwnNetwork(card, backbone, pretrained=not checkpoint.exists())
    crops = cut_all(fit)
    if not crops:
        raise TonguescopeError("No tongue was found in any of the photos.")
    samples = Samples(crops, card)
    watched = [samples.made(crop, np.eye(3)) for crop in cut_all(validation[:MOST_WATCHED])]
    schedule = Schedule(steps, BATCH, LEARNING_RATE, seed, pace=network.pace)
    history = train(network, samples.sample, partial(own_losses, card), schedule, checkpoint, watched)
    plot_losses(history, folder / "loss.png")
    plain = samples.made(crops[0], np.eye(3))
    export(
        network,
        {name: plain[name][None] for name in ("image", "color")},
        network.outputs,
        folder / f"{CUSTOM_NETWORK}.onnx",
    )
    return checkpoint
