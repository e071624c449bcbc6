"""From a path, bytes, a PIL image or an array to a `Photo`."""

import importlib
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from tonguescope.errors import PhotoError
from tonguescope.imaging.arrays import Affine, Pixels, Points
from tonguescope.imaging.gamut import conversion_to_srgb, icc_transform
from tonguescope.imaging.geometry import Size, corners, resizing, shift, transform
from tonguescope.imaging.photo import Decoding, Photo

PhotoSource: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image | NDArray[Any]

MAX_PIXELS = 250_000_000
MAX_SIDE = 32_000  # OpenCV's resampling stops at 32,767
# A JPEG is first decoded no larger than it takes to keep this side: enough for a tongue a tenth as long.
FIRST_DECODE_SIDE = 1900
HEADER_BYTES = 65536
JPEG_START = b"\xff\xd8\xff"
PART_MARGIN = 4  # pixels, for resampling
REUSED_BLOCKS = 4  # of 16 MB, which a 12 MP photo needs
BAND_PIXELS = 100_000
PLUGINS = {"JPEG": "Jpeg", "PNG": "Png", "WEBP": "WebP", "TIFF": "Tiff", "BMP": "Bmp"}
# What each EXIF orientation does to the stored x and y.
ORIENTATIONS = {
    2: ((-1, 0), (0, 1)),
    3: ((-1, 0), (0, -1)),
    4: ((1, 0), (0, -1)),
    5: ((0, 1), (1, 0)),
    6: ((0, -1), (1, 0)),
    7: ((0, -1), (-1, 0)),
    8: ((0, 1), (-1, 0)),
}


def read_photo(source: PhotoSource | Photo) -> Photo:
    """Raises `PhotoError`, with a one-line message, for anything that is not a whole photo."""
    if isinstance(source, Photo):
        return source
    if isinstance(source, np.ndarray):
        with explained("the array"):
            pixels = rgb_of_array(source)
        return Photo((pixels.shape[1], pixels.shape[0]), Decoding(pixels, np.eye(3)))
    if isinstance(source, Image.Image):
        with explained("the image"):
            check_size(source.size)
            return photo_of(source, b"", source.size, 1)
    if isinstance(source, bytes | bytearray | memoryview):
        return read_file(partial(io.BytesIO, source), "the photo")
    if isinstance(source, str | os.PathLike):
        return read_file(lambda: Path(source).open("rb"), os.fspath(source))
    raise TypeError(f"a photo is a path, bytes, a PIL image or an RGB array, not {type(source).__name__}")


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except PhotoError as error:
        raise PhotoError(f"Cannot read {name}: {error}.") from error
    except MemoryError as error:
        raise PhotoError(f"Cannot read {name}: there is not enough memory for it.") from error
    except Image.DecompressionBombError as error:
        raise PhotoError(f"Cannot read {name}: it has too many pixels for its format; save it as a JPEG.") from error
    except Exception as error:  # decoders raise nearly every built-in kind on damaged input
        reason = getattr(error, "strerror", None) or "the file is damaged or incomplete"
        raise PhotoError(f"Cannot read {name}: {reason[0].lower()}{reason[1:]}.") from error


def check_size(size: Size) -> None:
    if min(size) < 1:
        raise PhotoError("it has no pixels")
    if size[0] * size[1] > MAX_PIXELS or max(size) > MAX_SIDE:
        limit = f"{MAX_PIXELS // 10**6} megapixels and {MAX_SIDE} pixels a side"
        raise PhotoError(f"it is {size[0]} x {size[1]} pixels, and the limit is {limit}")


def read_file(opener: Callable[[], IO[bytes]], name: str) -> Photo:
    with explained(name), opener() as file:
        header = file.read(HEADER_BYTES)
        file.seek(0)
        image = open_image(file, header)
        full = image.size
        check_size(full)
        reduction = drafted(image, FIRST_DECODE_SIDE / max(full)) if image.format in ("JPEG", "MPO") else 1
        photo = photo_of(image, header, full, reduction)
    if reduction > 1:
        photo.decode_part = Detail(
            opener, name, photo.decoding.to_upright @ resizing(1 / reduction, 1 / reduction)
        ).part
    return photo


def drafted(jpeg: Image.Image, share: float) -> int:
    """Has it decode at no less than this share of its size, and gives how many times smaller that is."""
    full = jpeg.size
    jpeg.draft(None, (max(1, int(full[0] * share)), max(1, int(full[1] * share))))
    return round(max(full) / max(jpeg.size))


@dataclass
class Detail:
    """A large JPEG decoded again, more finely. Only the parts that are looked at become arrays."""

    opener: Callable[[], IO[bytes]]
    name: str
    to_upright: Affine  # from the full size
    decoded: tuple[Image.Image, int] | None = None  # with its reduction

    def part(self, points: Points, share: float) -> Decoding:
        with explained(self.name):
            if not self.decoded or min(share, 1) > 1 / self.decoded[1]:
                with self.opener() as file:
                    image = open_image(file, JPEG_START)
                    self.decoded = image, drafted(image, share)
                    image.load()
            image, reduction = self.decoded
            to_upright = self.to_upright @ resizing(reduction, reduction)
            stored = transform(np.linalg.inv(to_upright), points)
            left, top = (stored.min(0) - PART_MARGIN).clip(0, np.subtract(image.size, 1)).astype(int).tolist()
            right, bottom = (stored.max(0) + PART_MARGIN).clip((left + 1, top + 1), image.size).astype(int).tolist()
            whole = (left, top, right, bottom) == (0, 0, *image.size)
            return Decoding(
                rgb_of_image(image if whole else image.crop((left, top, right, bottom))), to_upright @ shift(left, top)
            )


def open_image(file: IO[bytes], header: bytes) -> Image.Image:
    """The content decides the format.

    `Image.open` is passed over because it refuses 200 MP photos unless a process-wide limit is raised.
    """
    if not header:
        raise PhotoError("the file is empty")
    if header[4:8] == b"ftyp":
        return open_heif(file, header)
    for name, plugin in PLUGINS.items():
        importlib.import_module(f"PIL.{plugin}ImagePlugin")
        factory, accepts = Image.OPEN[name]
        if accepts and accepts(header[:16]) is True:
            return factory(file, "")
    raise PhotoError("it is not a JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP picture")


def open_heif(file: IO[bytes], header: bytes) -> Image.Image:
    brands = header[8 : int.from_bytes(header[:4])]
    if b"avif" in brands or b"avis" in brands:
        from PIL.AvifImagePlugin import AvifImageFile

        return AvifImageFile(file)
    if not any(brand in brands for brand in (b"hei", b"hev", b"mif1", b"msf1")):
        raise PhotoError("it is a video or a raw file, not a photo")
    try:
        from pillow_heif import HeifImageFile
    except ImportError as error:
        raise PhotoError("it is a HEIC picture, which needs `pip install pillow-heif`") from error
    return HeifImageFile(file)  # type: ignore[no-untyped-call]


def photo_of(image: Image.Image, header: bytes, full: Size, reduction: int) -> Photo:
    pixels = rgb_of_image(image)
    # Read only now, because Pillow turns a TIFF upright as it loads it.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    to_upright, size = upright_map(orientation, full if reduction > 1 else image.size)
    decoding = Decoding(pixels, to_upright @ resizing(reduction, reduction))
    return Photo(size, decoding, conversion_to_srgb(image, header), taken=time_taken(image))


def time_taken(image: Image.Image) -> datetime | None:
    """When the shutter was pressed. EXIF's plain DateTime is passed over, because editors rewrite it."""
    tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    for tag in (ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized):
        with suppress(ValueError, TypeError):  # a camera whose clock is unset writes blanks or zeros
            year, month, day, hour, minute, second = map(int, re.findall(r"\d{1,4}", tags.get(tag, ""))[:6])
            return datetime(year, month, day, hour, minute, second)
    return None


def upright_map(orientation: int, stored: Size) -> tuple[Affine, Size]:
    matrix = np.eye(3)
    matrix[:2, :2] = ORIENTATIONS.get(orientation, np.eye(2))
    moved = transform(matrix, corners(stored))
    width, height = np.ptp(moved, axis=0).round().astype(int).tolist()
    return shift(*(-0.5 - moved.min(0))) @ matrix, (width, height)


def rgb_of_image(image: Image.Image) -> Pixels:
    image.load()
    profile = image.info.get("icc_profile")
    if image.mode == "CMYK" and profile and profile[16:20] == b"CMYK":
        image = icc_transform(profile, "CMYK").apply(image)
    if image.mode.startswith("I"):
        return rgb_of_array(np.asarray(image).clip(0, 65535).astype(np.uint16))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    # Pillow copies a picture twice on the way to an array. Band by band, the copies stay small and in the cache.
    rows = max(1, BAND_PIXELS // image.width)
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        pixels[top : top + rows] = rgb_of_array(np.asarray(band if band.mode == mode else band.convert(mode)))
    return pixels


def rgb_of_array(array: NDArray[Any]) -> Pixels:
    """Transparent parts become black, like everything outside a photo."""
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4):
        raise PhotoError(f"its shape is {array.shape}, not height x width x 3")
    check_size((array.shape[1], array.shape[0]))
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        array = (array * 255).round().astype(np.uint8)
    elif array.dtype != np.uint8:
        raise PhotoError(f"its {array.dtype} values are not uint8, uint16 or floats from 0 to 1")
    array = np.ascontiguousarray(array)
    if array.shape[2] == 4:
        return cv2.cvtColor(cv2.cvtColor(array, cv2.COLOR_RGBA2mRGBA), cv2.COLOR_RGBA2RGB)
    return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB) if array.shape[2] == 1 else array


def reuse_picture_memory() -> None:
    """For a process of our own that reads photo after photo: fresh memory costs as much as decoding into it."""
    Image.core.set_blocks_max(REUSED_BLOCKS)  # type: ignore[attr-defined]
