"""Writing the steps that Python runs. After changing one, run `python -m recipes.graphs.steps`."""

from collections.abc import Callable

import ndonnx as ndx
import onnx
from ndonnx import Array

from recipes.graphs.arrays import argument
from recipes.graphs.axis import refine_lean
from recipes.graphs.light import neutral_table
from recipes.graphs.sight import CELLS, sight
from recipes.graphs.trace import trace
from tonguescope.models.steps import STEPS
from tonguescope.segmentation.tongue.view import GRID

IR_VERSION = 10  # the first that has opset 21


def graph_of(step: Callable[..., dict[str, Array]], **inputs: Array) -> onnx.ModelProto:
    model = ndx.build(inputs, step(**inputs))
    model.ir_version = IR_VERSION
    del model.metadata_props[:]
    return model


def step_graphs() -> dict[str, onnx.ModelProto]:
    return {
        "sight": graph_of(sight, logits=argument(CELLS, CELLS), pose=argument("channels", "rows", "columns")),
        "axis": graph_of(refine_lean, outline=argument("points", 2), lean=argument()),
        "light": graph_of(neutral_table, crop=argument("side", "side", 3, dtype=ndx.uint8)),
        "trace": graph_of(trace, logits=argument(GRID, GRID)),
    }


if __name__ == "__main__":
    for name, graph in step_graphs().items():
        onnx.save(graph, STEPS / f"{name}.onnx")
