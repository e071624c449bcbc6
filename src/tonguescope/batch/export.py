"""A study's outlines and marks, with copies of its photos, for a labelling tool."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tonguescope import TonguescopeError
from tonguescope.batch.ledger import FILE, open_ledger
from tonguescope.formats.annotation import Annotation
from tonguescope.formats.exchange import EXPORTS
from tonguescope.photo import jpeg_of, read_photo
from tonguescope.stored import new_folder
from tonguescope.vocabulary import MARKS


def export_study(study: Path, tool: str, out: Path, most: int | None) -> int:
    """The copies are upright sRGB JPEGs, so that every tool shows what we saw. Gives their number."""
    if not (study / FILE).is_file():
        raise TonguescopeError(f"{study} is not a study. Make one with `tonguescope batch`.")
    write, photo_folder = EXPORTS[tool]
    with open_ledger(study) as ledger, new_folder(out) as folder:
        kinds = [set(annotation.kinds) for _, annotation in ledger.annotations(most)]
        if not kinds:
            raise TonguescopeError(f"{study} has no photo to export. Let `tonguescope batch` finish first.")
        (folder / photo_folder).mkdir(exist_ok=True)

        def copied() -> Iterator[Annotation]:
            for stem, annotation in ledger.annotations(most):
                photo, copy = read_photo(annotation.photo), folder / photo_folder / f"{stem}.jpg"
                copy.write_bytes(jpeg_of(photo.pixels(), 95))
                yield replace(annotation.on(photo.size), photo=copy)

        write(copied(), [*MARKS, *sorted(set().union(*kinds) - MARKS.keys())], folder)
    return len(kinds)
