"""The photos of a study: folders, single files, or a list with columns of its own."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.exchange import RECORD
from tonguescope.datasets.files import file_name, files_under, find_file, is_file
from tonguescope.datasets.tables import TABLE_SUFFIXES, read_table
from tonguescope.datasets.text import UTF8
from tonguescope.errors import TonguescopeError

PROGRESS = "progress.sqlite"


@dataclass(frozen=True)
class Job:
    """Its paths are absolute, since a cluster's workers start elsewhere."""

    name: str  # as the table shows it
    photo: Path
    mask: Path | None = None
    profile: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)  # the list's own
    corrections: tuple[Annotation, ...] = ()

    @property
    def stem(self) -> str:
        """For its files. Photos in different folders often share a name, and a list may name one photo twice."""
        listed = self.name, self.columns.get("mask", ""), self.columns.get("profile", "")
        return f"{file_name(PurePosixPath(self.name).stem)}-{hashlib.sha256(ascii(listed).encode()).hexdigest()[:10]}"


@dataclass(frozen=True)
class Sources:
    """Lists its jobs afresh each time, so that they are never all in memory."""

    paths: list[Path]
    photos: Path | None = None  # where a list's files are, if not beside it
    out: Path | None = None
    encoding: str = UTF8

    def __iter__(self) -> Iterator[Job]:
        for source in self.paths:
            if source.is_dir():
                for photo in files_under(source, leave_out=self._is_ours):
                    name = photo.relative_to(source) if len(self.paths) == 1 else photo
                    yield Job(name.as_posix(), photo.absolute())
            elif not source.exists():
                raise TonguescopeError(f"There is no {source}.")
            elif source.suffix.lower() in TABLE_SUFFIXES:
                yield from self._listed(source)
            else:
                yield Job(source.as_posix(), source.absolute())

    def _is_ours(self, folder: Path) -> bool:
        """A study's marked pictures and an export's copies are not more photos."""
        is_out = self.out is not None and folder.resolve() == self.out.resolve()
        return is_out or any(is_file(folder / name) for name in (PROGRESS, RECORD))

    def _listed(self, table: Path) -> Iterator[Job]:
        folders = [folder.absolute() for folder in (self.photos, table.parent) if folder]
        for _, cells in read_table(table, self.encoding):
            name = cells.pop("photo").replace("\\", "/")
            mask, profile = (find_file(cells[key], *folders) if cells.get(key) else None for key in ("mask", "profile"))
            yield Job(name, find_file(name, *folders), mask, profile, cells)
