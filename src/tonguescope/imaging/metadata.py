"""What a photo's EXIF says of when, and with what, it was taken."""

import re
from contextlib import suppress
from datetime import datetime

from PIL import ExifTags, Image


def time_taken(exif: Image.Exif) -> datetime | None:
    """When the shutter was pressed. EXIF's plain DateTime is passed over, because editors rewrite it."""
    tags = exif.get_ifd(ExifTags.IFD.Exif)
    for tag in (ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized):
        with suppress(ValueError):  # a camera whose clock is unset writes blanks or zeros
            year, month, day, hour, minute, second = map(int, re.findall(r"\d{1,4}", words(tags.get(tag)))[:6])
            return datetime(year, month, day, hour, minute, second)
    return None


def camera_name(exif: Image.Exif) -> str:
    """The make and model, without the make said twice."""
    make, model = words(exif.get(ExifTags.Base.Make)), words(exif.get(ExifTags.Base.Model))
    return model if model.casefold().startswith(make.casefold()) else f"{make} {model}".strip()


def camera_serial(exif: Image.Exif) -> str:
    return words(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.BodySerialNumber))


def words(value: object) -> str:
    """A tag's text, without its padding."""
    return " ".join(value.replace("\0", " ").split()) if isinstance(value, str) else ""
