"""A patient's record."""

import uuid
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import StringConstraints

from tonguescope.clinic.edits import Editable, now

Sex = Literal["", "female", "male", "other"]
EARLIEST_YEAR = 1900


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Patient(Editable):
    FORMAT = "tonguescope patient"
    VERSION = 2  # version 1 lacks only fields that have defaults
    PATHS = ("(name|number|sex|born|note)",)

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    number: Annotated[str, StringConstraints(strip_whitespace=True, max_length=50)] = ""  # the clinic's own
    sex: Sex = ""
    born: date | None = None
    note: str = ""
    id: str = field(default_factory=new_id)
    added: datetime = field(default_factory=now)
    merged: tuple[str, ...] = ()  # the ids of the patients who turned out to be this one

    def age_on(self, day: date) -> int | None:
        """Whole years; None if the birth date is unknown or later."""
        if not self.born or self.born > day:
            return None
        return day.year - self.born.year - ((day.month, day.day) < (self.born.month, self.born.day))
