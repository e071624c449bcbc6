"""The documented way to rebuild the networks, at the least effort. It downloads their starting weights."""

import csv

import numpy as np
import pytest
from commands import succeed

import tonguescope
from recipes.data import read_examples

pytest.importorskip("torch")


@pytest.fixture
def few(data, tmp_path):
    """A little of each set, with enough held-out photos to calibrate on."""
    examples = read_examples(data, "fit", "validation")
    for source in ("tonguexpert", "closeup", "lowerface", "faces", "nonface"):
        (folder := tmp_path / "data" / source).mkdir(parents=True)
        own = [e for e in examples if e.source == source]
        chosen = own[:: len(own) // 12] + [e for e in own if e["smile"]][::12]
        chosen += [e for e in own if e.part == "validation" and source == "tonguexpert"][:70]
        with (folder / "labels.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, chosen[0].cells)
            writer.writeheader()
            writer.writerows(e.cells for e in chosen)
        for inner in (data / source).glob("*/"):
            (folder / inner.name).symlink_to(inner)
        if source == "faces":
            np.savez(folder / "landmarks.npz", points=[e.landmarks() for e in chosen])
    return tmp_path / "data"


def test_a_folder_of_sets_gives_a_model_folder(few, pixels, tmp_path):
    succeed("train", few, "--out", tmp_path / "models", "--effort", "0.0003")
    rebuilt = tonguescope.Analyzer(tmp_path / "models")
    assert all(
        rebuilt.versions[name] != tonguescope.Analyzer().versions[name] for name in ("frame", "crop", "face", "card")
    )
    assert rebuilt.analyze(pixels).size == pixels.shape[1::-1]
    assert "| `tonguexpert` |" in succeed("evaluate", few, "--validation", "--only", "outlines")
