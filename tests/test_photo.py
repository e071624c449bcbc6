import io
import struct
import sys
import zlib
from datetime import datetime

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from shots import SRGB_TO_ADOBE, as_p3, color_gap, encoded, heic, overlap, p3_profile, values

import tonguescope
from tonguescope import PhotoError
from tonguescope.imaging import read_photo
from tonguescope.imaging.color_spaces import to_linear
from tonguescope.imaging.geometry import shift


def seen(source):
    return read_photo(source).pixels()


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


def png_chunk(name, content):
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "HEIC"])
def test_every_format_gives_the_same_findings_whatever_the_file_is_called(kind, pixels, result, tmp_path):
    path = tmp_path / "舌象 照片" / "张三.jpeg"
    path.parent.mkdir()
    path.write_bytes(
        heic(pixels) if kind == "HEIC" else encoded(pixels, kind, **({} if kind == "TIFF" else {"quality": 95}))
    )
    found = tonguescope.analyze(path)
    assert values(found) == values(result)
    assert color_gap(found, result) < 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(kind, orientation, pixels):
    stored = Image.fromarray(pixels).resize((62, 68))
    exif = stored.getexif()
    exif[ExifTags.Base.Orientation] = orientation
    data = encoded(stored, kind, exif=exif.tobytes() if kind != "TIFF" else exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    assert upright.shape[0] == (62 if orientation > 4 else 68)
    assert difference(seen(data), upright) < 0.5
    assert difference(seen(Image.open(io.BytesIO(data))), upright) < 0.5


def test_a_turned_heic_is_upright(pixels):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert difference(seen(heic(np.rot90(pixels).copy(), exif=exif.tobytes())), pixels) < 3


@pytest.mark.parametrize("carrier", ["icc", "heic", "png"])
def test_display_p3_is_converted(carrier, pixels):
    wide = as_p3(pixels)
    plain = encoded(wide)
    data = {
        "icc": lambda: encoded(wide, icc_profile=p3_profile()),
        "heic": lambda: heic(wide, color_primaries=12, transfer_characteristics=13, matrix_coefficients=6),
        "png": lambda: plain[:33] + png_chunk(b"cICP", bytes([12, 13, 0, 1])) + plain[33:],
    }[carrier]()
    assert np.abs(wide.mean((0, 1)) - pixels.mean((0, 1))).max() > 5
    assert np.abs(seen(data).mean((0, 1)) - pixels.mean((0, 1))).max() < 1


def test_adobe_rgb_that_only_exif_declares_is_converted(pixels):
    wide = (255 * (to_linear(pixels) @ SRGB_TO_ADOBE.T) ** (256 / 563)).round().astype(np.uint8)
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: 65535, ExifTags.IFD.Interop: {1: "R03"}}
    assert difference(seen(encoded(wide, "JPEG", quality=100, subsampling=0, exif=exif)), pixels) < 1.2


def test_sixteen_bits_cmyk_alpha_and_arrays_read_the_same(pixels):
    deep = pixels.astype(np.uint16) * 257
    opaque = np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])
    sources = [
        *(cv2.imencode(suffix, deep[..., ::-1])[1].tobytes() for suffix in (".png", ".tif")),
        encoded(Image.fromarray(pixels).convert("CMYK"), "JPEG", quality=100),
        encoded(opaque),
        deep,
        pixels / 255,
        np.asfortranarray(pixels),
    ]
    for source in sources:
        assert difference(seen(source), pixels) < 1


def test_sixteen_bit_grey_keeps_its_range():
    assert seen(encoded(np.full((8, 8), 128 * 257, np.uint16))).tolist() == [[[128] * 3] * 8] * 8


def test_what_hides_under_transparency_is_not_analysed(pixels):
    assert tonguescope.analyze(encoded(np.dstack([pixels, np.zeros(pixels.shape[:2], np.uint8)]))).tongue is None


def test_a_large_turned_jpeg_gives_positions_in_the_upright_photo(pixels, result):
    large = cv2.resize(pixels, None, fx=6, fy=6)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    found = tonguescope.analyze(encoded(np.rot90(large).copy(), "JPEG", quality=92, exif=exif))
    assert found.tongue.mask.shape == large.shape[:2]
    assert overlap(found.tongue.mask[3::6, 3::6], result.tongue.mask) > 0.98


def test_a_close_view_of_a_large_jpeg_has_its_full_detail():
    stripes = np.zeros((3000, 4000, 3), np.uint8)
    stripes[:, ::2] = 200
    close = read_photo(encoded(stripes, "JPEG", quality=95)).view(shift(-1000, -1000), (32, 32))
    assert difference(close, stripes[1000:1032, 1000:1032]) < 5


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"name,age\n", "not a JPEG"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "video"),
        (b"\xff\xd8\xff\xe0junk", "damaged"),
    ],
)
def test_what_is_not_a_photo_is_refused_with_its_reason(content, reason):
    with pytest.raises(PhotoError, match=reason):
        tonguescope.analyze(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "HEIC"])
def test_half_a_file_is_refused(kind, pixels):
    data = heic(pixels) if kind == "HEIC" else encoded(pixels, kind)
    with pytest.raises(PhotoError, match="incomplete"):
        tonguescope.analyze(data[: len(data) // 2])


def test_the_pixel_limit_is_enforced_from_the_header_and_lets_200_megapixels_by():
    def claiming(width, height):
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
        return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b"")

    with pytest.raises(PhotoError, match="limit is 250 megapixels"):
        read_photo(claiming(20000, 20000))
    assert read_photo(encoded(Image.new("L", (16320, 12240)), "JPEG")).size == (16320, 12240)


def test_a_damaged_profile_is_named(pixels):
    with pytest.raises(PhotoError, match="colour profile"):
        read_photo(encoded(pixels, icc_profile=b"nonsense" * 30))


def test_without_pillow_heif_only_heic_is_lost(pixels, monkeypatch):
    data = heic(pixels)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert read_photo(encoded(pixels, "JPEG")).size == pixels.shape[1::-1]
    with pytest.raises(PhotoError, match="pip install pillow-heif"):
        read_photo(data)


@pytest.mark.parametrize(
    "array",
    [
        np.zeros((3, 40, 40), np.uint8),
        np.zeros((0, 5, 3), np.uint8),
        np.full((9, 9, 3), 200.0),
        np.full((9, 9, 3), np.nan),
    ],
)
def test_an_ambiguous_array_is_refused(array):
    with pytest.raises(PhotoError):
        read_photo(array)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIC"])
@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("2026:03:14 09:26:53", datetime(2026, 3, 14, 9, 26, 53)),
        ("2026-03-14T09:26:53+08:00", datetime(2026, 3, 14, 9, 26, 53)),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
    ],
)
def test_a_photo_says_when_it_was_taken_and_not_when_it_was_edited(kind, written, taken, pixels):
    exif = Image.Exif()
    exif[ExifTags.Base.DateTime] = "2026:11:01 12:00:00"
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: written}
    corner, tags = pixels[:64, :64].copy(), exif.tobytes()
    assert read_photo(heic(corner, exif=tags) if kind == "HEIC" else encoded(corner, kind, exif=tags)).taken == taken
