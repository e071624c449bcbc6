"""Test vectors for a port: drawn tongues, every tensor on the way through the two files, and Python's answer."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime

from recipes.graphs.device import Device
from tonguescope import Analyzer
from tonguescope.imaging import png_of, read_photo
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.geometry import shift, turn, warp
from tonguescope.models.layout import FRAME_SIZE
from tonguescope.models.runtime import CPU
from tonguescope.phantom import Phantom


def drawn_photos() -> dict[str, Pixels]:
    """None is square or centred, so that a wrong turn or mirroring shows. None needs a second look."""
    plain = Phantom(fissures=(0.4, 0.3), tooth_marks=6, seed=3).draw().pixels[:, 60:].copy()
    large = Phantom(width=640, coating=0.7, thick_coating=0.5, yellow_coating=0.6, seed=5).draw().pixels
    leaning = shift(500, 540) @ turn(0.4) @ shift(-544, -544)
    return {
        "plain": plain,
        "large_and_leaning": warp(large, leaning, (1100, 1000), cv2.BORDER_REPLICATE),
        "blurred": cv2.GaussianBlur(plain, (0, 0), 8),
        "no_tongue": (np.full((300, 400, 3), 200) * np.linspace(0.8, 1, 400)[:, None]).astype(np.uint8),
    }


def expected(analyzer: Analyzer, pixels: Pixels) -> dict[str, Any]:
    """Python's answer, as far as a device gives it."""
    result = analyzer.analyze(pixels)
    return {
        "ok": result.quality.ok,
        "problems": result.quality.codes,
        "outline": result.tongue.outline if result.tongue else None,
        "findings": {name: vars(f) for name, f in result.findings.items() if name in analyzer.networks.manifest.heads},
    }


def write_vectors(analyzer: Analyzer, files: Path) -> None:
    """Write a folder under `vectors` for each photo: a PNG for each picture, and the rest in vector.json."""
    sessions = {
        name: onnxruntime.InferenceSession(files / f"{name}.onnx", providers=[CPU]) for name in ("locate", "read")
    }

    def run(name: str, tensors: dict[str, Floats]) -> dict[str, Floats]:
        session = sessions[name]
        outputs = session.run(None, {given.name: tensors[given.name] for given in session.get_inputs()})
        return {output.name: value for output, value in zip(session.get_outputs(), outputs, strict=True)}

    for name, pixels in drawn_photos().items():
        photo, answer = read_photo(pixels), expected(analyzer, pixels)
        image, matrix = photo.window(photo.whole, FRAME_SIZE)
        pictures = {"photo": pixels, "image": image}
        given = {"to_photo": np.linalg.inv(matrix).astype(np.float32), "bounds": photo.whole.astype(np.float32)}
        tensors = {"given": given, "locate": run("locate", given | pictures)}
        if answer["outline"]:
            for key, side in Device(analyzer.networks).pictures.items():
                pictures[key] = photo.view(tensors["locate"][f"{key}_matrix"].astype(float), (side, side))
            tensors["read"] = run("read", given | pictures | tensors["locate"])

        folder = files / "vectors" / name
        folder.mkdir(parents=True, exist_ok=True)
        for key, picture in pictures.items():
            (folder / f"{key}.png").write_bytes(png_of(picture))
        text = json.dumps(tensors | {"expected": answer}, default=np.ndarray.tolist)
        (folder / "vector.json").write_text(text, encoding="utf-8")
