import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import typer.main
from commands import COMMAND, refused, run, succeed
from PIL import Image
from shots import encoded

from benchmarks.accuracy.colors import with_chart
from tonguescope import Analysis
from tonguescope.cli import app
from tonguescope.cli.chinese import usage_error
from tonguescope.language.commands import COMMANDS, DEFAULTS, PARAMETERS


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


def on_a_system_in(tag):
    return {"env": os.environ | {"TONGUESCOPE_LANG": "", "LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "", "LANG": tag}}


def test_the_command_follows_the_systems_language_and_so_do_its_errors(photo, tmp_path):
    done = run("check", photo, tmp_path / "张发.jpg", **on_a_system_in("zh_TW.UTF-8"))
    assert "照片可用" in done.stdout
    assert "张发.jpg" in done.stderr
    assert not re.search("[A-Za-z]", done.stderr.replace(str(tmp_path / "张发.jpg"), ""))
    assert "無法寫入" in refused("analyze", photo, "--out", photo / "out", "--lang", "zh-HK", **on_a_system_in("C"))
    assert "不能是 fr" in refused("demo", "--lang", "fr", **on_a_system_in("zh_CN.UTF-8"))


def test_json_reads_the_same_through_a_gbk_pipe(photo):
    printed = subprocess.run([*COMMAND, "check", photo, "--json"], capture_output=True).stdout
    assert json.loads(printed.decode("gbk"))["photo"] == str(photo)


def test_the_help_and_a_mistyped_option_are_in_chinese_too():
    assert "顯示本幫助" in succeed("check", "--help", "--lang", "zh-TW")
    assert refused("check", "a.jpg", "--jsn", "--lang", "zh") == "没有 --jsn 这个选项。是不是 --json？用法见 --help。\n"


def test_every_command_and_option_has_chinese_help():
    """If this fails, add it to language/commands.py."""
    commands = typer.main.get_command(app).commands
    parameters = [(name, parameter) for name, command in commands.items() for parameter in command.params]
    assert set(commands) <= set(COMMANDS)
    assert [
        (name, p.name) for name, p in parameters if p.help and not {f"{name}.{p.name}", p.name} & set(PARAMETERS)
    ] == []
    assert {p.show_default for _, p in parameters if isinstance(p.show_default, str)} <= set(DEFAULTS)


@pytest.mark.parametrize(
    "line",
    [
        "anlyze",
        "check",
        "demo x",
        "demo --out",
        "batch x",
        "batch x --out y --workers 0",
        "batch x --out y --xlsx=1",
        "serve --port x",
        "serve --port 99999",
        "export x --out y",
        "export x --out y --to z",
    ],
)
def test_no_usage_error_stays_in_english(line):
    with pytest.raises(typer.TyperException) as caught:
        typer.main.get_command(app).main(line.split(), standalone_mode=False)
    assert not re.search("[A-Za-z]+ [a-z]+", usage_error(caught.value.format_message())["zh"])
