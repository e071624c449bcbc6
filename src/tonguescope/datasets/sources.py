"""From tables of grades, folders of masks and labelling tools' files to cases."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.datasets.cases import Case, Labels, coarser_values
from tonguescope.datasets.exchange import read_annotations
from tonguescope.datasets.files import files_under, find_file, is_file
from tonguescope.datasets.tables import TABLE_SUFFIXES, read_table
from tonguescope.datasets.terms import finding_named, value_named
from tonguescope.datasets.text import UTF8, tidy_name
from tonguescope.errors import FormatError, LabelError, TonguescopeError
from tonguescope.language.columns import COLUMN_OF
from tonguescope.signs import FINDINGS

BOOKKEEPING = {"photo", "patient", "rater", "device", "split", "mask", "profile"}
SPLITS = {
    "train": "train training 训练 训练集",
    "validation": "validation val valid 验证 验证集",
    "test": "test testing 测试 测试集",
}
SPLIT_OF = {"": ""} | {spelling: split for split, spellings in SPLITS.items() for spelling in spellings.split()}
NOT_LABELLED = {"", "_", "/", "?", "na", "n/a", "nan", "null"}
SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
# Spellings of one value, in a finding that we do not have.
SAME_VALUE = {"y": "yes", "true": "yes", "是": "yes", "n": "no", "false": "no", "否": "no"}
DASHES = str.maketrans("—–−", "---")
MODEL_PREFIX = "model_"


def heading_of(column: str) -> tuple[str, str]:
    """The finding and the rater that a heading such as `fissures (Li)` names."""
    named = re.fullmatch(r"(.+?)_?\((.+)\)", column)
    return (finding_named(named[1]), named[2]) if named else (finding_named(column), "")


def own_value(cell: str) -> str:
    """A grade of 1 is also saved as 1.0, and a sign is part of its value."""
    cell = unicodedata.normalize("NFKC", cell).strip().translate(DASHES)
    if re.fullmatch(r"[+±/ -]+", cell):
        return cell.replace(" ", "")
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d{1,2})?", cell):
        return f"{float(cell.replace(',', '.')):g}"
    return SAME_VALUE.get(tidy_name(cell), tidy_name(cell).replace("|", "/"))


def name_in(cell: str) -> str:
    """Empty for a placeholder, which would otherwise make one patient of many."""
    return "" if own_value(cell) in (*NOT_LABELLED, *SPREADSHEET_ERRORS, "-") else tidy_name(cell)


def split_by_folder(photo: Path, root: Path) -> str:
    """Roboflow and Ultralytics keep each split in a folder of its name."""
    is_within = is_file(photo) and photo.resolve().parent.is_relative_to(root)
    inner = photo.resolve().parent.relative_to(root).parts if is_within else ()
    return next(filter(None, (SPLIT_OF.get(tidy_name(part)) for part in inner)), "")


@dataclass
class Reader:
    wanted: list[str]
    photos: Path | None
    encoding: str
    cases: dict[Path, Case] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def case(self, photo: Path, where: str) -> Case:
        key = photo.resolve() if is_file(photo) else photo
        return self.cases.setdefault(key, Case(photo, where))

    def settle(self, case: Case, where: str, **facts: object) -> None:
        """Rows and files may each tell part of what is known of a photo, but must not disagree."""
        for name, value in facts.items():
            if value and getattr(case, name) and getattr(case, name) != value:
                self.faults.append(f"{where}: {case.photo.name} already has another {name}, from {case.where}.")
            elif value:
                setattr(case, name, value)

    def read_rows(self, table: Path) -> None:
        folders = [folder for folder in (self.photos, table.parent) if folder]
        for line, cells in read_table(table, self.encoding):
            where = f"{table}, line {line}"
            if not cells["photo"] or tidy_name(cells.get("split", "")) not in SPLIT_OF:
                self.faults.append(f"{where}: a row needs a photo, and its split is train, validation or test.")
                continue
            # Data sets call a person's photos a group, and trials call their arms so.
            if "patient" not in cells and "group" in cells and "group" not in self.wanted:
                cells["patient"] = cells.pop("group")
            case = self.case(find_file(cells["photo"], *folders), where)
            self.settle(
                case,
                where,
                patient=name_in(cells.get("patient", "")),
                device=name_in(cells.get("device", "")),
                split=SPLIT_OF[tidy_name(cells.get("split", ""))],
                mask=cells.get("mask") and find_file(cells["mask"], *folders),
                profile=cells.get("profile") and Profile.load(find_file(cells["profile"], *folders)),
            )
            for column in (column for column in cells if column not in BOOKKEEPING):
                finding, rater = heading_of(column)
                self.columns[finding] = None
                if finding in (self.wanted or FINDINGS):
                    self.vote(
                        case, finding, rater or tidy_name(cells.get("rater", "")) or str(table), cells[column], where
                    )

    def vote(self, case: Case, finding: str, rater: str, cell: str, where: str) -> None:
        # A dash beside plus signs is a grade, and beside words it is a gap. `settled_values` tells which.
        value: str | None = own_value(cell)
        if value in (*NOT_LABELLED, *SPREADSHEET_ERRORS) or (value == "-" and finding in FINDINGS):
            return
        if finding in FINDINGS:
            value = value_named(finding, cell)
        if value is None:
            self.faults.append(
                f"{where}: {finding} is {cell!r}; it can be "
                f"{', '.join(f'{key} {text.zh}' for key, text in FINDINGS[finding].values.items())}. "
                "For a scale of your own, give the column another name."
            )
        elif case.votes.setdefault(finding, {}).setdefault(rater, value) != value:
            self.faults.append(
                f"{where}: {case.photo.name} has a second {finding}. Say whose each is, in a rater column."
            )

    def read_masks(self, folder: Path) -> None:
        """Each mask has its photo's name, in `images` beside this folder."""
        for mask in files_under(folder):
            inner = mask.relative_to(folder).with_suffix("").as_posix()
            photo = find_file(inner, self.photos or folder.absolute().parent / "images")
            self.settle(self.case(photo, str(mask)), str(mask), mask=mask)

    def read(self, source: Path, alone: bool) -> None:
        if not source.exists():
            raise TonguescopeError(f"There is no {source}.")
        if source.is_file() and source.suffix.lower() in TABLE_SUFFIXES:
            self.read_rows(source)
        elif source.is_dir() and source.absolute().name.lower() == "masks":
            self.read_masks(source)
        elif (source / "masks").is_dir() and not any(files_under(source, {".json", ".txt"})):
            self.read_masks(source / "masks")
        else:
            # A folder's own name says nothing when it is all there is.
            root = source.resolve() if source.is_dir() else source.resolve().parent
            root = root if alone and source.is_dir() else root.parent
            annotations = read_annotations(source, self.photos, self.encoding)
            for annotation in annotations:
                case = self.case(annotation.photo, str(source))
                self.settle(case, str(source), annotation=annotation, split=split_by_folder(annotation.photo, root))


def settled_values(cases: list[Case], finding: str) -> tuple[str, ...]:
    """The finding's values, in order, once the votes that depend on one another's spelling are made alike."""
    used = {value for case in cases for value in case.votes.get(finding, {}).values()}
    changes = coarser_values(finding, used)
    changes |= {} if any("+" in value for value in used) else {"-": ""}
    for case in cases:
        votes = {rater: changes.get(value, value) for rater, value in case.votes.pop(finding, {}).items()}
        case.votes[finding] = {rater: value for rater, value in votes.items() if value}
    used = {changes.get(value, value) for value in used} - {""}
    return tuple(
        value
        for value in ([*FINDINGS[finding].values, "dark"] if finding in FINDINGS else sorted(used))
        if value in used
    )


def refuse(faults: list[str], most: int = 10) -> None:
    if faults:
        raise LabelError([*faults[:most], f"And {len(faults) - most} more."] if len(faults) > most else faults)


def read_labels(
    sources: list[Path],
    findings: list[str],
    photos: Path | None = None,
    encoding: str = UTF8,
    profile: Profile | None = None,
) -> Labels:
    """`findings` names the columns to take. Without it, those that are findings of ours are taken."""
    reader = Reader([finding_named(name) for name in findings], photos, encoding)
    for source in sources:
        reader.read(source, len(sources) == 1)
    refuse(reader.faults)
    if not reader.cases:
        raise FormatError(f"{sources[0]} lists no photos.")
    for name in reader.wanted:
        if COLUMN_OF.get(name, name) in BOOKKEEPING or heading_of(name)[1]:
            raise FormatError(f"A column called {name} says whose photo or grade it is. Give it another name.")
        if name not in reader.columns:
            raise FormatError(f"No table has a column called {name}. There are: {', '.join(reader.columns) or 'none'}.")
    cases = [replace(case, profile=case.profile or profile) for case in reader.cases.values()]
    taken = [name for name in reader.columns if name in (reader.wanted or FINDINGS)]
    values = {name: found for name in taken if (found := settled_values(cases, name)) or reader.wanted}
    labelled = [case for case in cases if case.mask or case.annotation or any(case.votes.values())]
    unused = tuple(name for name in reader.columns if name not in taken)
    if not labelled:
        hint = f" To take a finding that we do not have, name its column with --finding: {', '.join(unused)}."
        raise FormatError(f"No photo has a label.{hint if unused else ''}")
    return Labels(labelled, values, frozenset(name for name in values if name.startswith(MODEL_PREFIX)), unused)
