"""A data folder: sets of photos, each with a `labels.csv`."""

import unicodedata
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from tonguescope.datasets.masks import read_mask
from tonguescope.datasets.tables import read_table
from tonguescope.datasets.text import UTF8, tidy_name
from tonguescope.errors import FormatError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Mask, Pixels, Points
from tonguescope.models.layout import GRADES
from tonguescope.signs import FINDINGS

Part = Literal["fit", "validation", "test"]
VALIDATION_PERCENT = 14
# TonguExpert's words, beside our own.
OTHER_WORDS = {
    "body_color": {"light", "regular", "dark"},
    "coating_color": set(),
    "fissures": {"light"},
    "tooth_marks": {"light"},
}
VALUES = {
    **{
        prefix + name: {*FINDINGS[name].values, *words}
        for name, words in OTHER_WORDS.items()
        for prefix in ("", "model_")
    },
    **{name: {"yes", "no"} for name in ("tongue", "smile", "model_peeled")},
    "model_greasy": set(GRADES["greasy"]),
    "split": {"train", "test"},
    "eyes": {"open", "closed"},
}
# The most that each can be.
NUMBERS = {
    "model_coating_share": 1,
    "model_fissure_max_height": 1,
    "model_fissure_count": 100,
    "model_tooth_mark_count": 100,
}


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
        return self.folder / self["photo"]

    @property
    def part(self) -> Part:
        if self["split"] == "test":
            return "test"
        group = zlib.crc32(f"{self.source}/{self['group'] or self['photo']}".encode())
        return "validation" if group % 100 < VALIDATION_PERCENT else "fit"

    def pixels(self) -> Pixels:
        return read_photo(self.path).pixels()

    def mask(self) -> Mask:
        return read_mask(self.folder / self["mask"])

    def landmarks(self) -> Points:
        """MediaPipe Face Mesh's points, as fractions of the width and height."""
        return np.asarray(read_landmarks(self.folder)[self.row])


@cache
def read_landmarks(folder: Path) -> Points:
    with np.load(folder / "landmarks.npz") as archive:
        return np.asarray(archive["points"], float)


def tidy(column: str, cell: str) -> str:
    """One spelling for each label. Raises ValueError for one that is not understood."""
    if column in ("photo", "mask"):
        return cell.replace("\\", "/")
    if column in NUMBERS and cell:
        cell = unicodedata.normalize("NFKC", cell)
        number = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
        if not 0 <= number <= NUMBERS[column]:
            raise ValueError
        return f"{number:g}"
    if column not in VALUES:
        return cell
    value = tidy_name(cell)
    if value not in VALUES[column] and (value or column == "split"):
        raise ValueError
    return value


def read_set(table: Path, encoding: str) -> list[Example]:
    examples = []
    splits: dict[str, str] = {}
    for row, (line, cells) in enumerate(read_table(table, encoding)):
        tidied = {}
        for column, cell in ({"split": ""} | cells).items():
            try:
                tidied[column] = tidy(column, cell)
            except ValueError as error:
                allowed = ", ".join(sorted(VALUES[column])) if column in VALUES else f"0 to {NUMBERS[column]}"
                raise FormatError(f"{table}, line {line}: {column} is {cell!r}; it can be {allowed}.") from error
        example = Example(table.parent, row, tidied)
        for file in (example["photo"], example["mask"] or example["photo"]):
            if not (table.parent / file).is_file():
                raise FormatError(f"{table}, line {line}: there is no file {file!r}.")
        if splits.setdefault(example["photo"], example["split"]) != example["split"]:
            raise FormatError(f"{table}, line {line}: {example['photo']} is in both train and test.")
        examples.append(example)
    return examples


def read_examples(data: Path, *parts: Part, encoding: str = UTF8) -> list[Example]:
    tables = sorted(data.glob("*/labels.csv"))
    if not tables:
        raise FormatError(f"{data} is not a data folder: none of its folders has a labels.csv.")
    return [example for table in tables for example in read_set(table, encoding) if example.part in parts]
