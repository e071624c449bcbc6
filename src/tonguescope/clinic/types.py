"""What a clinic keeps."""

import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from tonguescope.calibration.profile import Profile
from tonguescope.errors import TonguescopeError
from tonguescope.language import Text
from tonguescope.result import Analysis, Finding, Polygon
from tonguescope.signs import sign_of
from tonguescope.signs.amending import with_findings
from tonguescope.stored import Stored

Intake = Literal["food", "drink", "brushing"]
MOST_OUTLINE_POINTS = 2000


class NotFound(TonguescopeError):
    """There is no such record."""


def new_id() -> str:
    return uuid.uuid4().hex


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Patient(Stored):
    FORMAT = "tonguescope patient"
    VERSION = 1

    name: str
    number: str = ""  # the clinic's own
    note: str = ""
    id: str = field(default_factory=new_id)
    added: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Review:
    """The practitioner's word on a visit."""

    outline: Polygon | None = None
    findings: dict[str, str] = field(default_factory=dict)
    intake: tuple[Intake, ...] = ()  # in the half hour before the photo
    note: str = ""

    def __post_init__(self) -> None:
        self.note.encode()  # half a surrogate pair could not be stored
        if self.outline is not None and not 3 <= len(self.outline) <= MOST_OUTLINE_POINTS:
            raise ValueError(f"an outline has 3 to {MOST_OUTLINE_POINTS} points")


@dataclass(frozen=True)
class Visit(Stored):
    FORMAT = "tonguescope visit"
    VERSION = 1

    machine: Analysis  # never changed by a review
    review: Review = field(default_factory=Review)
    remeasured: Analysis | None = None  # within the practitioner's outline
    whole_face: bool = False
    profile: Profile | None = None  # in force when the photo was taken
    patient: str | None = None  # None until it is kept
    id: str = field(default_factory=new_id)
    taken: datetime = field(default_factory=now)

    @property
    def measured(self) -> Analysis:
        return self.remeasured or self.machine

    @property
    def final(self) -> Analysis:
        """With the practitioner's grades in place of the machine's, less any marks that they contradict."""
        grades = {name: Finding(value, (value,), None, "practitioner") for name, value in self.review.findings.items()}
        return with_findings(self.measured, grades)

    def values_of(self, name: str) -> dict[str, Text]:
        """What a practitioner may say of a finding. The machine's result holds the values of one of their own."""
        found = (result.findings[name] for result in (self.machine, self.measured) if name in result.findings)
        return sign_of(name, [value for finding in found for value in finding.probabilities or ()]).values
