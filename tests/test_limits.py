"""Too much input, too little memory or disk, and no network."""

import os
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest
import xlsxwriter
from commands import COMMAND, refused, succeed
from shots import encoded

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and strace")


def limited(name, most):
    import resource

    # Each thread reserves address space, so the cap would otherwise depend on the number of cores.
    def limit():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        resource.setrlimit(getattr(resource, name), (most, most))

    return {"preexec_fn": limit}


def black_png(side):
    """A bit a pixel, so that it is quick to make."""

    def chunk(name, content):
        return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))

    header, rows = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), bytes(side * (1 + side // 8))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, pixels):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "photos").mkdir()
    (folder / "photos" / "photo.png").write_bytes(encoded(pixels))
    (folder / "over.png").write_bytes(black_png(20_000))
    (folder / "within.png").write_bytes(black_png(15_600))
    (folder / "mask.csv").write_text("photo,mask\nphotos/photo.png,over.png")
    for name in ("zeros.jpg", "zeros.csv", "zeros.json"):
        with (folder / name).open("wb") as file:
            file.truncate(3 * 10**9)
    with xlsxwriter.Workbook(folder / "stray.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write(0, 0, "photo")
        sheet.write(30_000, 2000, "x")
    with zipfile.ZipFile(folder / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(201 * 10**6))
    return folder


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("analyze over.png", "the limit is"),
        ("analyze within.png", "not enough memory"),
        ("analyze zeros.jpg", "not a JPEG"),
        ("analyze photos/photo.png --profile zeros.json", "over 20 MB"),
        ("batch zeros.csv --out out", "a line has over"),
        ("batch stray.xlsx --out out", "stray cell"),
        ("batch bomb.xlsx --out out", "unpacks to over"),
        ("train zeros.json", "over 50 MB"),
        ("train mask.csv", "too many pixels"),
    ],
)
def test_too_much_is_refused_within_a_gigabyte(arguments, reason, folder):
    assert reason in refused(*arguments.split(), cwd=folder, **limited("RLIMIT_AS", 10**9))


def test_an_ordinary_photo_fits_in_a_gigabyte(folder):
    assert "usable" in succeed("analyze", "photos/photo.png", cwd=folder, **limited("RLIMIT_AS", 10**9))


@pytest.mark.parametrize("most", [1000, 40_000])
@pytest.mark.parametrize("command", ["analyze photos/photo.png", "batch photos --xlsx --pictures", "demo"])
def test_a_full_disk_gives_one_line_and_no_half_written_file(command, most, folder, tmp_path):
    succeed(*command.split(), "--out", tmp_path / "whole", cwd=folder)
    said = refused(*command.split(), "--out", tmp_path / "cut", cwd=folder, **limited("RLIMIT_FSIZE", most))
    assert said.startswith("Cannot") and said.count("\n") == 1
    for file in (tmp_path / "cut").rglob("*"):
        if file.is_file() and "sqlite" not in file.name:
            assert file.read_bytes() == (tmp_path / "whole" / file.relative_to(tmp_path / "cut")).read_bytes()


def test_an_export_to_a_full_disk_leaves_nothing(folder, tmp_path):
    succeed("batch", folder / "photos", "--out", tmp_path / "study")
    export = "export", tmp_path / "study", "--to", "coco", "--out", tmp_path / "labels"
    assert "Cannot write" in refused(*export, **limited("RLIMIT_FSIZE", 40_000))
    assert [path.name for path in tmp_path.iterdir()] == ["study"]


@pytest.mark.parametrize("command", ["analyze photos/photo.png", "batch photos", "demo"])
def test_a_read_only_folder_is_named(command, folder):
    """Not even root can write here."""
    assert refused(*command.split(), "--out", "/sys/results", cwd=folder).startswith("Cannot write /sys/results")


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("command", ["analyze photos/photo.png", "batch photos --xlsx --parquet --pictures"])
def test_no_network_socket_is_opened(command, folder, tmp_path):
    trace = ["strace", "-f", "-e", "trace=socket,connect,execve", "-o", tmp_path / "calls"]
    subprocess.run([*trace, *COMMAND, *command.split(), "--out", tmp_path / "out"], cwd=folder, check=True)
    calls = (tmp_path / "calls").read_text()
    assert "execve(" in calls and "AF_INET" not in calls and "connect(" not in calls
