"""Finding the files that folders hold and that label files name."""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import Path

from tonguescope.errors import TonguescopeError

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".hif", ".webp", ".avif", ".tif", ".tiff", ".bmp"}


def refuse(error: OSError) -> None:
    raise TonguescopeError(f"Cannot read {error.filename}: {error.strerror}.")


def files_under(
    folder: Path, suffixes: Collection[str] = PHOTO_SUFFIXES, leave_out: Callable[[Path], bool] = lambda _: False
) -> Iterator[Path]:
    """In a fixed order, without hidden files such as macOS's `._` companions."""
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] != "." and not leave_out(Path(parent, name)))
        for name in sorted(files):
            if name[0] != "." and (path := Path(parent, name)).suffix.lower() in suffixes:
                yield path


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


@lru_cache(maxsize=16)
def names_in(folder: Path, changed: int) -> dict[str, list[str]]:
    """Each file by its folded name, and each photo by that without its ending too. `changed` keeps this fresh."""
    names: dict[str, list[str]] = {}
    for path in folder.iterdir():
        for spelling in {path.name, path.stem if path.suffix.lower() in PHOTO_SUFFIXES else path.name}:
            names.setdefault(folded(spelling), []).append(path.name)
    return names


def find_file(name: str, *folders: Path) -> Path:
    """The file that a label file names, looked for in each folder. If there is none, where it should have been.

    Names written on Windows have backslashes and any letter case, and people leave off the ending.
    """
    places = [folder / name.replace("\\", "/") for folder in folders]
    for path in places:
        try:
            if path.is_file():
                return path
            matches = names_in(path.parent, path.parent.stat().st_mtime_ns).get(folded(path.name), [])
        except (OSError, ValueError):
            continue
        if len(matches) == 1:
            return path.parent / matches[0]
    return places[0]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_name(text: str) -> str:
    """Any text, as part of a name that every file system takes."""
    return "".join(letter if letter.isalnum() else "_" for letter in text[-40:])


def is_file(path: Path) -> bool:
    """`Path.is_file` raises for a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113
