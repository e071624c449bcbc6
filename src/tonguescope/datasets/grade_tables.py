"""Tables of grades: each row is a sample."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.datasets.files import find_file
from tonguescope.datasets.samples import Sample
from tonguescope.datasets.terms import custom_value, finding_named, split_named, value_named
from tonguescope.datasets.text import fault_at, place, tidy_name
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.signs import FINDINGS

BOOKKEEPING = {"photo", "patient", "rater", "device", "split", "mask", "profile"}
PLACEHOLDERS = {"", "_", "/", "?", "na", "n/a", "nan", "null"}
PLACEHOLDERS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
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


def name_in(cell: str) -> str:
    """Tidy a patient's or a device's name. A placeholder gives none, or it would make one patient of many."""
    return "" if not cell or custom_value(cell) in (*PLACEHOLDERS, DASH) else tidy_name(cell)


def grade_in(cell: str, finding: str, where: Text) -> str:
    """The value that a cell gives to a finding, or empty. Raise if a finding of ours has no such value."""
    value = custom_value(cell) if cell else ""
    if value in PLACEHOLDERS or (value == DASH and finding in FINDINGS):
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
            sample.add_vote(finding, rater or tidy_name(cells.get("rater", "")) or str(table), grade, where)
    return sample
