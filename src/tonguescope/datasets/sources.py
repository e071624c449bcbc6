"""Joining tables, folders, ZIPs and labelling tools' files into one data set."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.datasets import labelme
from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.archives import temporary_folder, unpack
from tonguescope.datasets.exchange import find_annotations, read_annotations
from tonguescope.datasets.files import is_file
from tonguescope.datasets.folders import (
    MASK_FOLDER,
    children_of,
    samples_in_classes,
    samples_in_masks,
    split_by_folder,
    unwrapped,
)
from tonguescope.datasets.grade_tables import BOOKKEEPING, DASH, GradeTable, heading_of, sample_in_row
from tonguescope.datasets.samples import Labels, Sample
from tonguescope.datasets.tables import TABLE_SUFFIXES
from tonguescope.datasets.terms import coarser_values, finding_named
from tonguescope.datasets.text import UTF8, encoding_of_labels, place, raise_faults, tidy_name
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.language.columns import COLUMN_OF
from tonguescope.signs import FINDINGS

MODEL_PREFIX = "model_"
FOLDER_TABLES = {f"{name}.{ending}" for name in ("labels", "grades") for ending in ("csv", "xlsx")}
FAULTS = {
    "missing_source": Text("There is no {source}.", "找不到 {source}。"),
    "no_labels": Text(
        "{source} holds no labels.csv or grades.csv, no masks, and no LabelMe, COCO, Pascal VOC or YOLO labels. "
        "If it has a folder for each class, say what they are classes of with one --finding.",
        "{source} 中没有 labels.csv 或 grades.csv，没有掩膜，也没有 LabelMe、COCO、Pascal VOC 或 YOLO 标注。"
        "如果是每个类别一个文件夹，请用一个 --finding 说明分的是哪一项。",
    ),
    "no_photos": Text("{source} lists no photos.", "{source} 中没有列出照片。"),
    "reserved_column": Text(
        "A column called {name} says whose photo or grade it is. Give it another name.",
        "名为 {name} 的列用于说明照片或评级属于谁。请给该项另起名称。",
    ),
    "missing_column": Text(
        "No table has a column called {name}. There are: {columns}.", "没有名为 {name} 的列。现有：{columns}。"
    ),
    "ambiguous_group": Text(
        "{source} has a group column and no patient column. If a group is one person's photos, add --patient group. "
        "If it is something else, such as a study's arm, name the patients' column with --patient, or add "
        "--patient photo if every photo is of another person.",
        "{source} 有 group 列，但没有 patient（患者）列。若一个 group 是同一个人的照片，请加 --patient group；"
        "若是研究分组等，请用 --patient 指明患者列；若每张照片都是不同的人，请加 --patient photo。",
    ),
    "unlabelled": Text("No photo has a label.", "没有任何照片带有标注。"),
    "unnamed_finding": Text(
        "No photo has a label. To take a finding that we do not have, name its column with --finding: {columns}.",
        "没有任何照片带有标注。要学习自定的项目，请用 --finding 指定其列名：{columns}。",
    ),
}


def refusal(code: str, **parts: object) -> FormatError:
    return FormatError(FAULTS[code].format(**parts), code)


def tables_in(source: Path) -> list[Path]:
    """The source if it is a table; or a folder's own table, or else that of each set in it."""
    if not source.is_dir():
        return [source] if source.suffix.lower() in TABLE_SUFFIXES else []
    children = children_of(unwrapped(source))
    inner = (path for child in children if child.is_dir() for path in children_of(child))
    return next(filter(None, ([p for p in some if p.name.lower() in FOLDER_TABLES] for some in (children, inner))), [])


@dataclass
class Reader:
    """Gathers samples by their photo, and faults so that they can be reported together."""

    named: list[str]  # the findings that the user asked for
    photos: Path | None
    samples: dict[Path, Sample] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict)  # that might be findings, in order
    taken: set[str] = field(default_factory=set)
    grouped: dict[Sample, Path] = field(default_factory=dict)  # by a table that has groups and no patients
    faults: list[Text] = field(default_factory=list)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except FormatError as error:
            self.faults.append(error.text)

    def add(self, sample: Sample) -> Sample:
        known = self.samples.setdefault(
            sample.path.resolve() if is_file(sample.path) else sample.path.absolute(), sample
        )
        if known is not sample:
            with self.noting_faults():
                known.merge(sample)
        return known

    def add_table(self, table: GradeTable, patient: str | None) -> None:
        folders = [folder for folder in (self.photos, table.path.parent) if folder]
        findings, corrections_only = set(self.named) or table.findings, table.corrections_only
        self.columns |= dict.fromkeys(name for name in table.other_columns if name != patient)
        self.taken |= findings
        for line, cells in table.rows:
            if patient in cells:
                cells = cells | {"patient": "" if patient == "photo" else cells[patient]}
            with self.noting_faults():
                sample = self.add(sample_in_row(table.path, line, cells, folders, findings))
                sample.corrections_only |= {name for name in corrections_only if cells[name]}
                if "group" not in findings and cells.get("group") and "patient" not in cells:
                    self.grouped[sample] = table.path

    def add_files(self, samples: Iterable[Sample], root: Path) -> None:
        """Add samples that no table lists. The folders below `root` may name their splits."""
        for sample in samples:
            sample.split = sample.split or split_by_folder(sample.path, root)
            self.add(sample)

    def add_annotations(self, annotations: list[Annotation], source: Path, root: Path) -> None:
        where = place(source)
        self.add_files((Sample(each.photo, where, split=each.split, annotation=each) for each in annotations), root)

    def add_folder(
        self, source: Path, root: Path, tables: list[GradeTable], encoding: str, classes_of: str | None
    ) -> None:
        """Add the shapes or masks that a folder holds beside its tables; or if it holds nothing else, its classes."""
        folder = unwrapped(source)
        masks = folder if folder.absolute().name.lower() == MASK_FOLDER else folder / MASK_FOLDER
        if masks != folder and (annotations := find_annotations(folder, self.photos, encoding)):
            self.add_annotations(annotations, source, root)
        elif masks.is_dir() and not any("mask" in table.columns for table in tables):
            self.add_files(samples_in_masks(masks, self.photos), root)
        elif not tables:
            if not classes_of:
                raise refusal("no_labels", source=source)
            self.columns[classes_of] = None
            self.taken.add(classes_of)
            self.add_files(samples_in_classes(source, classes_of), root)


def harmonize(samples: list[Sample], finding: str) -> tuple[str, ...]:
    """Rewrite the votes whose meaning depends on the others', and give the finding's values in order."""
    used = {value for sample in samples for value in sample.votes.get(finding, {}).values()}
    changes = coarser_values(finding, used)
    changes |= {} if any("+" in value for value in used) else {DASH: ""}
    for sample in samples:
        votes = {rater: changes.get(value, value) for rater, value in sample.votes.pop(finding, {}).items()}
        sample.votes[finding] = {rater: value for rater, value in votes.items() if value}
    used = {changes.get(value, value) for value in used} - {""}
    ordered = [*FINDINGS[finding].values, "dark"] if finding in FINDINGS else sorted(used)
    return tuple(value for value in ordered if value in used)


def gather(
    sources: list[Path],
    named: list[str],
    photos: Path | None,
    encoding: str,
    label_encoding: str | None,
    patient: str | None,
) -> Reader:
    """Read every source, and raise with any faults in them."""
    if missing := [source for source in sources if not source.exists()]:
        raise refusal("missing_source", source=missing[0])
    sources = [unpack(s, encoding) if s.is_file() and s.suffix.lower() == ".zip" else s for s in sources]
    tables = {source: [GradeTable.read(path, encoding) for path in tables_in(source)] for source in sources}
    every_table = [table for some in tables.values() for table in some]
    columns = dict.fromkeys(column for table in every_table for column in table.columns)
    if patient and patient not in {*columns, "photo"}:
        raise refusal("missing_column", name=patient, columns=", ".join(columns) or "–")
    reader, label_encoding = Reader(named, photos), encoding_of_labels(label_encoding, encoding, bool(every_table))
    for table in every_table:
        reader.add_table(table, patient)
    # A folder of plain photos beside a table of the finding is a slip, and its subfolders are no classes.
    classes_of = named[0] if len(named) == 1 and named[0] not in reader.columns else None
    for source in sources:
        folder = source.resolve() if source.is_dir() else source.resolve().parent
        # A folder's own name says nothing of a split when it is all there is.
        root = folder if source.is_dir() and len(sources) == 1 else folder.parent
        if source.is_dir():
            reader.add_folder(source, root, tables[source], label_encoding, classes_of)
        elif not tables[source]:
            reader.add_annotations(read_annotations(source, photos, label_encoding), source, root)
    raise_faults(reader.faults)
    if doubtful := [table for sample, table in reader.grouped.items() if not sample.patient]:
        raise refusal("ambiguous_group", source=doubtful[0])
    embedded = [(s, file) for s in reader.samples.values() if s.annotation and (file := s.annotation.embedded_in)]
    scratch = temporary_folder() if embedded else Path()
    for number, (sample, file) in enumerate(embedded):
        sample.path = labelme.extract_photo(file, label_encoding, scratch / str(number) / sample.path.name)
    return reader


def read_labels(
    sources: list[Path],
    findings: list[str],
    photos: Path | None = None,
    encoding: str = UTF8,
    profile: Profile | None = None,
    patient: str | None = None,
    label_encoding: str | None = None,
) -> Labels:
    """Read the sources, and join them by the photos that they name.

    findings: the columns to take; without it, those that are known to be findings.
    profile: for photos that have none of their own.
    patient: the column that says who a photo is of; `photo` means that each is of another person.
    """
    named = list(dict.fromkeys(map(finding_named, findings)))
    if reserved := [name for name in named if COLUMN_OF.get(name, name) in BOOKKEEPING or heading_of(name)[1]]:
        raise refusal("reserved_column", name=reserved[0])
    patient = patient and COLUMN_OF.get(tidy_name(patient), tidy_name(patient))
    reader = gather(sources, named, photos, encoding, label_encoding, patient)
    if not (samples := list(reader.samples.values())):
        raise refusal("no_photos", source=sources[0])
    if missing := [name for name in named if name not in reader.columns]:
        raise refusal("missing_column", name=missing[0], columns=", ".join(reader.columns) or "–")
    taken = [name for name in reader.columns if name in reader.taken]
    values = {name: found for name in taken if (found := harmonize(samples, name)) or named}
    labelled = [sample for sample in samples if sample.mask_file or sample.annotation or any(sample.votes.values())]
    unused = tuple(name for name in reader.columns if name not in taken)
    if not labelled:
        raise refusal("unnamed_finding" if unused else "unlabelled", columns=", ".join(unused))
    for sample in labelled:
        sample.profile = sample.profile or profile
    model_labelled = frozenset(name for name in values if name.startswith(MODEL_PREFIX))
    return Labels(labelled, values, frozenset(named), model_labelled, unused)
