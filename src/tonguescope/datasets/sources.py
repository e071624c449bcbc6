"""Joining tables of grades, folders of masks and labelling tools' files into one data set."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.datasets.exchange import read_annotations
from tonguescope.datasets.files import files_under, find_file, is_file
from tonguescope.datasets.grade_tables import BOOKKEEPING, DASH, heading_of, sample_in_row
from tonguescope.datasets.samples import Labels, Sample
from tonguescope.datasets.tables import TABLE_SUFFIXES, read_table
from tonguescope.datasets.terms import coarser_values, finding_named, split_named
from tonguescope.datasets.text import UTF8, place, raise_faults
from tonguescope.errors import FormatError, TonguescopeError
from tonguescope.language import Text
from tonguescope.language.columns import COLUMN_OF
from tonguescope.signs import FINDINGS

MODEL_PREFIX = "model_"


def split_by_folder(photo: Path, root: Path) -> str:
    """The split that a folder between `root` and the photo names, as Roboflow and Ultralytics keep them."""
    is_within = is_file(photo) and photo.resolve().parent.is_relative_to(root)
    inner = photo.resolve().parent.relative_to(root).parts if is_within else ()
    return next(filter(None, map(split_named, inner)), "")


@dataclass
class Reader:
    wanted: list[str]
    photos: Path | None
    encoding: str
    samples: dict[Path, Sample] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict)
    faults: list[Text] = field(default_factory=list)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except FormatError as error:
            self.faults.append(error.text)

    def add(self, sample: Sample) -> None:
        key = sample.path.resolve() if is_file(sample.path) else sample.path
        if self.samples.setdefault(key, sample) is not sample:
            with self.noting_faults():
                self.samples[key].merge(sample)

    def read_rows(self, table: Path) -> None:
        folders = [folder for folder in (self.photos, table.parent) if folder]
        for line, cells in read_table(table, self.encoding):
            if "patient" not in cells and "group" in cells and "group" not in self.wanted:
                cells["patient"] = cells.pop("group")
            self.columns |= {heading_of(column)[0]: None for column in cells if column not in BOOKKEEPING}
            with self.noting_faults():
                self.add(sample_in_row(table, line, cells, folders, self.wanted or FINDINGS))

    def read_masks(self, folder: Path) -> None:
        """Read masks that have their photos' names, which are in `images` beside this folder."""
        for mask in files_under(folder):
            inner = mask.relative_to(folder).with_suffix("").as_posix()
            photo = find_file(inner, self.photos or folder.absolute().parent / "images")
            self.add(Sample(photo, place(mask), mask_file=mask))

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
            for annotation in read_annotations(source, self.photos, self.encoding):
                split = split_by_folder(annotation.photo, root)
                self.add(Sample(annotation.photo, place(source), split=split, annotation=annotation))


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


def read_labels(
    sources: list[Path],
    findings: list[str],
    photos: Path | None = None,
    encoding: str = UTF8,
    profile: Profile | None = None,
) -> Labels:
    """Read and join the sources. `findings` names the columns to take; without it, our findings are taken."""
    reader = Reader([finding_named(name) for name in findings], photos, encoding)
    for source in sources:
        reader.read(source, len(sources) == 1)
    raise_faults(reader.faults)
    if not reader.samples:
        raise FormatError(f"{sources[0]} lists no photos.")
    for name in reader.wanted:
        if COLUMN_OF.get(name, name) in BOOKKEEPING or heading_of(name)[1]:
            raise FormatError(f"A column called {name} says whose photo or grade it is. Give it another name.")
        if name not in reader.columns:
            raise FormatError(f"No table has a column called {name}. There are: {', '.join(reader.columns) or 'none'}.")
    samples = [replace(sample, profile=sample.profile or profile) for sample in reader.samples.values()]
    taken = [name for name in reader.columns if name in (reader.wanted or FINDINGS)]
    values = {name: found for name in taken if (found := harmonize(samples, name)) or reader.wanted}
    labelled = [sample for sample in samples if sample.mask_file or sample.annotation or any(sample.votes.values())]
    unused = tuple(name for name in reader.columns if name not in taken)
    if not labelled:
        hint = f" To take a finding that we do not have, name its column with --finding: {', '.join(unused)}."
        raise FormatError(f"No photo has a label.{hint if unused else ''}")
    return Labels(labelled, values, frozenset(name for name in values if name.startswith(MODEL_PREFIX)), unused)
