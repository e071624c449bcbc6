"""The photos of a study: folders, single files, or a list with columns of its own."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.exchange import RECORD
from tonguescope.datasets.files import PHOTO_SUFFIXES, file_name, find_file, is_file, refuse_folder, walk
from tonguescope.datasets.tables import TABLE_SUFFIXES, read_table
from tonguescope.datasets.text import UTF8
from tonguescope.study.patients import PatientSheet
from tonguescope.study.refusals import refusal

PROGRESS = "progress.sqlite"
# Pictures that cannot be analysed still get a row, which says why.
UNREADABLE_PICTURES = {".gif", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2", ".jxl", ".jp2", ".dcm"}
PICTURE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(hei|hev|mif1|avif)|II\*\0|MM\0\*|GIF8|BM....\0\0\0\0", re.DOTALL
)


@dataclass(frozen=True)
class Job:
    """One photo to analyse. Its paths are absolute, since a cluster's workers start elsewhere."""

    name: str  # as the table shows it
    photo: Path
    mask: Path | None = None
    profile: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)  # the list's own
    corrections: tuple[Annotation, ...] = ()

    @cached_property
    def stem(self) -> str:
        """A name for its files. Photos in different folders often share a name, and a list may name one twice."""
        listed = self.name, self.columns.get("mask", ""), self.columns.get("profile", "")
        return f"{file_name(PurePosixPath(self.name).stem)}-{hashlib.sha256(ascii(listed).encode()).hexdigest()[:10]}"

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0].removesuffix("/images")


@dataclass
class Skipped:
    """What the folders held besides photos."""

    endings: Counter[str] = field(default_factory=Counter)  # of the files that are not pictures
    unreadable_folders: list[str] = field(default_factory=list)


def is_picture(path: Path) -> bool:
    """Whether a file is named as a picture, or else starts like one. Messengers save photos with no ending."""
    if path.suffix.lower() in PHOTO_SUFFIXES or path.suffix.lower() in UNREADABLE_PICTURES:
        return True
    if not is_file(path):
        return False
    try:
        with path.open("rb") as file:
            return bool(PICTURE_START.match(file.read(16)))
    except OSError:
        return False


@dataclass
class Sources:
    """Lists its jobs afresh each time, so that they are never all in memory."""

    paths: list[Path]
    photos: Path | None = None  # where a list's files are, if not beside it
    out: Path | None = None
    encoding: str = UTF8
    patients: PatientSheet | None = None
    skipped: Skipped = field(default_factory=Skipped)  # by the latest listing

    def __iter__(self) -> Iterator[Job]:
        if self.photos and not self.photos.is_dir():
            raise refusal("no_photo_folder", path=self.photos)
        self.skipped = Skipped()
        for source in self.paths:
            for job in self._jobs_of(source):
                yield replace(job, columns=self.patients.joined(job.name, job.columns)) if self.patients else job

    def _jobs_of(self, source: Path) -> Iterator[Job]:
        if source.is_dir():
            return self._found(source)
        if not source.exists():
            raise refusal("no_such_source", path=source)
        if source.suffix.lower() in TABLE_SUFFIXES:
            return self._listed(source)
        return iter([Job(source.as_posix(), source.absolute())])

    def _found(self, folder: Path) -> Iterator[Job]:
        def skip_folder(error: OSError) -> None:
            if Path(error.filename) == folder:
                refuse_folder(error)
            self.skipped.unreadable_folders.append(str(error.filename))

        for path in walk(folder, self._is_ours, skip_folder):
            if is_picture(path):
                yield Job((path.relative_to(folder) if len(self.paths) == 1 else path).as_posix(), path.absolute())
            else:
                self.skipped.endings[path.suffix.lower()] += 1

    def _is_ours(self, folder: Path) -> bool:
        """Whether we wrote this folder. A study's marked pictures and an export's copies are not more photos."""
        is_out = self.out is not None and folder.resolve() == self.out.resolve()
        return is_out or any(is_file(folder / name) for name in (PROGRESS, RECORD))

    def _listed(self, table: Path) -> Iterator[Job]:
        folders = [folder.absolute() for folder in (self.photos, table.parent) if folder]
        for _, cells in read_table(table, self.encoding):
            name = cells.pop("photo").replace("\\", "/")
            mask, profile = (find_file(cells[key], *folders) if cells.get(key) else None for key in ("mask", "profile"))
            yield Job(name, find_file(name, *folders), mask, profile, cells)
