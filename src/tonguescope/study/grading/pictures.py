"""The picture that a rater sees: the photo's own pixels, with nothing drawn on them and no name."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from tonguescope import Analyzer, PhotoError
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.imaging.geometry import Size
from tonguescope.study.ledger import content_of
from tonguescope.study.refusals import refusal

LONGEST_SIDE = 1100  # pixels
MARGIN = 1.35  # times the tongue's size; raters judge the light by the lips and skin
RECENT_PICTURES = 16


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    window: list[int]  # left, top, right and bottom in the upright photo
    size: Size  # of the upright photo


@lru_cache(maxsize=RECENT_PICTURES)
def picture_of(analyzer: Analyzer, path: Path, sha256: str, whole: bool) -> Picture:
    """The mouth; or the whole photo, if asked for or if no tongue is found. Errors keep the file's name hidden."""
    if content_of(path) != sha256:
        raise refusal("photo_replaced")
    try:
        photo = read_photo(path)
        tongue = None if whole else analyzer.analyze(photo).tongue
        window = (photo.around(np.reshape(tongue.box, (2, 2)), MARGIN) if tongue else photo.whole).round().astype(int)
        pixels, _ = photo.window(window, min(int(np.ptp(window, axis=0).max()), LONGEST_SIDE))
    except PhotoError as error:
        raise refusal("unreadable_photo") from error
    return Picture(jpeg_of(pixels, 93), window.ravel().tolist(), photo.size)
