import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shots import encoded

from benchmarks.accuracy.colors import with_chart
from tonguescope import Analysis


def run(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "tonguescope", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        **options,
    )


@pytest.fixture
def photo(pixels, tmp_path):
    path = tmp_path / "舌 [bold].png"
    path.write_bytes(encoded(pixels))
    return path


def test_json_is_the_same_result_as_python_gives(photo, result):
    done = run("analyze", photo, "--json")
    assert done.returncode == 0
    assert Analysis.from_dict(json.loads(done.stdout)) == result


def test_chinese_prints_even_where_the_locale_has_none(photo):
    done = run("analyze", photo, "--lang", "zh", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "齿痕" in done.stdout
    assert photo.name in done.stdout


def test_exit_codes_tell_unusable_from_broken_and_one_bad_file_stops_nothing(photo, tmp_path):
    blank, empty = tmp_path / "blank.png", tmp_path / "empty.jpg"
    blank.write_bytes(encoded(np.full((99, 99, 3), 128, np.uint8)))
    empty.touch()
    assert run("check", photo, blank).returncode == 1
    done = run("check", empty, tmp_path / "missing.jpg", tmp_path, photo)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 3
    assert "is usable" in done.stdout


def test_out_keeps_photos_of_the_same_name_apart(photo, result, tmp_path):
    out = tmp_path / "out"
    assert run("analyze", photo, photo, "--out", out).returncode == 0
    assert len(list(out.iterdir())) == 8
    assert np.array_equal(np.asarray(Image.open(out / f"{photo.stem}-2.mask.png")), result.tongue.mask)


def test_an_unwritable_folder_is_one_line(photo):
    done = run("analyze", photo, "--out", photo / "out")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_calibrate_makes_a_profile_that_analyze_takes(photo, pixels, tmp_path):
    chart, profile = tmp_path / "chart.png", tmp_path / "room.json"
    chart.write_bytes(encoded(with_chart(pixels, np.random.default_rng(0))))
    assert "No 24-patch chart" in run("calibrate", photo, "--out", profile).stderr
    assert run("calibrate", chart, "--out", profile).returncode == 0
    assert "exists already" in run("calibrate", chart, "--out", profile).stderr
    assert json.loads(run("analyze", photo, "--json", "--profile", profile).stdout)["color"]["profile"] == "room"


def test_the_demo_says_that_it_is_drawn(tmp_path):
    done = run("demo", "--out", tmp_path)
    assert "drawn" in done.stdout
    assert "drawn" in (tmp_path / "phantom.report.html").read_text(encoding="utf-8")
    assert Analysis.load(tmp_path / "phantom.result.json").measurements["tooth_mark_count"] == 6


def test_the_dictionary_in_the_docs_is_current():
    assert run("dictionary").stdout == (Path(__file__).parents[1] / "docs" / "measurements.md").read_text(
        encoding="utf-8"
    )
