"""From the colour space that a photo declares to sRGB."""

import io
import struct
from collections.abc import Callable
from functools import lru_cache, partial

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageCms

from tonguescope.errors import PhotoError
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, encode
from tonguescope.language import Text

Conversion = Callable[[Pixels], Pixels]

D65 = (0.3127, 0.3290)
SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
ADOBE_RGB = ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06))
ADOBE_GAMMA = 563 / 256
# ITU-T H.273's codes, which HEIC, AVIF and PNG may give in place of a profile.
UNSPECIFIED = 2
SMPTE_170 = ((0.630, 0.340), (0.310, 0.595), (0.155, 0.070))
CODED_PRIMARIES = {
    **dict.fromkeys((0, 1, UNSPECIFIED), SRGB),
    5: ((0.64, 0.33), (0.29, 0.60), (0.15, 0.06)),  # BT.601, 625 lines
    6: SMPTE_170,
    7: SMPTE_170,
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
LEVELS = np.linspace(0, 1, 256)
# Each level in linear light. Video's curves (BT.709 and its kin) describe the camera, and are shown as sRGB.
CODED_TRANSFERS: dict[int, Floats] = {
    **dict.fromkeys((0, UNSPECIFIED, 13, 1, 6, 7, 11, 12, 14, 15), LINEAR_LEVELS),
    4: LEVELS**2.2,
    5: LEVELS**2.8,
    8: LEVELS,
}
HDR_TRANSFERS = {16, 18}  # PQ and HLG
SRGB_GAMMAS = (0.43, 0.48)  # what a PNG's gAMA chunk says for sRGB


def primaries_to_xyz(primaries: tuple[tuple[float, float], ...]) -> Floats:
    *columns, white = (np.array([x, y, 1 - x - y]) / y for x, y in (*primaries, D65))
    matrix = np.stack(columns, 1)
    return np.asarray(matrix * np.linalg.solve(matrix, white))


def convert_primaries(primaries: tuple[tuple[float, float], ...], levels: Floats, pixels: Pixels) -> Pixels:
    matrix = np.linalg.solve(primaries_to_xyz(SRGB), primaries_to_xyz(primaries))
    return encode(cv2.transform(cv2.LUT(pixels, levels.astype(np.float32)), matrix))


@lru_cache(maxsize=16)
def icc_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    try:
        return ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            # The cache of one pixel is not safe to share between threads.
            ImageCms.Flags.NOCACHE,
        )
    except (OSError, ImageCms.PyCMSError) as error:
        raise PhotoError(
            Text("its colour profile is damaged, so its colours are unknown", "色彩配置文件已损坏，无法确定其颜色")
        ) from error


@lru_cache(maxsize=16)
def icc_conversion(profile: bytes) -> Conversion | None:
    """None for the many profiles that only say sRGB again."""
    transform = icc_transform(profile, "RGB")

    def convert(pixels: Pixels) -> Pixels:
        return np.asarray(transform.apply(Image.fromarray(pixels)))

    probe = np.stack(np.meshgrid(*[np.arange(40, 256, 43, dtype=np.uint8)] * 3), -1).reshape(1, -1, 3)
    return convert if cv2.absdiff(convert(probe), probe).max() > 1 else None


def coded_color(image: Image.Image, header: bytes) -> tuple[int, ...]:
    """The H.273 primaries and transfer that the file states, or "unspecified"."""
    if nclx := image.info.get("nclx_profile"):
        return nclx["color_primaries"], nclx["transfer_characteristics"]
    # Pillow passes on neither AVIF's `colr` box nor PNG's `cICP` chunk.
    marker, layout = {"AVIF": (b"colrnclx", ">HH"), "PNG": (b"\0\0\0\4cICP", ">BB")}.get(image.format or "", (b"", ""))
    start = header.find(marker, 0, -4) if marker else -1
    return struct.unpack_from(layout, header, start + len(marker)) if start >= 0 else (UNSPECIFIED, UNSPECIFIED)


def conversion_to_srgb(image: Image.Image, header: bytes) -> Conversion | None:
    """None where the pixels are sRGB already, or where the photo does not say."""
    primaries, transfer = coded_color(image, header)
    if transfer in HDR_TRANSFERS:
        raise PhotoError(
            Text("it is an HDR (PQ or HLG) picture; save it as an ordinary JPEG", "这是 HDR 图片，请另存为普通 JPEG")
        )
    if profile := image.info.get("icc_profile"):
        # Grey and CMYK profiles do not describe the RGB pixels that decoding gives.
        return None if profile[16:20] in (b"GRAY", b"CMYK", b"Lab ") else icc_conversion(profile)
    if primaries not in CODED_PRIMARIES or transfer not in CODED_TRANSFERS:
        raise PhotoError(
            Text("its colour space is a rare one; save it as an ordinary JPEG", "其色彩空间少见，请另存为普通 JPEG")
        )
    levels, gamma = CODED_TRANSFERS[transfer], None if "srgb" in image.info else image.info.get("gamma")
    if transfer == UNSPECIFIED and gamma and not SRGB_GAMMAS[0] < gamma < SRGB_GAMMAS[1]:
        levels = LEVELS ** (1 / gamma)
    if CODED_PRIMARIES[primaries] != SRGB or levels is not LINEAR_LEVELS:
        return partial(convert_primaries, CODED_PRIMARIES[primaries], levels)
    # Cameras set to Adobe RGB say so only here (the DCF "option file").
    exif = image.getexif()
    if ExifTags.IFD.Interop in exif.get_ifd(ExifTags.IFD.Exif) and exif.get_ifd(ExifTags.IFD.Interop).get(1) == "R03":
        return partial(convert_primaries, ADOBE_RGB, LEVELS**ADOBE_GAMMA)
    return None
