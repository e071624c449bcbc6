"""Tables of grades: each row is a sample."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.datasets.files import find_file, is_file
from tonguescope.datasets.samples import Sample
from tonguescope.datasets.tables import is_blank, read_table
from tonguescope.datasets.terms import custom_value, finding_named, split_named, value_named
from tonguescope.datasets.text import fault_at, place, tidy_name
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.signs import FINDINGS

BOOKKEEPING = {"photo", "patient", "rater", "device", "split", "mask", "profile"}
MACHINE = "machine_"  # the app exports its own answer beside each grade, under this prefix
GRADING_STATE = "grading.sqlite"  # beside the table of `tonguescope grade`
DASH = "-"  # a grade beside plus signs, and otherwise a placeholder
INCOMPLETE_ROW = Text(
    "a row needs a photo, and its split is train, validation or test.",
    "每行都要有照片，划分只能是 train、validation 或 test。",
)
UNKNOWN_VALUE = Text(
    "{finding} is {cell!r}; it can be {values}. For a scale of your own, give the finding another name.",
    "{finding} 为 {cell!r}，可取的值是 {values}。若是自定的分级，请给该项另起名称。",
)


@lru_cache(maxsize=1024)
def heading_of(column: str) -> tuple[str, str]:
    """The finding and the rater that a heading such as `fissures (Li)` names."""
    named = re.fullmatch(r"(.+?)_?\((.+)\)", column)
    return (finding_named(named[1]), named[2]) if named else (finding_named(column), "")


@dataclass(frozen=True)
class GradeTable:
    path: Path
    rows: list[tuple[int, dict[str, str]]]  # with their line numbers

    @classmethod
    def read(cls, path: Path, encoding: str) -> "GradeTable":
        return cls(path, list(read_table(path, encoding)))

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0][1]) if self.rows else []

    @property
    def reviewed(self) -> list[str]:
        """The columns that have the app's own answer beside them."""
        return [column for column in self.columns if MACHINE + column in self.columns]

    @property
    def other_columns(self) -> list[str]:
        """The findings that its columns might be."""
        left_out = BOOKKEEPING | {MACHINE + column for column in self.reviewed}
        return [heading_of(column)[0] for column in self.columns if column not in left_out]

    @property
    def findings(self) -> set[str]:
        """Those that are known to be findings: ours, and any that the app or the grading page asked about."""
        is_graded = self.path.name == "grades.csv" and is_file(self.path.with_name(GRADING_STATE))
        return {*FINDINGS, *(self.other_columns if is_graded else self.reviewed)}

    @property
    def corrections_only(self) -> frozenset[str]:
        """Our findings whose grades never agree with the app's answers, as in an export without confirmed grades."""
        return frozenset(
            name
            for name in FINDINGS.keys() & self.reviewed
            if not any(cells[name] and cells[name] == cells[MACHINE + name] for _, cells in self.rows)
        )


def name_in(cell: str) -> str:
    """Tidy a patient's or a device's name. A placeholder gives none, or it would make one patient of many."""
    if not cell or is_blank(cell):
        return ""
    # A spreadsheet turns 007 into 7 or 7.0, and that must not make a seen patient a new one.
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", name := tidy_name(cell))
    return number[1] if number else name


def grade_in(cell: str, finding: str, where: Text) -> str:
    """The value that a cell gives to a finding, or empty. Raise if a finding of ours has no such value."""
    value = custom_value(cell) if cell else ""
    if not value or (finding in FINDINGS if value == DASH else is_blank(cell)):
        return ""
    if finding not in FINDINGS:
        return value
    if known := value_named(finding, cell):
        return known
    values = ", ".join(f"{key} {text.zh}" for key, text in FINDINGS[finding].values.items())
    raise FormatError(fault_at(where, UNKNOWN_VALUE.format(finding=finding, cell=cell, values=values)), "unknown_value")


def sample_in_row(
    table: Path, line: int, cells: dict[str, str], folders: Sequence[Path], findings: Collection[str]
) -> Sample:
    """Read one row, with its grades of these findings. The files that it names are looked for in `folders`."""
    where, split = place(table, line), cells.get("split", "")
    if not cells["photo"] or (split and not split_named(split)):
        raise FormatError(fault_at(where, INCOMPLETE_ROW))
    mask, profile = (find_file(cells[key], *folders) if cells.get(key) else None for key in ("mask", "profile"))
    sample = Sample(
        find_file(cells["photo"], *folders),
        where,
        name_in(cells.get("patient", "")),
        name_in(cells.get("device", "")),
        split_named(split),
        mask,
        Profile.load(profile) if profile else None,
    )
    for column, cell in cells.items():
        finding, rater = heading_of(column)
        if column not in BOOKKEEPING and finding in findings and (grade := grade_in(cell, finding, where)):
            sample.add_vote(finding, rater or tidy_name(cells.get("rater", "")) or str(table.absolute()), grade, where)
    return sample
