"""What a clinic sets once: its report's heading, and its cameras' calibrations."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import StringConstraints

from tonguescope.calibration.profile import Profile
from tonguescope.clinic.edits import Editable

Line = Annotated[str, StringConstraints(max_length=100)]


@dataclass(frozen=True)
class ReportSettings(Editable):
    FORMAT = "tonguescope report settings"
    VERSION = 1
    PATHS = ("(clinic|doctor|logo|for_patient|last_visit|tradition)",)

    clinic: Line = ""
    doctor: Line = ""
    logo: str = ""  # a PNG file, in base 64
    for_patient: bool = False
    last_visit: bool = False
    tradition: bool = True


def profile_id(profile: Profile) -> str:
    """The same for the same correction, whatever it is called."""
    return hashlib.sha256(repr(profile.mapping).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Calibration(Editable):
    FORMAT = "tonguescope calibration"
    VERSION = 1
    PATHS = ("(profile).(name)", "(camera)")

    profile: Profile
    # The camera whose photos it corrects. "" is none; None is one that was in use before cameras were told apart.
    camera: str | None = ""
    made: datetime | None = None

    @property
    def id(self) -> str:
        return profile_id(self.profile)
