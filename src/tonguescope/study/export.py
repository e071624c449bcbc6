"""A study's outlines and marks, with copies of its photos, for a labelling tool."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tonguescope.datasets.annotation import Annotation, Origin
from tonguescope.datasets.exchange import EXPORTS, RECORD, Exported
from tonguescope.datasets.files import is_file, sha256_of
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.signs import MARKS
from tonguescope.stored import new_folder
from tonguescope.study.inputs import PROGRESS
from tonguescope.study.ledger import open_ledger
from tonguescope.study.refusals import refusal


def export_study(study: Path, tool: str, out: Path, most: int | None) -> int:
    """Export the photos, and give their number. The copies are upright sRGB JPEGs, so every tool shows what we saw."""
    if not (study / PROGRESS).is_file():
        raise refusal("not_a_study", path=study)
    write, photo_folder = EXPORTS[tool]
    with open_ledger(study) as ledger, new_folder(out) as folder:
        kinds = [set(annotation.kinds) for _, _, annotation in ledger.annotations(most)]
        if not kinds:
            raise refusal("nothing_to_export", path=study)
        (folder / photo_folder).mkdir(parents=True, exist_ok=True)
        record = Exported({})

        def copied() -> Iterator[Annotation]:
            for stem, sha256, annotation in ledger.annotations(most):
                photo, copy = annotation.photo, folder / photo_folder / f"{stem}.jpg"
                if not is_file(photo) or sha256_of(photo) != sha256:
                    raise refusal("photo_changed", path=photo)
                copy.write_bytes(jpeg_of(read_photo(photo).pixels(), 95))
                record.photos[stem] = Origin(sha256, photo.stat().st_size, annotation.checksums())
                yield replace(annotation, photo=copy)

        write(copied(), [*MARKS, *sorted(set().union(*kinds) - MARKS.keys())], folder)
        record.save(folder / RECORD)
    return len(kinds)
