"""Trains an exported frame network further: `python -m recipes.frame_refinement DATA frame.onnx --out DIR`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import onnx
import torch
import typer
from onnx import numpy_helper
from torch import Tensor, nn

from recipes.data import read_examples
from recipes.frame_network import FrameNetwork, frame_losses
from recipes.scenes import Scenes
from tonguescope.learning.export import export, load_exported
from tonguescope.learning.loop import Schedule, train
from tonguescope.models.layout import FRAME_SIZE

EXAMPLE = np.zeros((1, FRAME_SIZE, FRAME_SIZE, 3), np.uint8)
# The early layers are generic, and their gradients are the dearest to compute.
FROZEN = ("pyramid.encoder.blocks.0", "pyramid.encoder.blocks.1")
SCHEDULE = Schedule(1000, 24, 2.5e-4, seed=2, pace=lambda name: 20 if name.startswith("raised") else 1)


class ExportedFrameNetwork(FrameNetwork):
    """Starts from an export, which may lack the `raised` output."""

    def __init__(self, path: Path) -> None:
        super().__init__(pretrained=False)
        graph = onnx.load(path).graph
        fresh = None if "raised" in [output.name for output in graph.output] else self.raised
        if fresh:
            self.raised = nn.Identity()  # type: ignore[assignment]
        load_exported(self, path, torch.from_numpy(EXAMPLE))
        self.raised = fresh or self.raised
        stored: dict[str, Tensor] = {
            tensor.name.removesuffix(".half").removeprefix("presence."): torch.tensor(numpy_helper.to_array(tensor))
            for tensor in graph.initializer
            if tensor.name.startswith("presence.")
        }
        self.presence.load_state_dict(stored)
        for name in FROZEN:
            self.get_submodule(name).requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        """The export has no statistics for its normalisations, so they stay fixed."""
        return super().train(False)


def main(
    data: Path, start: Path, out: Annotated[Path, typer.Option()], steps: int = SCHEDULE.steps, threads: int = 1
) -> None:
    """Run it again to resume."""
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    out.mkdir(parents=True, exist_ok=True)
    network, scenes = ExportedFrameNetwork(start), Scenes(read_examples(data, "fit"))
    train(network, scenes.sample, frame_losses, replace(SCHEDULE, steps=steps), out / "frame.pt")
    export(network, {"image": EXAMPLE}, network.outputs, out / "frame.onnx")


if __name__ == "__main__":
    typer.run(main)
