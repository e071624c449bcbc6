"""A bound on the memory that decoding takes, for each photo and for all threads together."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from tonguescope.errors import PhotoError
from tonguescope.language import Text

MOST_BYTES = 2**30
# At the peak of decoding: each decoder's own buffers, Pillow's picture and our array.
BYTES_PER_PIXEL = {"WEBP": 17, "AVIF": 14, "HEIF": 9}
USUAL_BYTES_PER_PIXEL = 7
COEFFICIENT_BYTES = 3  # a progressive JPEG is held whole, at whatever size it is decoded

_freed = threading.Condition()
_in_use = 0


def decoding_bytes(image: Image.Image, full_pixels: int) -> int:
    """What it takes to decode an opened picture, at the size that it now has."""
    held = COEFFICIENT_BYTES * full_pixels if image.info.get("progressive") else 0
    return held + image.width * image.height * BYTES_PER_PIXEL.get(image.format or "", USUAL_BYTES_PER_PIXEL)


@contextmanager
def reserved(count: int) -> Iterator[None]:
    """Wait until other threads' decoding leaves room for this many bytes."""
    global _in_use
    if count > MOST_BYTES:
        raise PhotoError(
            Text(
                "there is not enough memory for so many pixels in this format; save it as an ordinary JPEG",
                "这种格式的图片像素过多，内存不足，请另存为普通 JPEG",
            ),
            "photo_too_large",
        )
    with _freed:
        _freed.wait_for(lambda: _in_use + count <= MOST_BYTES)
        _in_use += count
    try:
        yield
    finally:
        with _freed:
            _in_use -= count
            _freed.notify_all()
