"""Batch's rate on one core and on all, and its memory at two sizes. Linux only.

python benchmarks/batch.py [FILES]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tonguescope.phantom import Phantom
from tonguescope.photo import jpeg_of


def run(folder, files, workers, photos):
    """Photos a second, and the megabytes of the largest process."""
    source = Path(tempfile.mkdtemp(dir=folder))
    for number in range(files):
        (source / str(number // 500)).mkdir(exist_ok=True)
        (source / str(number // 500) / f"{number}.jpg").hardlink_to(photos[number % len(photos)])
    start = time.perf_counter()
    command = [sys.executable, "-m", "tonguescope", "batch", source, "--out", source / "out", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        usage = os.wait4(process.pid, 0)[2]
    return files / (time.perf_counter() - start), usage.ru_maxrss / 1024


with tempfile.TemporaryDirectory() as scratch:
    drawn = [Path(scratch) / f"{seed}.jpg" for seed in range(500_000, 500_010)]
    for path in drawn:
        path.write_bytes(jpeg_of(Phantom.random(int(path.stem)).draw().pixels))
    count = int(sys.argv[1]) if sys.argv[1:] else 500
    for files, workers in ((count, 1), (count, os.cpu_count()), (10 * count, os.cpu_count())):
        rate, megabytes = run(scratch, files, workers, drawn)
        print(f"{files} photos, {workers} workers: {rate:.0f} a second, {megabytes:.0f} MB.")
