"""Trains the published networks on the `train` split. It resumes, and takes about half an hour of one core.

python -m benchmarks.published.fit DATA FOLDER
"""

import logging
import sys
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

import tonguescope
from benchmarks.accuracy.study import Study
from benchmarks.published.architectures import build
from benchmarks.published.tasks import TRAINED, labelled
from tonguescope.imaging.geometry import scale, shift, turn, warp
from tonguescope.learning.loop import Schedule, train


def fit(method, study, folder):
    pictures, labels = [], []
    for pixels, tongue, label, _ in labelled(study, method.task):
        pictures.append(method.fitted(pixels, tongue))
        labels.append(method.fitted(label.view(np.uint8)) if method.task == "outline" else label)
    # Each class is shown equally often.
    weights = np.ones(len(labels)) if method.task == "outline" else 1 / np.bincount(labels)[labels]

    def sample(rng):
        index, middle, zoom = (
            rng.choice(len(labels), p=weights / weights.sum()),
            method.side / 2,
            rng.uniform(0.92, 1.08),
        )
        moved = shift(*rng.normal(middle, method.side / 50, 2)) @ turn(rng.normal(0, 0.07))
        matrix, size = moved @ scale(rng.choice([-1, 1]) * zoom, zoom) @ shift(-middle, -middle), (method.side,) * 2
        label = warp(labels[index], matrix, size) if method.task == "outline" else labels[index]
        return {"image": warp(pictures[index], matrix, size), "label": np.array(label, np.int64)}

    def losses(outputs, batch):
        return {method.title: functional.cross_entropy(outputs[0], batch["label"])}

    torch.manual_seed(0)
    network = build(method.name, method.classes, pretrained=True)
    train(network, sample, losses, Schedule(method.steps, method.batch, method.learning_rate), method.file(folder))


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tonguescope").setLevel(logging.INFO)
    data, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    for each in TRAINED:
        fit(each, Study(data, tonguescope.Analyzer(), "fit"), out)
