"""Writing the files for a device."""

import json
from pathlib import Path

import onnx

from recipes.graphs.device import Device
from recipes.graphs.metadata import metadata
from tonguescope.models.sessions import Networks

METADATA_KEY = "tonguescope"


def operators(graph: onnx.GraphProto) -> set[str]:
    branches = [part.g for node in graph.node for part in node.attribute if part.HasField("g")]
    return {node.op_type for node in graph.node}.union(*map(operators, branches))


def write_device_files(networks: Networks, out: Path) -> None:
    """Write locate.onnx and read.onnx, and their metadata as a file too, for runtimes that cannot read it."""
    device = Device(networks)
    graphs = device.graphs()
    described = metadata(device) | {"operators": sorted(set().union(*(operators(g.graph) for g in graphs.values())))}
    text = json.dumps(described, ensure_ascii=False)
    out.mkdir(parents=True, exist_ok=True)
    for name, graph in graphs.items():
        onnx.helper.set_model_props(graph, {METADATA_KEY: text})
        onnx.save(graph, out / f"{name}.onnx")
    (out / "metadata.json").write_text(text, encoding="utf-8")
