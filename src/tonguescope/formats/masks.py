"""Masks of the tongue, as 0 and 1 or 0 and 255, in grey, in colour or with a palette."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from tonguescope.arrays import Mask
from tonguescope.errors import FormatError, PhotoError
from tonguescope.geometry import Size
from tonguescope.photo.reading import explained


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
    if levels.ndim == 3:
        levels = levels[..., :3].max(2)
    mask: Mask = levels > levels.max() / 2
    if not mask.any():
        raise FormatError(f"The mask {path} is empty.")
    if mask[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        raise FormatError(f"The mask {path} is white in all four corners. White must be the tongue.")
    return mask
