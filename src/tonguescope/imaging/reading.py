"""From a path, bytes, a PIL image or an array to a `Photo`."""

import io
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from tonguescope.errors import PhotoError, system_reason
from tonguescope.imaging.arrays import Affine, Pixels, Points
from tonguescope.imaging.formats import open_image
from tonguescope.imaging.gamut import conversion_to_srgb, icc_transform
from tonguescope.imaging.geometry import Size, corners, covering, resizing, shift, transform
from tonguescope.imaging.jpeg import Jpeg
from tonguescope.imaging.memory import decoding_bytes, reserved
from tonguescope.imaging.metadata import camera_name, camera_serial, time_taken
from tonguescope.imaging.photo import Decoding, Photo
from tonguescope.language import Text

PhotoSource: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image | NDArray[Any]

MAX_PIXELS = 250_000_000
MAX_SIDE = 32_000  # OpenCV's resampling stops at 32,767
# A JPEG is first decoded no larger than it takes to keep this side: enough for a tongue a tenth as long.
FIRST_DECODE_SIDE = 1900
HEADER_BYTES = 65536
MOST_KEPT_PIXELS = 52_000_000  # a larger photo is kept at a fraction of its size
OVERVIEW_REDUCTION = 4  # of a JPEG that is decoded in full at once
PART_MARGIN = 4  # pixels, for resampling
REUSED_BLOCKS = 4  # of 16 MB, which a 12 MP photo needs
BAND_PIXELS = 100_000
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


def read_photo(source: PhotoSource | Photo, *, in_full: bool = False) -> Photo:
    """Read a photo, or raise `PhotoError` with a one-line message.

    A large JPEG is decoded at a fraction of its size, and again if a small part of it is looked at.
    `in_full` says that one will be, which saves the first decoding.
    """
    if isinstance(source, Photo):
        return source
    if isinstance(source, np.ndarray):
        with explained(Text("the array", "该数组")):
            pixels = rgb_of_array(source)
        return Photo((pixels.shape[1], pixels.shape[0]), Decoding(pixels, np.eye(3)))
    if isinstance(source, Image.Image):
        with explained(Text("the image", "该图片")):
            check_size(source.size)
            return photo_of(source, b"", rgb_of_image(source), source.size, 1)
    if isinstance(source, bytes | bytearray | memoryview):
        return read_file(partial(io.BytesIO, source), Text("the photo", "该照片"), in_full)
    if isinstance(source, str | os.PathLike):
        return read_file(lambda: Path(source).open("rb"), os.fspath(source), in_full)
    raise TypeError(f"a photo is a path, bytes, a PIL image or an RGB array, not {type(source).__name__}")


@contextmanager
def explained(name: Text | str) -> Iterator[None]:
    """Turn any failure into a `PhotoError` that names the picture and the reason."""
    try:
        yield
    except Exception as error:  # decoders raise nearly every built-in kind on damaged input
        text = Text("Cannot read {name}: {reason}.", "无法读取 {name}：{reason}。")
        code = error.code if isinstance(error, PhotoError) else None
        raise PhotoError(text.format(name=name, reason=reason_for(error)), code) from error


def reason_for(error: Exception) -> Text:
    if isinstance(error, PhotoError):
        return error.text
    if isinstance(error, MemoryError):
        return Text("there is not enough memory for it", "内存不足")
    if isinstance(error, Image.DecompressionBombError):
        return Text("it has too many pixels for its format; save it as a JPEG", "像素过多，请另存为 JPEG")
    if isinstance(error, OSError) and error.strerror:
        return Text(error.strerror[0].lower() + error.strerror[1:], system_reason(error).zh)
    return Text("the file is damaged or incomplete", "文件已损坏或不完整")


def check_size(size: Size) -> None:
    if min(size) < 1:
        raise PhotoError(Text("it has no pixels", "它没有任何像素"))
    if size[0] * size[1] > MAX_PIXELS or max(size) > MAX_SIDE:
        text = Text(
            "it is {width} x {height} pixels, and the limit is {most} megapixels and {side} pixels a side",
            "它有 {width} x {height} 像素，上限是 {most} 百万像素、每边 {side} 像素",
        )
        limits = {"most": MAX_PIXELS // 10**6, "side": MAX_SIDE}
        raise PhotoError(text.format(width=size[0], height=size[1], **limits), "photo_too_large")


def least_reduction(size: Size) -> int:
    """The power of two by which a photo's sides must shrink for it to be kept."""
    return int(2 ** max(0, math.ceil(math.log2(size[0] * size[1] / MOST_KEPT_PIXELS) / 2)))


def read_file(opener: Callable[[], IO[bytes]], name: Text | str, in_full: bool) -> Photo:
    with explained(name), opener() as file:
        header = file.read(HEADER_BYTES)
        image = open_image(file, header)
        check_size(image.size)
        if isinstance(image, Jpeg):
            return read_jpeg(image, header, Detail(opener, name), in_full)
        with reserved(decoding_bytes(image, image.width * image.height)):
            pixels, reduction = rgb_of_image(image), least_reduction(image.size)
            if reduction > 1:
                pixels = cv2.resize(pixels, None, fx=1 / reduction, fy=1 / reduction, interpolation=cv2.INTER_AREA)
            photo = photo_of(image, header, pixels, image.size, reduction)
            image.close()
        return photo


def decode_jpeg(jpeg: Jpeg, share: float) -> int:
    """Decode it at no less than a share of its size, as far as memory allows, and give the reduction."""
    full_pixels = jpeg.width * jpeg.height
    reduction = jpeg.reduce_to(min(share, 1 / least_reduction(jpeg.size)))
    with reserved(decoding_bytes(jpeg, full_pixels)):
        jpeg.load()
    return reduction


def read_jpeg(jpeg: Jpeg, header: bytes, detail: "Detail", in_full: bool) -> Photo:
    full, share = jpeg.size, FIRST_DECODE_SIDE / max(jpeg.size)
    in_full = in_full and share <= 1 / 2
    reduction = decode_jpeg(jpeg, 2 * share if in_full else share)
    jpeg.check_whole()
    overview: Image.Image = jpeg
    if in_full:
        detail.decoded = jpeg, reduction
        overview, reduction = jpeg.reduce(OVERVIEW_REDUCTION), reduction * OVERVIEW_REDUCTION
    photo = photo_of(jpeg, header, rgb_of_image(overview), full, reduction)
    if reduction > least_reduction(full):
        detail.to_upright = photo.decoding.to_upright @ resizing(1 / reduction, 1 / reduction)
        detail.finest = 1 / least_reduction(full)
        photo.decode_part = detail.part
    return photo


@dataclass
class Detail:
    """A large JPEG, decoded more finely. Only the parts that are looked at become arrays."""

    opener: Callable[[], IO[bytes]]
    name: Text | str
    to_upright: Affine = field(default_factory=lambda: np.eye(3))  # from the full size
    finest: float = 1.0  # the largest share of the full size that may be decoded
    decoded: tuple[Image.Image, int] | None = None  # with its reduction

    def part(self, points: Points, share: float) -> Decoding:
        with explained(self.name):
            if not self.decoded or min(share, self.finest) > 1 / self.decoded[1]:
                with self.opener() as file:
                    jpeg = Jpeg(file)
                    self.decoded = jpeg, decode_jpeg(jpeg, share)
            image, reduction = self.decoded
            to_upright = self.to_upright @ resizing(reduction, reduction)
            box = covering(transform(np.linalg.inv(to_upright), points), image.size, PART_MARGIN)
            part = image if box == (0, 0, *image.size) else image.crop(box)
            return Decoding(rgb_of_image(part), to_upright @ shift(*box[:2]))


def photo_of(image: Image.Image, header: bytes, pixels: Pixels, full: Size, reduction: int) -> Photo:
    """Call it once the picture is loaded, because Pillow turns a TIFF upright as it loads it."""
    exif = image.getexif()
    to_upright, size = upright_map(exif.get(ExifTags.Base.Orientation, 1), full)
    return Photo(
        size,
        Decoding(pixels, to_upright @ resizing(reduction, reduction)),
        conversion_to_srgb(image, header),
        taken=time_taken(exif),
        camera=camera_name(exif),
        camera_serial=camera_serial(exif),
    )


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
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    # Band by band, the copies on the way to an array stay small and in the cache.
    rows = max(1, BAND_PIXELS // image.width)
    if image.mode == "RGB" and not image.has_transparency_data:
        # Pillow keeps four bytes a pixel. Pasting into an array's own memory is far quicker than its packing them.
        padded = np.empty((rows, image.width, 4), np.uint8)
        target = Image.frombuffer("RGBX", (image.width, rows), padded, "raw", "RGBX", 0, 1).im
        for top in range(0, image.height, rows):
            target.paste(image.im, (0, -top, image.width, image.height - top))
            cv2.cvtColor(padded[: image.height - top], cv2.COLOR_RGBA2RGB, pixels[top : top + rows])
        return pixels
    mode = "RGBA" if image.has_transparency_data else "RGB"
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        pixels[top : top + rows] = rgb_of_array(np.asarray(band.convert(mode)))
    return pixels


def rgb_of_array(array: NDArray[Any]) -> Pixels:
    """Transparent parts become black, like everything outside a photo."""
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4):
        text = Text("its shape is {shape}, not height x width x 3", "它的形状是 {shape}，而不是 高 x 宽 x 3")
        raise PhotoError(text.format(shape=array.shape))
    check_size((array.shape[1], array.shape[0]))
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        array = (array * 255).round().astype(np.uint8)
    elif array.dtype != np.uint8:
        text = Text(
            "its {kind} values are not uint8, uint16 or floats from 0 to 1",
            "它的 {kind} 数值不是 uint8、uint16 或 0 到 1 的浮点数",
        )
        raise PhotoError(text.format(kind=array.dtype))
    array = np.ascontiguousarray(array)
    if array.shape[2] == 4:
        return cv2.cvtColor(cv2.cvtColor(array, cv2.COLOR_RGBA2mRGBA), cv2.COLOR_RGBA2RGB)
    return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB) if array.shape[2] == 1 else array


def reuse_picture_memory() -> None:
    """For a process of our own that reads photo after photo: fresh memory costs as much as decoding into it."""
    Image.core.set_blocks_max(REUSED_BLOCKS)  # type: ignore[attr-defined]
