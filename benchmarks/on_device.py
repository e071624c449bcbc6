"""The JavaScript module in Chromium against Python: `python -m benchmarks.on_device DATA`."""

import argparse
import base64
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.browser_reader import CHROMIUM, lay_out, read_in, serving
from benchmarks.figures import mean, rate, table
from recipes.data import read_examples
from recipes.graphs.files import write_device_files
from tonguescope import Analyzer
from tonguescope.imaging import jpeg_of
from tonguescope.imaging.geometry import fill, share_of
from tonguescope.phantom import Phantom

SETS = ("tonguexpert", "biohit", "closeup", "lowerface", "wild", "camera2", "rejects")
TIMED_READINGS = 30


def choose(data, parts, count):
    """Photos taken from each set in turn, in a seeded order."""
    examples = read_examples(data, *parts)
    random.Random(0).shuffle(examples)
    by_set = [[example.path for example in examples if example.source == name] for name in SETS]
    return [path for _, path in sorted((turn, path) for paths in by_set for turn, path in enumerate(paths))[:count]]


def agreement(pairs, learned):
    """A finding that only one of the two withholds counts as different."""
    ours = [{name: f.value for name, f in result.findings.items() if name in learned} for result, _ in pairs]
    theirs = [{name: f["value"] for name, f in reading["findings"].items()} for _, reading in pairs]
    both = list(zip(ours, theirs, strict=True))
    masks = [
        (result.tongue.mask, fill(np.array(reading["outline"]), result.size))
        for result, reading in pairs
        if result.tongue and reading["outline"]
    ]
    return [
        ("the same verdict", rate(result.quality.ok == reading["ok"] for result, reading in pairs)),
        (
            "the same problems",
            rate(r.quality.codes == [p["code"] for p in reading["problems"]] for r, reading in pairs),
        ),
        ("every finding the same, by photo", rate(a == b for a, b in both)),
        ("the same, where either gave a finding", rate(a == b for a, b in both if a or b)),
        ("the same value, by finding", rate(a.get(name) == b.get(name) for a, b in both for name in a | b)),
        *((f"`{name}`", rate(a.get(name) == b.get(name) for a, b in both if name in a | b)) for name in learned),
        ("IoU of the outlines", mean([share_of(a & b, a | b) for a, b in masks], 4)),
    ]


def cpu_seconds():
    """Of the whole browser, and its driver."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def speed(page):
    drawn = Phantom().draw().pixels
    frame = np.pad(drawn, ((20, 20), (300, 300), (0, 0)), "edge")
    page.evaluate("async (file) => { window.frame = await decode(file); }", base64.b64encode(jpeg_of(frame)).decode())
    script = "async (times) => { for (let i = 0; i < times; i++) await (await reader).read(frame); }"
    page.evaluate(script, 3)
    wall, cpu = time.perf_counter(), cpu_seconds()
    page.evaluate(script, TIMED_READINGS)
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    size = f"{frame.shape[1]}×{frame.shape[0]}"
    return [
        (f"readings a second of {clock}, {size}", f"{TIMED_READINGS / seconds:.1f}")
        for clock, seconds in (("wall time", wall), ("CPU time", cpu))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--photos", type=int, default=200)
    parser.add_argument("--train", action="store_true", help="use `train` photos, and list each difference")
    arguments = parser.parse_args()
    paths = choose(arguments.data, ("fit", "validation") if arguments.train else ("test",), arguments.photos)
    analyzer = Analyzer(threads=1)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_device_files(analyzer.networks, lay_out(Path(folder)) / "models")
        with serving(folder) as url, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
            page = browser.new_page()
            page.goto(url)
            pairs = [(analyzer.analyze(path), read_in(page, path.read_bytes())) for path in paths]
            rows = [*agreement(pairs, analyzer.networks.manifest.heads), *speed(page)]
    print(table(("Chromium against Python", "result"), rows))
    for path, (result, reading) in zip(paths, pairs, strict=True) if arguments.train else ():
        codes = {problem["code"] for problem in reading["problems"]} ^ set(result.quality.codes)
        shared = reading["findings"].keys() & result.findings.keys()
        if names := codes | {
            name for name in shared if reading["findings"][name]["value"] != result.findings[name].value
        }:
            print(path, *sorted(names))


if __name__ == "__main__":
    main()
