"""Writing pictures."""

import io

from PIL import Image

from tonguescope.imaging.arrays import Mask, Pixels


def jpeg_of(pixels: Pixels, quality: int = 88) -> bytes:
    """Made from pixels alone, so that nothing of the photo's metadata can come along."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality, subsampling=0)
    return buffer.getvalue()


def png_of(picture: Pixels | Mask) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
