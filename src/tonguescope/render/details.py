"""What a clinic adds to a report."""

from dataclasses import dataclass
from datetime import date

from tonguescope.imaging import Photo, PhotoSource
from tonguescope.language.added_signs import check_added_signs
from tonguescope.result import Analysis


@dataclass(frozen=True, kw_only=True)
class LastVisit:
    """An earlier visit, to print beside this one."""

    taken: date
    result: Analysis  # with the practitioner's corrections
    photo: PhotoSource | Photo | None = None
    line: str = ""
    added_signs: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ReportDetails:
    """Whose report it is, what the practitioner adds, and which version to print. Every field may be left out."""

    clinic: str = ""
    logo: bytes | None = None  # a PNG, JPEG or WebP file's content
    patient: str = ""
    number: str = ""
    age: int | None = None  # in years
    doctor: str = ""
    taken: date | None = None  # a datetime also gives the time of day, and is printed in its own time zone
    line: str = ""  # the practitioner's wording, in place of the generated description
    added_signs: tuple[str, ...] = ()  # keys of `language.added_signs.ADDED_SIGNS`
    last_visit: LastVisit | None = None
    for_patient: bool = False  # explain each sign in a sentence, and print no measurements
    tradition: bool = True  # print the traditional reading

    def __post_init__(self) -> None:
        check_added_signs(self.added_signs)
