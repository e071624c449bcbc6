"""Finding the files that folders hold and that label files name."""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import Path

from tonguescope.datasets.text import CANNOT_READ
from tonguescope.errors import TonguescopeError, system_reason

PHOTO_SUFFIXES = {f".{ending}" for ending in "jpg jpeg jpe jfif png heic heif hif webp avif tif tiff bmp".split()}  # noqa: SIM905
# What Windows, macOS, Linux and network drives keep for themselves: deleted files, thumbnails and resource forks.
SYSTEM_FOLDERS = {
    "$recycle.bin",
    "recycler",
    "system volume information",
    "__macosx",
    "lost+found",
    "@eadir",
    "#recycle",
    "@recycle",
}


def refuse_folder(error: OSError) -> None:
    raise TonguescopeError(CANNOT_READ.format(path=error.filename, reason=system_reason(error)), "unreadable_folder")


def walk(folder: Path, leave_out: Callable[[Path], bool], on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Every file under a folder, in a fixed order, except hidden files and the system's.

    Links to folders are followed, unless they lead to somewhere that is searched anyway, or to a folder above.
    """
    root = folder.resolve()
    entered = {root}

    def is_new(child: Path) -> bool:
        target = child.resolve()
        if target != child.parent.resolve() / child.name and (
            target.is_relative_to(root) or root.is_relative_to(target)
        ):
            return False
        was_entered = target in entered
        entered.add(target)
        return not was_entered

    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        here = Path(parent)
        visible = sorted(name for name in folders if name[0] != "." and name.lower() not in SYSTEM_FOLDERS)
        folders[:] = [name for name in visible if is_new(here / name) and not leave_out(here / name)]
        yield from (here / name for name in sorted(files) if name[0] != ".")


def files_under(
    folder: Path, suffixes: Collection[str] = PHOTO_SUFFIXES, leave_out: Callable[[Path], bool] = lambda _: False
) -> Iterator[Path]:
    """The files with these endings, at any depth. Raises if a folder cannot be read."""
    return (path for path in walk(folder, leave_out, refuse_folder) if path.suffix.lower() in suffixes)


def folded(name: str) -> str:
    """A name in one letter case and one Unicode form."""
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
    """Like `Path.is_file`, but false for a name that is too long, where that raises."""
    return os.path.isfile(path)  # noqa: PTH113
