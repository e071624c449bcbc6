"""Outlines and marks that people corrected in a labelling tool."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from tonguescope import Analysis, Mark, TonguescopeError
from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.files import is_file, sha256_of
from tonguescope.imaging.geometry import corners_of
from tonguescope.result import polygon_of
from tonguescope.signs.amending import with_marks
from tonguescope.study.inputs import Job


class Corrections:
    """Each belongs to the photo that it names or, if it names an exported copy, to the photo that was copied."""

    def __init__(self, annotations: list[Annotation]) -> None:
        self._annotations = annotations
        self._by_key: dict[object, list[int]] = defaultdict(list)
        for index, annotation in enumerate(annotations):
            # Without the export's record, a copy is still known by its name.
            origin, photo = annotation.origin, annotation.photo
            for key in [origin.sha256] if origin else [photo.resolve(), photo.stem]:
                self._by_key[key].append(index)
        self._file_sizes = {annotation.origin.file_size for annotation in annotations if annotation.origin}
        self._matched: set[int] = set()

    def added_to(self, job: Job) -> Job:
        if not (self._annotations and is_file(job.photo)):
            return job
        content = sha256_of(job.photo) if job.photo.stat().st_size in self._file_sizes else None
        found = sorted(
            {index for key in (content, job.photo.resolve(), job.stem) for index in self._by_key.get(key, ())}
        )
        self._matched.update(found)
        return replace(job, corrections=tuple(self._annotations[index] for index in found))

    @property
    def unmatched(self) -> list[Path]:
        """Once every job has been through `added_to`."""
        return [annotation.photo for index, annotation in enumerate(self._annotations) if index not in self._matched]

    def check(self) -> None:
        if self._annotations and not self._matched:
            raise TonguescopeError("None of the corrections is for these photos.")

    @property
    def kinds(self) -> set[str]:
        return {kind for annotation in self._annotations for kind in annotation.kinds}


def changed_parts(result: Analysis, drawn: Annotation) -> list[str]:
    """The outline and the kinds of mark that are not as we exported them; or with no record, as we find them now."""
    ours = drawn.origin.checksums if drawn.origin else Annotation.of(result, drawn.photo, list(drawn.kinds)).checksums()
    return [part for part, checksum in drawn.checksums().items() if ours.get(part) != checksum]


def with_drawn_marks(result: Analysis, drawn: dict[str, Annotation]) -> Analysis:
    """`drawn` has the annotation to take each kind from."""
    boxes = [(kind, box) for kind, annotation in drawn.items() for box in annotation.boxes(kind)]
    return with_marks(result, drawn, [Mark(kind, box, polygon_of(corners_of(box)), 1.0) for kind, box in boxes])
