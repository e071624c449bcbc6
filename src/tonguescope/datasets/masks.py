"""Masks of the tongue, as 0 and 1 or 0 and 255, in grey, in colour or with a palette."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from tonguescope.errors import FormatError, PhotoError
from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.geometry import Size
from tonguescope.imaging.reading import explained

MOST_CLASSES = 8


def misfit(mask: Size, photo: Size) -> str:
    return "the mask is {} x {}, and the upright photo is {} x {}".format(*mask, *photo)


def read_mask(path: Path, size: Size | None = None) -> Mask:
    """`size` is the upright photo's."""
    with explained(str(path)), Image.open(path) as image:
        if size and sorted(image.size) != sorted(size):
            raise PhotoError(misfit(image.size, size))
        upright = ImageOps.exif_transpose(image)
        if upright.has_transparency_data:
            upright = upright.convert("RGBA").convert("RGBa")
        levels = np.asarray(upright.convert("RGB") if upright.mode in ("P", "CMYK") else upright)
        if size and upright.size != size:
            raise PhotoError(misfit(upright.size, size))
        # Soft edges and JPEG give many levels. A few mean several classes.
        few = np.unique(levels) if upright.mode[0] in "IF" else upright.getcolors(MOST_CLASSES)
        if few is not None and 2 < len(few) <= MOST_CLASSES:
            raise PhotoError(f"the mask has {len(few)} classes, and it may have only background and tongue")
    if levels.ndim == 3:
        levels = levels[..., :3].max(2)
    mask: Mask = levels > levels.max() / 2
    if not mask.any():
        raise FormatError(f"The mask {path} is empty.")
    if mask[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        raise FormatError(f"The mask {path} is white in all four corners. White must be the tongue.")
    return mask
