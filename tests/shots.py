"""Making and comparing test photos."""

import io
import struct

import numpy as np
import pillow_heif
from PIL import Image

import tonguescope
from tonguescope.imaging.color_spaces import from_linear, to_linear
from tonguescope.phantom import Phantom

# Published matrices, so that the product's own derivation is checked against something.
SRGB_TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
SRGB_TO_ADOBE = np.array([[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]])
P3_PRIMARIES_D50 = {
    b"r": (0.5151, 0.2412, -0.0011),
    b"g": (0.2920, 0.6922, 0.0419),
    b"b": (0.1571, 0.0666, 0.7841),
}


def encoded(picture, kind="PNG", **options):
    buffer = io.BytesIO()
    (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(buffer, kind, **options)
    return buffer.getvalue()


def heic(pixels, **options):
    buffer = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(pixels)).save(buffer, quality=95, chroma=444, **options)
    return buffer.getvalue()


def p3_profile():
    def fixed(*numbers):
        return struct.pack(f">{len(numbers)}i", *(round(number * 65536) for number in numbers))

    curve = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(0.9642, 1, 0.8249)}
    for channel, xyz in P3_PRIMARIES_D50.items():
        tags |= {channel + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz), channel + b"TRC": curve}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(body), len(content))
        body += content
    header = struct.pack(">I4x", start + len(body)) + b"\4\0\0\0mntrRGB XYZ " + bytes(12) + b"acsp"
    return (
        (header.ljust(68, b"\0") + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0")
        + struct.pack(">I", len(tags))
        + table
        + body
    )


def as_p3(pixels):
    return from_linear(to_linear(pixels) @ SRGB_TO_P3.T).round().astype(np.uint8)


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()


def values(result):
    return {name: finding.value for name, finding in result.findings.items()}


def marks(result, kind):
    return [mark for mark in result.marks if mark.kind == kind]


def analyze_phantom(**settings):
    return tonguescope.analyze(Phantom(**settings).draw().pixels)


def color_gap(first, second):
    return np.linalg.norm(first.lab("body") - second.lab("body"))
