"""Converts MediaPipe's face detector and face mesh to ONNX, with their weights unchanged.

    pip download --no-deps mediapipe==0.10.14
    python -m recipes.mediapipe_faces mediapipe-0.10.14-*.whl --out src/tonguescope/models/weights

TensorFlow's own converter would need all of TensorFlow for these nine kinds of operator.
"""

import zipfile
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import onnx
import tflite
import typer
from onnx import TensorProto, helper, numpy_helper

from tonguescope.imaging.arrays import Floats
from tonguescope.stored import write_whole

# Each network's file in the wheel, the value that it takes for black (white is 1), and our names for its outputs.
SOURCES = {
    "face_detector": ("face_detection/face_detection_short_range", -1, ("boxes", "scores")),
    "face_mesh": ("face_landmark/face_landmark", 0, ("points", "presence")),
}
TYPES = {0: np.float32, 1: np.float16, 2: np.int32}
CHANNELS_FIRST, CHANNELS_LAST = (0, 3, 1, 2), (0, 2, 3, 1)


class Conversion:
    """TensorFlow Lite keeps channels last, and ONNX first. Tensors are named by their number in the source."""

    def __init__(self, content: bytes) -> None:
        self.model = tflite.Model.GetRootAsModel(content, 0)
        self.graph = self.model.Subgraphs(0)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.halves: dict[int, int] = {}  # from a weight to its stored, half-precision form

    def shape(self, tensor: int) -> list[int]:
        return list(self.graph.Tensors(tensor).ShapeAsNumpy().tolist())

    def stored(self, tensor: int) -> Floats:
        source = self.graph.Tensors(self.halves.get(tensor, tensor))
        values = self.model.Buffers(source.Buffer()).DataAsNumpy().view(TYPES[source.Type()])
        return np.asarray(values.reshape(source.ShapeAsNumpy()))

    def add(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, values: Floats) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return self.add("Cast", name, to=TensorProto.FLOAT) if values.dtype == np.float16 else name

    def convolve(self, inputs: list[int], output: int, options: Any, depthwise: bool) -> None:
        weights = self.stored(inputs[1]).transpose((3, 0, 1, 2) if depthwise else CHANNELS_FIRST)
        strides, kernel = np.array([options.StrideH(), options.StrideW()]), np.array(weights.shape[2:])
        needed = (np.array(self.shape(output)[1:3]) - 1) * strides + kernel
        padding = (needed - self.shape(inputs[0])[1:3]).clip(0)
        assert not options.FusedActivationFunction()
        self.add(
            "Conv",
            f"t{inputs[0]}",
            self.constant(weights),
            self.constant(self.stored(inputs[2])),
            name=f"t{output}",
            strides=strides.tolist(),
            pads=[*(padding // 2).tolist(), *(padding - padding // 2).tolist()],
            group=len(weights) if depthwise else 1,
        )

    def convert(self, operator: Any) -> None:
        kind = tflite.opcode2name(self.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        inputs, output = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
        sources, name = [f"t{tensor}" for tensor in inputs], f"t{output}"
        match kind:
            case "DEQUANTIZE":
                self.halves[output] = inputs[0]
            case "CONV_2D" | "DEPTHWISE_CONV_2D":
                options = tflite.Conv2DOptions() if kind == "CONV_2D" else tflite.DepthwiseConv2DOptions()
                options.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
                self.convolve(inputs, output, options, kind != "CONV_2D")
            case "RELU" | "ADD":
                self.add(kind.title(), *sources, name=name)
            case "PRELU":
                self.add("PRelu", sources[0], self.constant(self.stored(inputs[1]).reshape(-1, 1, 1)), name=name)
            case "MAX_POOL_2D":
                self.add("MaxPool", *sources, name=name, kernel_shape=[2, 2], strides=[2, 2])
            case "PAD":
                pads = self.stored(inputs[1])[list(CHANNELS_FIRST)].T.ravel().astype(np.int64)
                self.add("Pad", sources[0], self.constant(pads), name=name)
            case "RESHAPE":
                flat = self.add("Transpose", sources[0], perm=CHANNELS_LAST)
                self.add("Reshape", flat, self.constant(np.array(self.shape(output), np.int64)), name=name)
            case "CONCATENATION":
                self.add("Concat", *sources, name=name, axis=1)
            case _:
                raise NotImplementedError(kind)

    def to_onnx(self, black: int, names: tuple[str, ...]) -> onnx.ModelProto:
        """Like our own networks, it takes `image` as uint8."""
        first = self.graph.Inputs(0)
        levels = self.add("Cast", self.add("Transpose", "image", perm=CHANNELS_FIRST), to=TensorProto.FLOAT)
        scaled = self.add("Mul", levels, self.constant(np.array([(1 - black) / 255], np.float32)))
        self.add("Add", scaled, self.constant(np.array([black], np.float32)), name=f"t{first}")
        for index in range(self.graph.OperatorsLength()):
            self.convert(self.graph.Operators(index))
        outputs = []
        for name, tensor in zip(names, self.graph.OutputsAsNumpy(), strict=True):
            shape = [1, *(size for size in self.shape(tensor) if size > 1)]
            self.add("Reshape", f"t{tensor}", self.constant(np.array(shape, np.int64)), name=name)
            outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        image = helper.make_tensor_value_info("image", TensorProto.UINT8, self.shape(first))
        graph = helper.make_graph(self.nodes, "mediapipe", [image], outputs, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def main(wheel: Path, out: Annotated[Path, typer.Option(help="The folder to write.")]) -> None:
    """Write face_detector.onnx and face_mesh.onnx."""
    with zipfile.ZipFile(wheel) as archive:
        for name, (source, black, outputs) in SOURCES.items():
            model = Conversion(archive.read(f"mediapipe/modules/{source}.tflite")).to_onnx(black, outputs)
            onnx.checker.check_model(model, full_check=True)
            write_whole(out / f"{name}.onnx", model.SerializeToString())


if __name__ == "__main__":
    typer.run(main)
