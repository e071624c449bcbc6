"""Outlines and marks that people corrected in a labelling tool."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tonguescope import Analysis, Mark, TonguescopeError
from tonguescope.batch.inputs import Job
from tonguescope.formats.annotation import Annotation
from tonguescope.formats.terms import OUTLINE
from tonguescope.geometry import corners_of
from tonguescope.reading import with_marks
from tonguescope.result import polygon_of

UNMOVED = 0.1  # pixels; what a format's rounding may do


class Corrections:
    """Each belongs to the photo that it names, or to the one whose exported copy it names."""

    def __init__(self, annotations: list[Annotation]) -> None:
        self._by_file: dict[Path, Annotation] = {}
        for annotation in annotations:
            if self._by_file.setdefault(annotation.photo.resolve(), annotation) is not annotation:
                raise TonguescopeError(f"There are two corrections for {annotation.photo}. Keep one.")
        self._by_stem = {file.stem: file for file in self._by_file}
        self.unmatched = set(self._by_file)

    def added_to(self, job: Job) -> Job:
        if not self._by_file:
            return job
        file = self._by_stem.get(job.stem) or job.photo.resolve()
        self.unmatched.discard(file)
        return replace(job, correction=self._by_file.get(file))

    def check(self) -> None:
        """Once every job has been through `added_to`."""
        if self._by_file and len(self.unmatched) == len(self._by_file):
            raise TonguescopeError(
                "None of the corrections is for these photos. Give the photos as the study had them."
            )

    @property
    def kinds(self) -> set[str]:
        return {kind for annotation in self._by_file.values() for kind in annotation.kinds}


def alike(first: object, second: object) -> bool:
    ours, theirs = np.asarray(first, float), np.asarray(second, float)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, 0, UNMOVED)


def changed_parts(result: Analysis, drawn: Annotation) -> list[str]:
    """The outline and the kinds of mark that are not as we exported them. An untouched file changes nothing."""
    ours = Annotation.of(result, drawn.photo, [])
    outline = [OUTLINE] if drawn.outline and not alike(ours.outline or (), drawn.outline) else []
    return outline + [kind for kind in drawn.kinds if not alike(ours.boxes(kind), drawn.boxes(kind))]


def with_drawn_marks(result: Analysis, drawn: Annotation, kinds: list[str]) -> Analysis:
    marks = [Mark(kind, box, polygon_of(corners_of(box)), 1.0) for kind in kinds for box in drawn.boxes(kind)]
    return with_marks(result, kinds, marks)
