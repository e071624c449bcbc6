"""The documented way to rebuild the networks, at the least effort. It downloads their starting weights."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tonguescope
from recipes.data import read_examples
from tonguescope.models.heads import Scale

pytest.importorskip("torch")


@pytest.fixture
def few(data, tmp_path):
    """A little of each set, with enough held-out photos to calibrate on."""
    examples = read_examples(data, "fit", "validation")
    for source in ("tonguexpert", "closeup", "lowerface", "faces", "nonface"):
        (folder := tmp_path / "data" / source).mkdir(parents=True)
        own = [e for e in examples if e.source == source]
        chosen = own[:: len(own) // (12 if source == "faces" else 5)] + [e for e in own if e["smile"]][::12]
        chosen += [e for e in own if e.part == "validation" and source == "tonguexpert"][:20]
        with (folder / "labels.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, chosen[0].cells)
            writer.writeheader()
            writer.writerows(e.cells for e in chosen)
        for inner in (data / source).glob("*/"):
            (folder / inner.name).symlink_to(inner)
        if (panel := data / source / "model_panel.csv").exists():
            (folder / panel.name).symlink_to(panel)
        if source == "faces":
            np.savez(folder / "landmarks.npz", points=[e.landmarks() for e in chosen])
    return tmp_path / "data"


@pytest.mark.parametrize(("toward", "expected"), [(None, (-2, 5)), ((-1.5, 9), (-1.5, 6))])
def test_a_line_goes_only_where_the_raters_grades_allow(toward, expected):
    from recipes.grades.calibration import at_raters_lines
    from recipes.grades.observing import Observation

    graded = {-5: (0, 0), -3: (0, 0), -1: (1, 0), 4: (1, 0), 6: (1, 1), 8: (1, 1)}
    seen = [Observation({"score": s}, {"targets": above, "known": (1, 1)}, True) for s, above in graded.items()]
    moved = at_raters_lines(Scale({"score": 1}, (0, 2)), seen, [0, 1], toward)
    assert moved.cutoffs == pytest.approx(expected, abs=0.02)


def run_module(*arguments, cache):
    environment = os.environ | {"TONGUESCOPE_CACHE": str(cache)}
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.check_output(command, cwd=Path(__file__).parents[1], env=environment, encoding="utf-8")


def test_a_folder_of_sets_gives_a_model_folder_with_no_photo_in_it(few, pixels, tmp_path):
    out, cache = tmp_path / "models", tmp_path / "cache"
    run_module("recipes", few, "--out", out, "--effort", "0.0003", cache=cache)
    rebuilt, shipped = tonguescope.Analyzer(out), tonguescope.Analyzer()
    assert all(rebuilt.versions[name] != shipped.versions[name] for name in ("frame", "crop", "grade", "face", "card"))
    assert {file.suffix for file in out.iterdir()} == {".onnx", ".json", ".png"} and not list(cache.iterdir())

    # Networks that took a few steps outline far worse than the shipped ones, which shows whose weights were scored.
    scoring = "benchmarks.accuracy", few, "--validation", "--only", "outlines", "--models", out
    row = next(line for line in run_module(*scoring, cache=cache).splitlines() if line.startswith("| `tonguexpert`"))
    assert float(row.split("|")[3].split()[0]) < 0.9
