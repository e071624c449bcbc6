"""Writing a trained network as ONNX."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from tonguescope.stored import write_whole

SMALL_TENSOR = 1024  # values; biases and the like keep their full precision


def export(network: nn.Module, shape: tuple[int, ...], outputs: tuple[str, ...], path: Path) -> None:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor writes source paths into the file.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (torch.zeros(shape, dtype=torch.uint8),),
            buffer,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=outputs,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    store_as_half(model.graph)
    write_whole(path, model.SerializeToString())


def store_as_half(graph: onnx.GraphProto) -> None:
    """Halves the file. ONNX Runtime casts the weights back once, as it loads them."""
    for tensor in graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size > SMALL_TENSOR:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
