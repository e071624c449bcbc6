"""Writing a trained network as ONNX, and reading its weights back."""

import io
import json
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from tonguescope.imaging.arrays import Floats
from tonguescope.stored import write_whole

SMALL_TENSOR = 1024  # values; biases and the like keep their full precision


def export(
    network: nn.Module,
    inputs: dict[str, Floats],
    outputs: tuple[str, ...],
    path: Path,
    metadata: Mapping[str, object] | None = None,
) -> None:
    """Write a network as ONNX. `inputs` are examples, which fix the shapes. `metadata` is stored as JSON."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor writes source paths into the file.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(map(torch.from_numpy, inputs.values())),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    store_as_half(model.graph)
    helper.set_model_props(model, {key: json.dumps(value) for key, value in (metadata or {}).items()})
    write_whole(path, model.SerializeToString())


def store_as_half(graph: onnx.GraphProto) -> None:
    """Halves the file. ONNX Runtime casts the weights back once, as it loads them."""
    for tensor in graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size > SMALL_TENSOR:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


@torch.no_grad()
def load_exported(network: nn.Module, path: Path, example: Tensor) -> None:
    """Gives a network of convolutions the weights of its export, in which each normalisation is folded away.

    The normalisations come back as plain scales and offsets, so they must be kept in evaluation mode.
    """
    graph = onnx.load(path).graph
    stored = {t.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(t)).float() for t in graph.initializer}
    convolutions = iter([[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"])
    # The export lists them in the order in which they run.
    ran: list[nn.Module] = []
    layers = [module for module in network.modules() if isinstance(module, nn.Conv2d | nn.BatchNorm2d)]
    hooks = [layer.register_forward_pre_hook(lambda module, _: ran.append(module)) for layer in layers]
    network.eval()(example)
    for hook in hooks:
        hook.remove()
    for layer, following in zip(ran, [*ran[1:], None], strict=True):
        if isinstance(layer, nn.Conv2d):
            weight, bias = next(convolutions)
            if isinstance(following, nn.BatchNorm2d):
                # Filters of one size learn at one pace.
                sizes = weight.flatten(1).norm(dim=1).clamp(min=1e-6)
                following.reset_running_stats()
                following.weight.copy_(sizes * (1 + following.eps) ** 0.5)
                following.bias.copy_(bias)
                weight = weight / sizes[:, None, None, None]
            elif layer.bias is not None:
                layer.bias.copy_(bias)
            layer.weight.copy_(weight)
