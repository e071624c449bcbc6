"""A data folder: sets of photos, each with a `labels.csv`."""

import unicodedata
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from tonguescope.datasets.files import is_file
from tonguescope.datasets.grade_tables import grade_in, sample_in_row
from tonguescope.datasets.samples import Sample
from tonguescope.datasets.tables import read_table
from tonguescope.datasets.text import UTF8, tidy_name
from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Points

Part = Literal["fit", "validation", "test"]
VALIDATION_PERCENT = 14
# Each has a column of people's grades, and one of a model's.
RATED = ("body_color", "coating_color", "fissures", "tooth_marks")
GRADE_COLUMNS = {prefix + name: name for name in RATED for prefix in ("", "model_")}
VALUES = {
    **{name: {"yes", "no"} for name in ("tongue", "smile", "model_peeled")},
    "model_greasy": {"non_greasy", "greasy", "greasy_thick"},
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


@dataclass(eq=False, kw_only=True)
class Example(Sample):
    """A sample that keeps its whole row, since the sets have columns that only a rebuild reads."""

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
    def part(self) -> Part:
        """The data's fixed split. A hash decides it, so that no photo changes sides when others are added."""
        if self.split == "test":
            return "test"
        group = zlib.crc32(f"{self.source}/{self['group'] or self['photo']}".encode())
        return "validation" if group % 100 < VALIDATION_PERCENT else "fit"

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
        return tidy_name(cell) if column in GRADE_COLUMNS else cell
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
        sample = sample_in_row(table, line, cells, [table.parent], ())
        for column, finding in GRADE_COLUMNS.items():
            if grade := grade_in(cells.get(column, ""), finding, sample.where):
                sample.add_vote(column, "", grade, sample.where)
        example = Example(**vars(sample), folder=table.parent, row=row, cells=tidied)
        if missing := [file for file in (example.path, example.mask_file) if file and not is_file(file)]:
            raise FormatError(f"{table}, line {line}: there is no file {missing[0]}.")
        if splits.setdefault(example["photo"], example["split"]) != example["split"]:
            raise FormatError(f"{table}, line {line}: {example['photo']} is in both train and test.")
        examples.append(example)
    return examples


def read_examples(data: Path, *parts: Part, encoding: str = UTF8) -> list[Example]:
    tables = sorted(data.glob("*/labels.csv"))
    if not tables:
        raise FormatError(f"{data} is not a data folder: none of its folders has a labels.csv.")
    return [example for table in tables for example in read_set(table, encoding) if example.part in parts]
