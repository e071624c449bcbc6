"""Where and when a photo was taken, and so which calibration it may have."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from tonguescope.clinic.edits import now
from tonguescope.clinic.patient import EARLIEST_YEAR
from tonguescope.clinic.settings import Calibration
from tonguescope.imaging import Photo, jpeg_of

KEPT_SIDE = 2560  # pixels; leaves a tongue a tenth of the frame at the working size
KEPT_QUALITY = 95
# A chart may be photographed after the day's patients, and a camera's clock may be in another time zone.
CLOCK_SLACK = timedelta(days=1)
FIRST_DIGITAL_YEAR = 1990


@dataclass(frozen=True)
class Source:
    """What the page knows of an upload."""

    kind: Literal["camera", "file", "phone"] = "file"
    camera: str = ""  # the live camera's name
    modified: datetime | None = None  # a file's time, which is never before its photo's


def is_possible(moment: datetime, earliest: int = EARLIEST_YEAR) -> bool:
    return earliest <= moment.year <= now().year + 1 and moment.timestamp() <= (now() + CLOCK_SLACK).timestamp()


def time_of(photo: Photo, source: Source) -> datetime:
    """The photo's own time, else its file's, else the present."""
    known = (moment for moment in (photo.taken, source.modified) if moment and is_possible(moment, FIRST_DIGITAL_YEAR))
    return next(known, now()).astimezone()


def camera_of(photo: Photo, source: Source) -> str:
    """A live camera's name, or the one in the photo. A device that writes none is known by the size of its files."""
    if source.kind == "camera":
        return source.camera
    named = f"{photo.camera} {photo.camera_serial}".strip()
    return named or ("" if source.kind == "phone" else "{} × {}".format(*photo.size))


def calibration_for(calibrations: Iterable[Calibration], camera: str, taken: datetime) -> Calibration | None:
    """The camera's latest calibration at that time."""
    valid = [
        one
        for one in calibrations
        if camera and one.camera == camera and (not one.made or one.made <= taken + CLOCK_SLACK)
    ]
    return max(reversed(valid), key=lambda one: one.made.timestamp() if one.made else 0, default=None)


def plain_jpeg(photo: Photo) -> bytes:
    """Upright, sRGB, and made from pixels alone, so that no location or other metadata is kept."""
    pixels, _ = photo.window(photo.whole, min(KEPT_SIDE, max(photo.size)))
    return jpeg_of(pixels, KEPT_QUALITY)
