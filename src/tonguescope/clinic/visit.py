"""A visit's record: its photos, what the machine read in each, and the practitioner's word."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import AwareDatetime, Field, PlainSerializer, PlainValidator

from tonguescope.calibration.profile import Profile
from tonguescope.clinic.edits import Editable, now
from tonguescope.clinic.migrations import visit_since_version1
from tonguescope.clinic.patient import new_id
from tonguescope.imaging.reading import MAX_SIDE
from tonguescope.language import Text
from tonguescope.language.added_signs import check_added_signs
from tonguescope.result import Analysis, Finding, Mark, Polygon, Problem, box_of
from tonguescope.signs import MEASUREMENTS, SIGNS, sign_of
from tonguescope.signs.amending import with_findings, with_marks
from tonguescope.signs.sign import NO_TONGUE, Part

PARTS: tuple[Part, ...] = get_args(Part)
MOST_POINTS = 2000
Intake = Literal["food", "drink", "brushing"]
Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Shape = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(min_length=1, max_length=MOST_POINTS)]
# A result is embedded with its own format and version, so that it is upgraded as a result's file is.
Result = Annotated[Analysis, PlainValidator(Analysis.from_dict), PlainSerializer(Analysis.to_dict)]
# A photo of the face need not show the tongue.
HARMLESS_TO_FACE = NO_TONGUE | {"tongue_cut_off"}


def digest_of(jpeg: bytes) -> str:
    return hashlib.sha256(jpeg).hexdigest()


@dataclass(frozen=True)
class Shot:
    """One photo of a visit."""

    part: Part
    machine: Result  # as first read; no correction changes it
    whole_face: bool = False
    camera: str = ""
    digest: str | None = None  # of the JPEG; version 1 kept none
    profile: Profile | None = None
    outline: Shape | None = None  # the practitioner's, as are the next two
    white: tuple[Coordinate, Coordinate] | None = None
    marks: dict[str, tuple[Shape, ...]] = field(default_factory=dict)  # all of a kind, in place of the machine's
    remeasured: Result | None = None  # after a change of outline, white card or profile

    @property
    def measured(self) -> Analysis:
        return self.remeasured or self.machine

    @property
    def reading(self) -> tuple[object, ...]:
        """All that `measured` depends on, beside the photo."""
        return self.outline, self.white, self.profile

    @property
    def problems(self) -> tuple[Problem, ...]:
        harmless = HARMLESS_TO_FACE if self.part == "face" else frozenset()
        return tuple(problem for problem in self.measured.quality.problems if problem.code not in harmless)

    def _mark(self, kind: str, shape: Polygon) -> Mark:
        """The machine's mark of this shape, with what it measured; or else a new one."""
        kept = (mark for mark in self.measured.marks if (mark.kind, mark.shape) == (kind, shape))
        return next(kept, Mark(kind, box_of(np.array(shape)), shape, 1.0))

    def corrected(self, grades: dict[str, Finding]) -> Analysis:
        marks = [self._mark(kind, shape) for kind, shapes in self.marks.items() for shape in shapes]
        return with_marks(self.measured, self.marks, marks, grades)


@dataclass(frozen=True)
class Visit(Editable):
    FORMAT = "tonguescope visit"
    VERSION = 2
    MIGRATIONS = (visit_since_version1,)
    PATHS = (
        "(patient|taken|intake|note|line|added_signs)",
        r"(grades)\.(.+)",
        rf"(chosen)\.({'|'.join(PARTS)})",
        r"(shots)\.(\w+)\.(outline|white|profile)",
        r"(shots)\.(\w+)\.(marks)\.(.+)",
    )

    shots: Annotated[dict[str, Shot], Field(min_length=1)]  # by id, oldest first
    patient: str | None = None  # None until it is kept
    taken: AwareDatetime = field(default_factory=now)
    chosen: dict[Part, str] = field(default_factory=dict)  # which retake counts
    grades: dict[str, str] = field(default_factory=dict)  # the practitioner's, whether they correct or confirm
    added_signs: tuple[str, ...] = ()
    line: str = ""  # in place of the generated description
    intake: tuple[Intake, ...] = ()  # in the half hour before the photo
    note: str = ""
    id: str = field(default_factory=new_id)

    def __post_init__(self) -> None:
        check_added_signs(self.added_signs)

    def shot_id(self, part: Part) -> str | None:
        """The photo that counts for a part: the one chosen, else the latest usable one, else the latest.

        With no photo of its own, the face is read from the tongue's.
        """
        ids = [key for key, shot in self.shots.items() if shot.part == part]
        if self.chosen.get(part) in ids:
            return self.chosen[part]
        if not ids and part == "face":
            top = self.shot_id("tongue")
            return top if top and self.shots[top].measured.face else None
        return max(reversed(ids), key=lambda key: not self.shots[key].problems, default=None)

    def shot(self, part: Part) -> Shot | None:
        return self.shots.get(self.shot_id(part) or "")

    @property
    def main_id(self) -> str:
        """The photo that stands for the visit."""
        return next(filter(None, map(self.shot_id, PARTS)))

    def grades_of(self, *parts: Part) -> dict[str, Finding]:
        return {
            name: Finding(value, (value,), None, "practitioner")
            for name, value in self.grades.items()
            if sign_of(name).part in parts
        }

    def _gathered(self, results: dict[str, Analysis]) -> Analysis:
        """One result on the main photo, in which each part's signs come from that part's own photo."""
        gathered = results[self.main_id]
        for part in PARTS:
            if (key := self.shot_id(part)) in (None, self.main_id):
                continue
            other, signs = results[key], {name for name, sign in SIGNS.items() if sign.part == part}
            numbers = {name for name in MEASUREMENTS if any(name in SIGNS[sign].measurements for sign in signs)}
            gathered = replace(
                gathered,
                face=other.face if part == "face" else gathered.face,
                findings=with_entries(gathered.findings, other.findings, signs),
                measurements=with_entries(gathered.measurements, other.measurements, numbers),
            )
        problems = self.shots[self.main_id].problems
        return replace(gathered, quality=replace(gathered.quality, ok=not problems, problems=problems))

    @cached_property
    def machine(self) -> Analysis:
        return self._gathered({key: shot.machine for key, shot in self.shots.items()})

    @cached_property
    def measured(self) -> Analysis:
        return self._gathered({key: shot.measured for key, shot in self.shots.items()})

    @cached_property
    def final(self) -> Analysis:
        """With the practitioner's grades and marks in place of the machine's."""
        grades = self.grades_of(*PARTS)
        return with_findings(self._gathered({key: shot.corrected(grades) for key, shot in self.shots.items()}), grades)

    def values_of(self, name: str) -> dict[str, Text]:
        """What a practitioner may say of a finding. The values of a custom one are in the machine's result."""
        found = (result.findings[name] for result in (self.machine, self.measured) if name in result.findings)
        return sign_of(name, [value for finding in found for value in finding.probabilities or ()]).values


def with_entries(ours: dict[str, Any], theirs: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    return {key: ours[key] for key in ours if key not in keys} | {key: theirs[key] for key in theirs if key in keys}
