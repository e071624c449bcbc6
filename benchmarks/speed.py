"""Every speed goal, beside the published networks, in one run with the same threads.

    python benchmarks/speed.py [PHOTO]

With no photo it times a phantom. Needs the `train` and `test` extras.
"""

import io
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import cv2
import numpy as np
import onnxruntime
import pillow_heif
from PIL import Image
from servers import running
from timing import Connection, medians

import tonguescope
from tonguescope import render
from tonguescope.evaluation.colors import with_chart
from tonguescope.phantom import Phantom
from tonguescope.photo import jpeg_of
from tonguescope.scoring.figures import table

THREADS = min(os.cpu_count(), 4)
# In a process of its own, so that torch's threads and memory stay out of the timings.
EXPORT = """
import sys, timm, torch
for side in (224, 416):
    network, image = timm.create_model("resnet34").eval(), torch.zeros(1, 3, side, side)
    torch.onnx.export(network, (image,), f"{sys.argv[1]}/{side}.onnx", input_names=["image"], dynamo=False)
"""
COLD = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, "-m", "tonguescope", "analyze", sys.argv[1]], capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def resnet(folder, side):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(f"{folder}/{side}.onnx", options)
    return partial(session.run, None, {"image": np.random.default_rng(0).random((1, 3, side, side), np.float32)})


def framed(pixels, width, height):
    """The photo in a frame of this size, with a sensor's grain."""
    zoom = height / max(pixels.shape[:2])
    fitted = cv2.resize(pixels, None, fx=zoom, fy=zoom)
    frame = np.pad(fitted, ((0, height - len(fitted)), (0, width - fitted.shape[1]), (0, 0)), "edge")
    return cv2.add(frame, np.random.default_rng(0).integers(0, 7, frame.shape, np.uint8))


def saved(pixels, kind):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, quality=90 if kind == "JPEG" else 50)
    return buffer.getvalue()


def main(folder):
    subprocess.run([sys.executable, "-W", "ignore", "-c", EXPORT, folder], check=True)
    pillow_heif.register_heif_opener()
    pixels = (
        np.asarray(Image.open(sys.argv[1]).convert("RGB")) if sys.argv[1:] else Phantom.random(400_001).draw().pixels
    )
    frame, small, large = framed(pixels, 640, 480), saved(framed(pixels, 1152, 864), "JPEG"), framed(pixels, 4000, 3000)
    jpeg, heic, charted = (
        saved(large, "JPEG"),
        saved(large, "HEIF"),
        jpeg_of(with_chart(pixels, np.random.default_rng(0))),
    )
    analyze, result = tonguescope.analyze, tonguescope.analyze(small)
    with running(Path(folder) / "data") as (_, url):
        http = Connection(url)
        times = medians(
            {
                "ResNet-34, 224 px": resnet(folder, 224),
                "ResNet-34, 416 px": resnet(folder, 416),
                "decoding a 12 MP JPEG": lambda: Image.open(io.BytesIO(jpeg)).load(),
                "`check`, 640×480": partial(tonguescope.check, frame),
                "`check`, 640×480, `whole_face`": partial(tonguescope.check, frame, whole_face=True),
                "`analyze`, 1 MP JPEG": partial(analyze, small),
                "`analyze`, 12 MP JPEG": partial(analyze, jpeg),
                "HTTP, 1 MP JPEG": partial(http.upload, "/v1/analyze", small),
                "HTTP, 12 MP JPEG": partial(http.upload, "/v1/analyze", jpeg),
                "`analyze` with a chart in view": partial(analyze, charted),
                "`analyze`, `research`, `heat_maps`": partial(analyze, small, research=True, heat_maps=True),
                "the report": partial(render.report, small, result),
            }
        )
    times |= medians(
        {
            "decoding a 12 MP HEIC": lambda: Image.open(io.BytesIO(heic)).load(),
            "`analyze`, 12 MP HEIC": partial(analyze, heic),
        },
        1,
    )
    goals = {
        "`check`, 640×480": times["ResNet-34, 224 px"] / 5,
        "`check`, 640×480, `whole_face`": times["ResNet-34, 224 px"] / 5,
        "`analyze`, 1 MP JPEG": times["ResNet-34, 416 px"] / 2,
        "`analyze`, 12 MP JPEG": times["ResNet-34, 416 px"] / 2 + times["decoding a 12 MP JPEG"],
        "HTTP, 1 MP JPEG": 1.15 * times["`analyze`, 1 MP JPEG"],
        "HTTP, 12 MP JPEG": 1.15 * times["`analyze`, 12 MP JPEG"],
    }
    print(
        table(
            ("work", "median ms", "goal"),
            [(name, f"{ms:.1f}", f"{goals[name]:.1f}" if name in goals else "") for name, ms in times.items()],
        )
    )
    for name, content in (("1 MP", small), ("12 MP", jpeg)):
        (path := Path(folder) / "photo.jpg").write_bytes(content)
        runs = [subprocess.check_output([sys.executable, "-c", COLD, path]).split() for _ in range(5)]
        seconds, megabytes = np.median(np.array(runs, float), 0)
        print(f"A cold `tonguescope analyze`, {name}: {seconds:.2f} s and {megabytes:.0f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
