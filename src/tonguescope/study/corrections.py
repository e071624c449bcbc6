"""Outlines and marks that people corrected in a labelling tool."""

from collections import defaultdict
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from tonguescope import Analysis, Mark
from tonguescope.datasets.annotation import Annotation, Origin, Shape
from tonguescope.datasets.files import is_file, sha256_of
from tonguescope.imaging.geometry import corners_of
from tonguescope.result import polygon_of
from tonguescope.signs.amending import with_marks
from tonguescope.study.inputs import Job


def flatten(annotation: Annotation) -> list[Any]:
    """An annotation's size, shapes and kinds, as plain data to store."""
    return [annotation.size, [(shape.kind, shape.points) for shape in annotation.shapes], annotation.kinds]


def unflatten(photo: str, stored: list[Any]) -> Annotation:
    (width, height), shapes, kinds = stored
    drawn = tuple(Shape(kind, tuple(map(tuple, points))) for kind, points in shapes)
    return Annotation(Path(photo), (width, height), drawn, tuple(kinds))


@dataclass(frozen=True)
class Correction:
    source: str  # the file or folder that `--corrections` named, as an absolute path
    annotation: Annotation

    def to_list(self) -> list[Any]:
        origin = self.annotation.origin
        return [self.source, str(self.annotation.photo.resolve()), origin and astuple(origin), flatten(self.annotation)]

    @classmethod
    def from_list(cls, stored: list[Any]) -> "Correction":
        source, photo, origin, shapes = stored
        return cls(source, replace(unflatten(photo, shapes), origin=origin and Origin(*origin)))

    @property
    def identity(self) -> str:
        """The same for a label file that was edited again, and not for a later export into the same folder."""
        return ascii(self.to_list()[:3])


def merge_corrections(remembered: list[Correction], given: list[Correction]) -> list[Correction]:
    """Every correction, oldest round first. One that is given again takes the place of what was remembered of it."""
    renewed = {correction.identity for correction in given}
    merged = [correction for correction in remembered if correction.identity not in renewed] + given
    sources = [correction.source for correction in given]
    if not {correction.source for correction in remembered} <= set(sources):
        sources = [correction.source for correction in remembered] + sources
    rounds = list(dict.fromkeys(sources))
    return sorted(merged, key=lambda correction: rounds.index(correction.source))


class Corrections:
    """Each belongs to the photo that it names or, if it names an exported copy, to the photo that was copied."""

    def __init__(self, corrections: list[Correction]) -> None:
        self._annotations = annotations = [correction.annotation for correction in corrections]
        self._by_key: dict[object, list[int]] = defaultdict(list)
        for index, annotation in enumerate(annotations):
            # Without the export's record, a copy is still known by its name.
            origin, photo = annotation.origin, annotation.photo
            for key in [origin.sha256] if origin else [photo.resolve(), *annotation.stems]:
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
        """The photos whose corrections belong to no job, once every job has been through `added_to`."""
        return [annotation.photo for index, annotation in enumerate(self._annotations) if index not in self._matched]

    @property
    def kinds(self) -> set[str]:
        return {kind for annotation in self._annotations for kind in annotation.kinds}


def changed_parts(result: Analysis, drawn: Annotation) -> list[str]:
    """The outline and the kinds of mark that are not as we exported them; or with no record, as we find them now."""
    ours = drawn.origin.checksums if drawn.origin else Annotation.of(result, drawn.photo, list(drawn.kinds)).checksums()
    return [part for part, checksum in drawn.checksums().items() if ours.get(part) != checksum]


def with_drawn_marks(result: Analysis, drawn: dict[str, Annotation]) -> Analysis:
    """Put people's boxes in place of our marks. `drawn` has the annotation to take each kind from."""
    boxes = [(kind, box) for kind, annotation in drawn.items() for box in annotation.boxes(kind)]
    return with_marks(result, drawn, [Mark(kind, box, polygon_of(corners_of(box)), 1.0) for kind, box in boxes])
