"""The photos of a study: folders, single files, or a list with columns of its own."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tonguescope.errors import TonguescopeError
from tonguescope.formats.tables import read_table

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".hif", ".webp", ".avif", ".tif", ".tiff", ".bmp"}
LIST_SUFFIXES = {".csv", ".tsv", ".txt"}


@dataclass(frozen=True)
class Job:
    name: str  # as the table shows it
    photo: Path
    mask: Path | None = None
    profile: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)  # the list's own


def refuse(error: OSError) -> None:
    raise TonguescopeError(f"Cannot read {error.filename}: {error.strerror}.")


def photos_under(folder: Path, leave_out: Path | None = None) -> Iterator[Path]:
    """In a fixed order. Hidden files, such as macOS's `._` companions, are not photos."""
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name).resolve() != leave_out)
        yield from (
            Path(parent, name)
            for name in sorted(files)
            if name[0] != "." and Path(name).suffix.lower() in PHOTO_SUFFIXES
        )


def listed(table: Path, encoding: str) -> Iterator[Job]:
    """Paths in a list are relative to it."""

    def path_of(cell: str) -> Path | None:
        return table.parent / cell.replace("\\", "/") if cell else None

    for _, cells in read_table(table, "photo", encoding):
        name = cells.pop("photo", "")
        own = {column: cell for column, cell in cells.items() if column}
        yield Job(
            name, path_of(name) or table.parent, path_of(own.get("mask", "")), path_of(own.get("profile", "")), own
        )


def find_jobs(sources: list[Path], out: Path, encoding: str) -> Iterator[Job]:
    for source in sources:
        if source.is_dir():
            base = source if len(sources) == 1 else None
            for photo in photos_under(source, out.resolve()):
                yield Job((photo.relative_to(base) if base else photo).as_posix(), photo)
        elif not source.exists():
            raise TonguescopeError(f"There is no {source}.")
        elif source.suffix.lower() in LIST_SUFFIXES:
            yield from listed(source, encoding)
        else:
            yield Job(source.as_posix(), source)
