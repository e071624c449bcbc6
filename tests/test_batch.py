import csv
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import numpy as np
import pytest
from shots import encoded


def command(source, out, *options):
    return [sys.executable, "-m", "tonguescope", "batch", str(source), "--out", str(out), "--workers", "2", *options]


def batch(source, out, *options):
    subprocess.run(command(source, out, *options), check=True)
    with (out / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["photo"]: row for row in csv.DictReader(file)}


@pytest.fixture
def folder(tmp_path, pixels):
    photos = tmp_path / "照片"
    (photos / "b").mkdir(parents=True)
    files = {
        "舌.PNG": encoded(pixels),
        "b/舌.PNG": encoded(pixels),
        "=1+1.jpg": encoded(np.full((99, 99, 3), 128, np.uint8), "JPEG"),
        "empty.jpg": b"",
        "half.jpg": encoded(pixels, "JPEG")[:3000],
        "._舌.PNG": b"resource fork",
        "notes.txt": b"not a photo",
    }
    for name, content in files.items():
        (photos / name).write_bytes(content)
    return photos


def test_each_photo_has_one_row_with_its_status(folder, result):
    for _ in range(2):  # the second run must not take the first one's pictures for photos
        rows = batch(folder, folder / "out", "--masks", "--pictures")
    statuses = {
        "'=1+1.jpg": "unusable",
        "empty.jpg": "error",
        "half.jpg": "error",
        "舌.PNG": "usable",
        "b/舌.PNG": "usable",
    }
    assert {name: row["status"] for name, row in rows.items()} == statuses
    assert (rows["'=1+1.jpg"]["reason"], rows["b/舌.PNG"]["duplicate_of"], rows["舌.PNG"]["duplicate_of"]) == (
        "no_face",
        "舌.PNG",
        "",
    )
    assert rows["舌.PNG"]["fissures"] == result.findings["fissures"].value
    assert float(rows["舌.PNG"]["body_lab_a"]) == pytest.approx(result.measurements["body_lab_a"], abs=0.01)
    assert len(list((folder / "out" / "masks").iterdir())) == 2


def test_only_what_changed_is_done_again(folder, pixels, tmp_path):
    out = tmp_path / "out"
    mask = out / batch(folder, out, "--masks")["舌.PNG"]["mask_file"]
    written = mask.stat().st_mtime_ns
    (folder / "b" / "舌.PNG").write_bytes(encoded(pixels[:450]))
    assert batch(folder, out, "--masks")["b/舌.PNG"]["reason"] == "tongue_cut_off"
    assert mask.stat().st_mtime_ns == written


def rows_done(out):
    with suppress(sqlite3.Error), closing(sqlite3.connect(out / "progress.sqlite")) as ledger:
        return ledger.execute("SELECT count(*) FROM rows").fetchone()[0]
    return 0


def test_a_run_killed_three_times_gives_the_same_table(folder, pixels, tmp_path):
    for number in range(120):
        (folder / f"{number}.jpg").write_bytes(encoded(pixels[number // 2 :], "JPEG"))
    batch(folder, tmp_path / "unbroken")
    for stop in (10, 30, 50):
        with subprocess.Popen(command(folder, tmp_path / "broken")) as process:
            while rows_done(tmp_path / "broken") < stop and process.poll() is None:
                time.sleep(0.01)
            process.kill()
    assert not (tmp_path / "broken" / "results.csv").exists()
    batch(folder, tmp_path / "broken")
    assert (tmp_path / "broken" / "results.csv").read_bytes() == (tmp_path / "unbroken" / "results.csv").read_bytes()


def test_a_lists_columns_and_masks_carry_through(folder, result, tmp_path):
    mask = result.tongue.mask.astype(np.uint8)
    mask[480:] = 0
    (folder / "mask.png").write_bytes(encoded(mask))
    lines = ["Study", "Photo;Patient;fissures;mask", "舌.PNG;=张三;none;", "b\\舌.PNG;007;;mask.png", "gone.jpg;3;;"]
    (folder / "list.csv").write_text("\n".join(lines), encoding="utf-8")
    plain, masked, gone = batch(folder / "list.csv", tmp_path / "out").values()
    assert (plain["patient"], plain["listed_fissures"], plain["fissures"], masked["patient"]) == (
        "'=张三",
        "none",
        "severe",
        "007",
    )
    assert float(masked["width_to_length"]) > float(plain["width_to_length"]) + 0.1
    assert (gone["status"], gone["patient"]) == ("error", "3")
