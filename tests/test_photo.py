import io
import struct
import sys
import threading
import zlib
from datetime import datetime

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from shots import SRGB_TO_ADOBE, as_p3, color_gap, encoded, heic, overlap, p3_profile, values

import tonguescope
from tonguescope import PhotoError
from tonguescope.imaging import memory, read_photo, reading
from tonguescope.imaging.backdrop import without_backdrop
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
    assert read_photo(encoded(Image.new("L", (16320, 12240), 128), "JPEG")).size == (16320, 12240)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_answers_to_our_limit_and_leaves_pillows_alone(pixels, monkeypatch, progressive):
    content = encoded(pixels, "JPEG", progressive=progressive)
    expected = np.asarray(Image.open(io.BytesIO(content)))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10_000)
    assert np.array_equal(read_photo(content).decoding.pixels, expected)
    assert Image.MAX_IMAGE_PIXELS == 10_000
    size_at = content.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    with pytest.raises(PhotoError, match="limit is 250 megapixels"):
        read_photo(content[:size_at] + struct.pack(">HH", 20000, 20000) + content[size_at + 4 :])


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


def test_a_photo_names_its_camera_once(pixels):
    for make, model, name in [("Canon", "Canon EOS R6\0", "Canon EOS R6"), ("Apple ", "iPhone 15", "Apple iPhone 15")]:
        exif = Image.Exif()
        exif.update({ExifTags.Base.Make: make, ExifTags.Base.Model: model})
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.BodySerialNumber: "0421"}
        photo = read_photo(encoded(pixels[:16, :16], "JPEG", exif=exif))
        assert (photo.camera, photo.camera_serial) == (name, "0421")
    assert read_photo(encoded(pixels[:16, :16], "JPEG")).camera == ""


JPEG_KINDS = [{}, {"progressive": True}, {"optimize": True, "subsampling": 0}, {"restart_marker_rows": 1}]


@pytest.mark.parametrize("options", JPEG_KINDS)
@pytest.mark.parametrize("share", [0.4, 0.55])
def test_a_jpeg_cut_short_and_closed_again_is_refused(share, options, pixels):
    data = encoded(pixels, "JPEG", quality=90, **options)
    with pytest.raises(PhotoError, match="incomplete"):
        read_photo(data[: int(share * len(data))] + b"\xff\xd9")


@pytest.mark.parametrize("options", JPEG_KINDS)
def test_a_jpeg_that_lacks_only_its_last_bytes_is_read(options, pixels):
    data = encoded(pixels, "JPEG", quality=90, **options)
    for lost in (1, 2, 3, 9, 20):
        assert difference(seen(data[:-lost]), seen(data)) < 0.1


def test_a_jpeg_that_truly_ends_in_grey_is_read_whatever_follows_it(pixels):
    padded = cv2.copyMakeBorder(pixels, 0, 100, 0, 0, cv2.BORDER_CONSTANT, value=(128, 128, 128))
    assert difference(seen(encoded(padded, "JPEG", quality=95) + b"a motion photo's video"), padded) < 2


@pytest.mark.parametrize(
    "tags",
    [
        {ExifTags.Base.DNGVersion: b"\1\4\0\0"},
        {ExifTags.Base.NewSubfileType: 1, ExifTags.Base.SubIFDs: 8},  # as in a NEF or an ARW
    ],
)
def test_a_raw_files_preview_is_not_taken_for_the_photo(tags, pixels):
    with pytest.raises(PhotoError, match="raw file"):
        read_photo(encoded(pixels, "TIFF", tiffinfo=tags))


@pytest.mark.parametrize("start", [b"FUJIFILMCCD-RAW 0201", b"II*\0\x10\0\0\0CR\2\0", b"\0\0\0\x18ftypcrx \0\0\0\1"])
def test_other_raw_files_are_named(start):
    with pytest.raises(PhotoError, match="raw file") as refusal:
        read_photo(start + bytes(100))
    assert "RAW" in refusal.value.text["zh"]


@pytest.mark.parametrize(("code", "gamma"), [(8, 1), (4, 2.2), (5, 2.8)])
@pytest.mark.parametrize("carrier", ["avif", "cICP", "gAMA"])
def test_the_transfer_curve_is_honoured(carrier, code, gamma, pixels):
    part = pixels[250:378, 200:328]
    stored = (255 * to_linear(part) ** (1 / gamma)).round().astype(np.uint8)
    if carrier == "avif":
        data = encoded(stored, "AVIF", quality=100, subsampling="4:4:4", speed=10)
        start = data.index(b"colrnclx") + 10
        data = data[:start] + struct.pack(">H", code) + data[start + 2 :]
    else:
        content = bytes([1, code, 0, 1]) if carrier == "cICP" else struct.pack(">I", round(100_000 / gamma))
        data = encoded(stored)[:33] + png_chunk(carrier.encode(), content) + encoded(stored)[33:]
    assert difference(seen(data), part) < 1.5


def test_a_tiny_webp_of_a_vast_picture_is_refused_before_it_is_decoded():
    data = bytearray(encoded(np.zeros((8, 8, 3), np.uint8), "WEBP", lossless=True))
    data[21:25] = struct.pack("<I", 12_999 | 12_999 << 14)
    with pytest.raises(PhotoError, match="not enough memory") as refusal:
        read_photo(data)
    assert refusal.value.code == "photo_too_large"


def test_decoding_waits_while_other_threads_hold_the_memory(pixels):
    reader = threading.Thread(target=read_photo, args=[encoded(pixels[:64, :64])])
    with memory.reserved(memory.MOST_BYTES):
        reader.start()
        reader.join(0.3)
        assert reader.is_alive()
    reader.join(10)
    assert not reader.is_alive()


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_vast_photo_is_kept_smaller_with_its_own_coordinates(kind, pixels, monkeypatch):
    monkeypatch.setattr(reading, "MOST_KEPT_PIXELS", pixels[..., 0].size // 2)
    photo = read_photo(encoded(pixels, kind))
    assert photo.size == pixels.shape[1::-1]
    assert photo.decoding.pixels.size == pixels.size // 4
    assert difference(photo.pixels(), pixels) < 2.5


def test_a_large_photo_of_a_whole_face_is_decoded_once(pixels, monkeypatch):
    scene = np.full((4000, 3000, 3), 90, np.uint8)
    scene[2000 : 2000 + pixels.shape[0], 1200 : 1200 + pixels.shape[1]] = pixels
    decode, decodings = reading.decode_jpeg, []
    monkeypatch.setattr(reading, "decode_jpeg", lambda *given: decodings.append(decode(*given)) or decodings[-1])
    photo = read_photo(encoded(scene, "JPEG", quality=95), in_full=True)
    assert difference(photo.view(shift(-1200, -2000), pixels.shape[1::-1]), pixels) < 2
    assert decodings == [1]


@pytest.mark.parametrize("color", [(255, 255, 255), (0, 0, 0), (30, 30, 34)])
@pytest.mark.parametrize("margins", [(300, 400, 0, 0), (0, 0, 151, 77), (203, 500, 41, 41)])
def test_a_screenshots_bars_and_captions_are_set_aside(margins, color, pixels):
    shot = cv2.copyMakeBorder(pixels, *margins, cv2.BORDER_CONSTANT, value=color)
    top, _, left, _ = margins
    if top:
        cv2.putText(shot, "9:41  Photos", (20, 60), cv2.FONT_HERSHEY_SIMPLEX, 1, (120, 120, 120), 2)
    photo = without_backdrop(read_photo(shot))
    assert photo.size == shot.shape[1::-1]
    assert photo.whole.tolist() == [[left, top], [left + pixels.shape[1], top + pixels.shape[0]]]
    assert photo.pixels().sum() == pixels.sum()


def test_an_ordinary_photo_has_no_backdrop(pixels):
    photo = read_photo(pixels)
    assert without_backdrop(photo) is photo
