"""Opening a file as the format that its content shows."""

import importlib
from contextlib import suppress
from typing import IO

from PIL import ExifTags, Image

from tonguescope.errors import PhotoError
from tonguescope.imaging.jpeg import JPEG_START, Jpeg
from tonguescope.language import Text

PLUGINS = {"PNG": "Png", "WEBP": "WebP", "TIFF": "Tiff", "BMP": "Bmp"}
TIFF_STARTS = (b"II*\0", b"MM\0*")
RAW_STARTS = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILMCCD-RAW", b"II\x1a\0\0\0HEAPCCDR", b"FOVb", b"\0MRM")
CANON_MARKS = (b"CR\x02\0", b"crx ")  # at byte 8 of a CR2 and a CR3
SENSOR_DATA = (32803, 34892)  # photometric interpretations: a colour filter array, and linear raw


def open_image(file: IO[bytes], header: bytes) -> Image.Image:
    """Open a picture without decoding it.

    `Image.open` is passed over because it refuses 200 MP photos unless a process-wide limit is raised.
    """
    if not header:
        raise PhotoError(Text("the file is empty", "文件是空的"))
    if is_raw(file, header):
        raise PhotoError(Text("it is a camera's raw file; export it as a JPEG", "这是相机的 RAW 文件，请先导出为 JPEG"))
    file.seek(0)
    if header.startswith(JPEG_START):
        return Jpeg(file)
    if header[4:8] == b"ftyp":
        return open_heif(file, header)
    for name, plugin in PLUGINS.items():
        importlib.import_module(f"PIL.{plugin}ImagePlugin")
        factory, accepts = Image.OPEN[name]
        if accepts and accepts(header[:16]) is True:
            return factory(file, "")
    raise PhotoError(
        Text(
            "it is not a JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP picture",
            "它不是 JPEG、PNG、HEIC、WebP、AVIF、TIFF 或 BMP 图片",
        )
    )


def is_raw(file: IO[bytes], header: bytes) -> bool:
    """Most raw files are TIFFs whose first picture is a preview."""
    if header.startswith(RAW_STARTS) or header[8:12] in CANON_MARKS:
        return True
    tags = Image.Exif()
    if header.startswith(TIFF_STARTS):
        file.seek(0)
        tags.load_from_fp(file)
    is_preview = tags.get(ExifTags.Base.NewSubfileType) == 1 and ExifTags.Base.SubIFDs in tags
    is_sensor_data = tags.get(ExifTags.Base.PhotometricInterpretation) in SENSOR_DATA
    return is_preview or is_sensor_data or ExifTags.Base.DNGVersion in tags


def open_heif(file: IO[bytes], header: bytes) -> Image.Image:
    brands = header[8 : int.from_bytes(header[:4])]
    if b"avif" in brands or b"avis" in brands:
        from PIL.AvifImagePlugin import AvifImageFile

        return AvifImageFile(file)
    if not any(brand in brands for brand in (b"hei", b"hev", b"mif1", b"msf1")):
        raise PhotoError(Text("it is a video, not a photo", "这是视频，不是照片"))
    # An extra, because its binaries hold an encoder that is under the GPL.
    with suppress(ImportError):
        from pillow_heif import HeifImageFile

        return HeifImageFile(file)  # type: ignore[no-untyped-call]
    raise PhotoError(
        Text(
            "it is a HEIC picture; save it as a JPEG, or add HEIC with `pip install pillow-heif`",
            "这是 HEIC 图片，请另存为 JPEG，或运行 `pip install pillow-heif` 以支持 HEIC",
        ),
        "heic_not_installed",
    )
