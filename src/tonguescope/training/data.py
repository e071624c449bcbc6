"""A data folder: sets of photos, each with a `labels.csv`."""

import csv
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from tonguescope.arrays import Mask, Pixels, Points

Part = Literal["fit", "validation", "test"]
VALIDATION_PERCENT = 14


@dataclass(frozen=True, eq=False)
class Example:
    folder: Path
    row: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """A label; empty means not labelled."""
        return self.cells.get(column, "")

    @property
    def source(self) -> str:
        return self.folder.name

    @property
    def path(self) -> Path:
        return self.folder / self["image"]

    @property
    def part(self) -> Part:
        if self["split"] == "test":
            return "test"
        group = zlib.crc32(f"{self.source}/{self['group'] or self['image']}".encode())
        return "validation" if group % 100 < VALIDATION_PERCENT else "fit"

    def pixels(self) -> Pixels:
        with Image.open(self.path) as image:
            return np.asarray(image.convert("RGB"))

    def mask(self) -> Mask:
        with Image.open(self.folder / self["mask"]) as image:
            return np.asarray(image.convert("L")) > 0

    def landmarks(self) -> Points:
        """MediaPipe Face Mesh's points, as fractions of the width and height."""
        return np.asarray(read_landmarks(self.folder)[self.row])


@cache
def read_landmarks(folder: Path) -> Points:
    with np.load(folder / "landmarks.npz") as archive:
        return np.asarray(archive["points"], float)


def read_examples(data: Path, *parts: Part) -> list[Example]:
    examples = []
    for table in sorted(data.glob("*/labels.csv")):
        with table.open(encoding="utf-8-sig", newline="") as file:
            examples += [Example(table.parent, row, cells) for row, cells in enumerate(csv.DictReader(file))]
    return [example for example in examples if example.part in parts]
