"""Every feature through every interface, beside the published networks, in one run with the same threads. Linux only.

    python -m benchmarks.speed [DATA]

With no data folder it times phantoms. Needs the `bench` extra, and takes about ten minutes.
"""

import io
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np
import onnxruntime
from PIL import Image
from servers import running

import tonguescope
from benchmarks.figures import table
from benchmarks.speed_inputs import SIZES, framed, saved, scenes
from benchmarks.timing import Connection, medians
from tonguescope import render
from tonguescope.models.sessions import MOST_THREADS, SHIPPED

THREADS = min(os.cpu_count(), MOST_THREADS)
IN_A_ROW = ("ResNet-34 224", "U-Net 512", "ResNet-34 416")
LARGE = {
    "12 MP JPEG": ("close-up", "12 MP JPEG"),
    "12 MP HEIC": ("close-up", "12 MP HEIC"),
    "12 MP JPEG of a whole face": ("face", "12 MP JPEG"),
}
BATCH_SECONDS = 3
# Through a small process, since a child's peak memory starts from its parent's.
COLD = """
import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.run([sys.executable, "-m", "tonguescope", *sys.argv[1:]], capture_output=True).returncode < 2
print(1000 * (time.perf_counter() - start), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Feature:
    scene: str
    command: str = "analyze"
    options: dict = field(default_factory=dict)
    batch: tuple | None = ()  # its flags there; None if it has no such feature
    draws: bool = False


FEATURES = {
    "`check`": Feature("close-up", "check", batch=None),
    "`analyze`": Feature("close-up"),
    "with a whole face": Feature("face", options={"whole_face": True}, batch=("--whole-face",)),
    "with a chart": Feature("chart"),
    "`research`, `heat_maps`": Feature(
        "close-up", options={"research": True, "heat_maps": True}, batch=("--research",)
    ),
    "the underside": Feature("underside", options={"underside": True}, batch=None),
    "with picture and report": Feature("close-up", batch=("--masks", "--pictures"), draws=True),
}


def network(folder, name):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(folder / f"{name}.onnx", options, ["CPUExecutionProvider"])
    return partial(
        session.run, None, {"image": np.random.default_rng(0).integers(0, 255, session.get_inputs()[0].shape, np.uint8)}
    )


def on_each(work, photos):
    def each():
        for photo in photos:
            work(photo)

    return each


def in_python(feature, content):
    photo = tonguescope.read_photo(content) if feature.draws else content
    result = getattr(tonguescope, feature.command)(photo, **feature.options)
    if feature.draws:
        render.annotate(photo, result)
        render.report(photo, result)


def over_http(http, feature, content):
    status, _ = http.upload(f"/v1/{feature.command}?{'&'.join(f'{name}=true' for name in feature.options)}", content)
    assert status == 200


def cold(feature, content, folder):
    """Milliseconds and megabytes."""
    (path := folder / "photo").write_bytes(content)
    flags = [f"--{name.replace('_', '-')}" for name in feature.options] + ["--out", folder / "out"] * feature.draws
    runs = [
        subprocess.check_output([sys.executable, "-c", COLD, feature.command, path, *flags]).split() for _ in range(3)
    ]
    return np.median(np.array(runs, float), 0)


def in_batch(flags, photos, count, folder, workers=THREADS):
    """Milliseconds a photo, start-up included."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for number in range(count):
            Path(scratch, f"{number}.jpg").write_bytes(photos[number % len(photos)])
        command = ["batch", scratch, "--out", Path(scratch, "out"), "--workers", str(workers), *flags]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "tonguescope", *command], check=True, capture_output=True)
        return 1000 * (time.perf_counter() - start) / count


def time_features(photos, folder):
    """Each feature at each size: decoding alone, Python, HTTP, a cold command and its memory, and batch."""
    rows = {}
    with running(folder / "data") as (_, url):
        for label, feature in FEATURES.items():
            for size, contents in photos.get(feature.scene, {}).items():
                works = {
                    "decode": lambda content: Image.open(io.BytesIO(content)).load(),
                    "Python": partial(in_python, feature),
                }
                works |= {} if feature.draws else {"HTTP": partial(over_http, Connection(url), feature)}
                turns = {name: on_each(work, contents) for name, work in works.items()}
                row = {name: ms / len(contents) for name, ms in medians(turns, 3, 2 if "12" in size else 4).items()}
                row["command"], row["its MB"] = cold(feature, contents[0], folder)
                if feature.batch is not None:
                    row["batch"] = in_batch(
                        feature.batch, contents, math.ceil(1000 * BATCH_SECONDS / row["Python"]), folder
                    )
                rows[label, size] = row
    return rows


def time_goals(pictures, photos, folder):
    """What the goals compare, taking turns."""
    frames, small = [framed(p, 640, 480) for p in pictures], photos["close-up"]["1 MP JPEG"]
    works = {"check": (tonguescope.check, frames), "small": (tonguescope.analyze, small)}
    for label, (scene, size) in LARGE.items():
        large = photos.get(scene, photos["close-up"])[size]
        works[label] = partial(tonguescope.analyze, whole_face=scene == "face"), large
        works[f"decode {label}"] = lambda content: Image.open(io.BytesIO(content)).load(), large
    ours = {name: on_each(*work) for name, work in works.items()}
    times = medians(ours | {name: network(folder, name) for name in IN_A_ROW}, 4, 2)
    times |= {name: times[name] / len(works[name][1]) for name in ours}
    return times | {f"batch {workers}": in_batch((), small, 800, folder, workers) for workers in {1, THREADS}}


def main(folder, data):
    peers = [sys.executable, "-m", "benchmarks.peers", folder, str(THREADS)]
    sam = float(subprocess.check_output(peers))
    pictures = scenes(data)
    photos = {kind: {size: [saved(p, size) for p in shown] for size in SIZES} for kind, shown in pictures.items()}
    times, rows = time_goals(pictures["close-up"], photos, folder), time_features(photos, folder)

    in_a_row, quarter = sum(times[name] for name in IN_A_ROW), times["ResNet-34 416"] / 4
    worst = {
        key: max(row[key] for (label, _), row in rows.items() if label == "`analyze`") for key in ("command", "its MB")
    }
    weights = sum(file.stat().st_size for file in SHIPPED.iterdir()) / 1e6
    goals = [
        ("`analyze`, 1 MP JPEG, ms", "a quarter of ResNet-34 at 416 px", quarter, times["small"], max),
        ("times faster than the three in a row", "", 50, in_a_row / times["small"], min),
        *(
            (
                f"`analyze`, {label}, ms",
                "that quarter, and one full decode",
                quarter + times[f"decode {label}"],
                times[label],
                max,
            )
            for label in LARGE
        ),
        (
            "`check`, a 640×480 frame, ms",
            "0.12 of ResNet-34 at 224 px",
            0.12 * times["ResNet-34 224"],
            times["check"],
            max,
        ),
        ("a cold `analyze`, slowest input, ms", "", 1000, worst["command"], max),
        ("its memory, MB", "", 300, worst["its MB"], max),
        (
            f"`batch` on {THREADS} cores",
            "times one worker's rate",
            0.9 * THREADS,
            times["batch 1"] / times[f"batch {THREADS}"],
            min,
        ),
        ("shipped weights, MB", "", 20, weights, max),
    ]
    print(
        table(
            ("work", "set by", "goal", "got", ""),
            [
                (w, by, f"{g:.1f}", f"{got:.1f}", "met" if bound(g, got) == g else "missed")
                for w, by, g, got, bound in goals
            ],
        )
    )
    others = {f"{name} px": times[name] for name in IN_A_ROW} | {
        "those three in a row": in_a_row,
        "SAM ViT-B with a box, in PyTorch": sam,
    }
    print(
        table(
            ("published", "ms", "times `analyze`"),
            [(name, f"{ms:.0f}", f"{ms / times['small']:.1f}") for name, ms in others.items()],
        )
    )
    columns = "decode", "Python", "HTTP", "batch", "command", "its MB"
    cells = [
        (*key, *(f"{row[c]:.{int(row[c] < 100)}f}" if c in row else "" for c in columns)) for key, row in rows.items()
    ]
    print(table(("ms a photo", "", *columns), cells))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]) if sys.argv[1:] else None)
