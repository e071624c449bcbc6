"""Finding the photo that a label file names, though a labelling tool has moved or renamed it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from tonguescope.datasets.files import find_file, is_file

PHOTO_FOLDER = "images"
# Label Studio puts eight hex digits before a name on import, and again on export. A date is left alone.
PREFIX = re.compile(r"(?!(19|20)\d{6})[0-9a-f]{8}(-|__)(?=.)|\?d=")


def original_names(name: str) -> list[str]:
    """What a file may have been called before Label Studio renamed it. Empty if it has no prefix."""
    names, rest = [], PureWindowsPath(unquote(name)).name
    while prefix := PREFIX.match(rest):
        rest = rest[prefix.end() :]
        names += [rest, rest.replace("_", " ")]
    return names


def find_photo(names: Sequence[str], folders: Iterable[Path | None], photos: Path | None) -> Path:
    """Find the first of these names in any of the folders. If there is none, give where it should have been.

    A stated path is often one on the machine where the labelling was done, so its last part is tried too. An original
    in `photos` is preferred to Label Studio's copy, since tables and studies name the original.
    """
    places = [folder for folder in folders if folder]
    stated = [spelling for name in names for spelling in (name, PureWindowsPath(name).name)]
    originals = [original for name in names for original in original_names(name)]
    searches = [(name, [photos]) for name in (*stated, *originals) if photos and originals]
    searches += [(name, places) for name in (*stated, *map(unquote, stated), *originals)]
    found = (find_file(name, *where) for name, where in searches)
    return next(filter(is_file, found), None) or find_file(names[0], *places)
