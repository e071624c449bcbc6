"""Masks of the tongue, as 0 and 1 or 0 and 255, in grey, in colour or with a palette."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from tonguescope.errors import FormatError
from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.geometry import Size
from tonguescope.imaging.reading import explained
from tonguescope.language import Text

MOST_CLASSES = 8
OTHER_SIZE = Text(
    "The mask {path} is {mask[0]} x {mask[1]}, and the upright photo is {photo[0]} x {photo[1]}.",
    "掩膜 {path} 为 {mask[0]} x {mask[1]}，而摆正后的照片是 {photo[0]} x {photo[1]}。",
)
SEVERAL_CLASSES = Text(
    "The mask {path} has {count} classes, and it may have only background and tongue.",
    "掩膜 {path} 有 {count} 个类别，但只能有背景和舌体。",
)
EMPTY = Text("The mask {path} is empty.", "掩膜 {path} 是空的。")
INVERTED = Text(
    "The mask {path} is white in all four corners. White must be the tongue.",
    "掩膜 {path} 的四角都是白色。白色应表示舌体。",
)


def read_mask(path: Path, size: Size | None = None) -> Mask:
    """Read a mask upright. Raise if it does not have the upright photo's `size`."""
    with explained(str(path)), Image.open(path) as image:
        stored = image.size
    # Before it is decoded, so that a huge file is refused at once.
    if size and sorted(stored) != sorted(size):
        raise FormatError(OTHER_SIZE.format(path=path, mask=stored, photo=size))
    with explained(str(path)), Image.open(path) as image:
        upright = ImageOps.exif_transpose(image)
        if upright.has_transparency_data:
            upright = upright.convert("RGBA").convert("RGBa")
        levels = np.asarray(upright.convert("RGB") if upright.mode in ("P", "CMYK") else upright)
    if size and upright.size != size:
        raise FormatError(OTHER_SIZE.format(path=path, mask=upright.size, photo=size))
    # Soft edges and JPEG give many levels. A few mean several classes.
    few = np.unique(levels) if upright.mode[0] in "IF" else upright.getcolors(MOST_CLASSES)
    if few is not None and 2 < len(few) <= MOST_CLASSES:
        raise FormatError(SEVERAL_CLASSES.format(path=path, count=len(few)))
    if levels.ndim == 3:
        levels = levels[..., :3].max(2)
    mask: Mask = levels > levels.max() / 2
    if not mask.any():
        raise FormatError(EMPTY.format(path=path))
    if mask[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        raise FormatError(INVERTED.format(path=path))
    return mask
