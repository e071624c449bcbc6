"""Batch's memory at two sizes, and with a data folder, whether a broken run gives an unbroken one's table.

python -m benchmarks.batch [DATA]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from distributed import LocalCluster

from benchmarks.figures import table
from tonguescope.imaging import jpeg_of
from tonguescope.phantom import Phantom


def start(sources, out, *options):
    command = [sys.executable, "-m", "tonguescope", "batch", *sources, "--out", out, *options]
    return psutil.Popen(command, stdout=subprocess.DEVNULL)


def memory(folder, files, tongues):
    """A list with patients and devices, into all three formats. To save time, nine files in ten are small and empty."""
    rng, lines = np.random.default_rng(0), ["photo,patient,device"]
    (folder := folder / str(files)).mkdir()
    for number in range(files):
        shades = rng.integers(0, 255, (4, 4, 3), np.uint8).repeat(16, 0).repeat(16, 1)
        (folder / f"{number}.jpg").write_bytes(jpeg_of(shades) if number % 10 else tongues[number // 10 % len(tongues)])
        lines.append(f"{number}.jpg,{number // 2},{number % 3}")
    (folder / "list.csv").write_text("\n".join(lines))
    process, main, worker = start([folder / "list.csv"], folder / "out", "--xlsx", "--parquet"), 0, 0
    while process.poll() is None:
        with suppress(psutil.Error):
            main = max(main, process.memory_info().rss)
            worker = max([worker, *(child.memory_info().rss for child in process.children())])
        time.sleep(0.1)
    assert process.returncode == 0
    return f"{files:,}", round(main / 2**20), round(worker / 2**20)


def broken_runs(folder, data, tongue):
    (odd := folder / "odd").mkdir()
    for name, content in {
        "empty.jpg": b"",
        "half.jpg": tongue[:3000],
        '=舌 "1",\n.JPG': tongue,
        os.fsdecode(b"\xff.jpg"): tongue,
    }.items():
        (odd / name).write_bytes(content)
    sources, clock = [data, odd], time.perf_counter()
    start(sources, folder / "unbroken").wait()
    seconds, expected = time.perf_counter() - clock, (folder / "unbroken" / "results.csv").read_bytes()
    for _ in range(3):
        process = start(sources, folder / "killed")
        time.sleep(seconds / 6)
        assert process.poll() is None
        process.kill()
        process.wait()
    start(sources, folder / "killed").wait()
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        process = start(sources, folder / "cluster", "--scheduler", cluster.scheduler_address)
        time.sleep(seconds / 3)
        psutil.Process(cluster.workers[0].pid).kill()
        process.wait()
    for name in ("killed", "cluster"):
        same = (folder / name / "results.csv").read_bytes() == expected
        print(f"{name}: {'the same' if same else 'ANOTHER'} table of {len(expected):,} bytes.")


if __name__ == "__main__":
    drawn = [jpeg_of(Phantom.random(seed).draw().pixels) for seed in range(500_000, 500_010)]
    with tempfile.TemporaryDirectory() as scratch:
        rows = [memory(Path(scratch), count, drawn) for count in (5000, 50_000)]
        print(table(("files", "main process, MB", "largest worker, MB"), rows), flush=True)
        if sys.argv[1:]:
            broken_runs(Path(scratch), Path(sys.argv[1]), drawn[0])
