"""How often one picture, saved in another way, gives the same findings.

python -m benchmarks.formats DATA [validation]
"""

import io
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image
from shots import SRGB_TO_ADOBE, as_p3, encoded, p3_profile

import tonguescope
from benchmarks.accuracy.signs import TONGUE_FINDINGS
from benchmarks.accuracy.study import TONGUE_SETS, Study, value_of
from benchmarks.figures import table
from tonguescope.imaging.color_spaces import to_linear

PER_SET = 20
# What is stored, for each EXIF orientation to show the picture upright.
STORED_AS = dict(
    enumerate(
        ("FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_90", "TRANSVERSE", "ROTATE_270"), 2
    )
)


def oriented(pixels, number):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = code = 2 + number % 7
    return encoded(Image.fromarray(pixels).transpose(Image.Transpose[STORED_AS[code]]), exif=exif, compress_level=1)


def adobe(pixels, _):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.IFD.Interop] = {1: "R03"}
    levels = 255 * (to_linear(pixels) @ SRGB_TO_ADOBE.T) ** (256 / 563)
    return encoded(levels.round().astype(np.uint8), "JPEG", quality=95, exif=exif)


def resized(pixels, factor):
    return cv2.resize(
        pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    )


def deep(pixels):
    return pixels.astype(np.uint16) * 257


def deep_heic(pixels, _):
    pillow_heif.from_bytes("RGB;16", pixels.shape[1::-1], deep(pixels).tobytes()).save(
        buffer := io.BytesIO(), quality=70
    )
    return buffer.getvalue()


SAVED = {
    "TIFF, BMP": lambda pixels, number: encoded(pixels, ("TIFF", "BMP")[number % 2]),
    "16-bit PNG": lambda pixels, _: cv2.imencode(".png", deep(pixels)[..., ::-1])[1].tobytes(),
    "CMYK TIFF": lambda pixels, _: encoded(Image.fromarray(pixels).convert("CMYK"), "TIFF"),
    "each EXIF orientation": oriented,
    "Display P3 PNG": lambda pixels, _: encoded(as_p3(pixels), icc_profile=p3_profile(), compress_level=1),
    "Adobe RGB JPEG, quality 95": adobe,
    "JPEG, quality 90": lambda pixels, _: encoded(pixels, "JPEG", quality=90),
    "WebP, quality 90": lambda pixels, _: encoded(pixels, "WEBP", quality=90),
    "AVIF, quality 85": lambda pixels, _: encoded(pixels, "AVIF", quality=85, speed=9),
    "10-bit HEIC, quality 70": deep_heic,
    "three quarters of the size": lambda pixels, _: resized(pixels, 0.75),
    "twice the size": lambda pixels, _: resized(pixels, 2),
    "JPEG, 4,000 px long": lambda pixels, _: encoded(resized(pixels, 4000 / max(pixels.shape)), "JPEG", quality=90),
}

if __name__ == "__main__":
    study = Study(Path(sys.argv[1]), tonguescope.Analyzer(), (sys.argv[2:] or ["test"])[0])
    examples = [example for source in TONGUE_SETS for example in study.tongues(source)[:PER_SET]]
    rows = []
    for form, save in SAVED.items():
        pairs = [(study.result(e), tonguescope.analyze(save(e.pixels(), number))) for number, e in enumerate(examples)]
        same = np.array([[value_of(a, name) == value_of(b, name) for name in TONGUE_FINDINGS] for a, b in pairs])
        worst = same.mean(0).argmin()
        least = f"`{TONGUE_FINDINGS[worst]}` {same[:, worst].mean():.3f}" if not same.all() else ""
        rows.append((form, f"{same.mean():.3f}", least, f"{same.all(1).mean():.3f}"))
    print(table((f"{len(examples)} photos, saved as", "findings the same", "the least steady", "all the same"), rows))
