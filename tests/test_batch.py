import os
import re
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import psutil
import pyarrow.parquet
import pytest
import xlsxwriter
from commands import COMMAND, batch, refused
from python_calamine import CalamineWorkbook
from shots import encoded

from tonguescope.phantom import Phantom
from tonguescope.render import describe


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
    assert rows["舌.PNG"]["description"] == describe(result)
    assert float(rows["舌.PNG"]["body_lab_a"]) == pytest.approx(result.measurements["body_lab_a"], abs=0.01)
    assert len(list((folder / "out" / "masks").iterdir())) == 2


def test_other_studies_are_not_input_and_other_tables_are_not_written_over(folder, tmp_path):
    assert batch(folder, folder / "out", "--pictures").keys() == batch(folder, tmp_path / "second").keys()
    (tmp_path / "results.csv").write_text("photo,grade")
    assert "Move it" in refused("batch", folder, "--out", tmp_path)


def test_only_what_changed_is_done_again(folder, pixels, tmp_path):
    out = tmp_path / "out"
    mask = out / batch(folder, out, "--masks")["舌.PNG"]["mask_file"]
    written = mask.stat().st_mtime_ns
    (folder / "b" / "舌.PNG").write_bytes(encoded(pixels[:450]))
    assert batch(folder, out, "--masks")["b/舌.PNG"]["reason"] == "tongue_cut_off"
    assert mask.stat().st_mtime_ns == written


@pytest.fixture(scope="module")
def many(tmp_path_factory, pixels):
    """A folder, and the table of an unbroken run on it."""
    folder, out = tmp_path_factory.mktemp("many"), tmp_path_factory.mktemp("unbroken")
    for number in range(120):
        (folder / f"{number}.jpg").write_bytes(encoded(pixels[number // 2 :], "JPEG")[: 900 if number == 7 else None])
    batch(folder, out, "--masks")
    return folder, (out / "results.csv").read_bytes()


def started(folder, out, masks, *options):
    """A run that has got this far."""
    process = subprocess.Popen([*COMMAND, "batch", folder, "--out", out, "--masks", *options])
    while len(list(out.glob("masks/*.png"))) < masks:
        assert process.poll() is None
        time.sleep(0.01)
    return process


def test_a_run_killed_three_times_gives_the_same_table(many, tmp_path):
    folder, unbroken = many
    for stop in (10, 30, 50):
        with started(folder, tmp_path, stop) as process:
            process.kill()
    assert not (tmp_path / "results.csv").exists()
    batch(folder, tmp_path, "--masks")
    assert (tmp_path / "results.csv").read_bytes() == unbroken


def test_a_run_that_loses_a_worker_gives_the_same_table(many, tmp_path):
    folder, unbroken = many
    with started(folder, tmp_path, 110, "--workers", "1") as process:
        max(psutil.Process(process.pid).children(), key=lambda child: child.memory_info().rss).kill()
    assert (tmp_path / "results.csv").read_bytes() == unbroken


def test_a_cluster_that_loses_a_worker_gives_the_same_table(many, tmp_path):
    from distributed import LocalCluster

    folder, unbroken = many
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        closing(LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback)) as cluster,
        started(folder, tmp_path, 20, "--scheduler", cluster.scheduler_address) as process,
    ):
        os.kill(cluster.workers[0].pid, signal.SIGTERM)
    assert process.returncode == 0
    assert (tmp_path / "results.csv").read_bytes() == unbroken


def test_two_runs_cannot_share_a_folder(many, tmp_path):
    with started(many[0], tmp_path, 1) as process:
        psutil.Process(process.pid).suspend()
        try:
            assert "another run" in refused("batch", many[0], "--out", tmp_path)
        finally:
            process.kill()


def test_every_format_holds_the_same_table_and_text_stays_text(folder, tmp_path):
    with xlsxwriter.Workbook(folder / "list.xlsx", {"strings_to_formulas": False}) as workbook:
        sheet = workbook.add_worksheet()
        for index, cells in enumerate([("图片", "患者", "note"), ("舌.PNG", 7, "=1+1"), ("gone", "007", "<b>")]):
            sheet.write_row(index, 0, cells)
    rows = batch(folder / "list.xlsx", tmp_path / "out", "--xlsx", "--parquet")
    header, *cells = (
        CalamineWorkbook.from_path(tmp_path / "out" / "results.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    parquet = pyarrow.parquet.read_table(tmp_path / "out" / "results.parquet").to_pylist()
    for first, second in ([dict(zip(header, row, strict=True)) for row in cells], parquet):
        assert list(first) == list(rows["舌.PNG"])
        assert (first["patient"], first["note"], second["patient"], second["status"]) == ("7", "=1+1", "007", "error")
        assert first["body_lab_a"] == float(rows["舌.PNG"]["body_lab_a"])


def test_a_resaved_copy_is_a_duplicate_and_another_tongue_is_not(folder, pixels, tmp_path):
    small = cv2.resize(pixels, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    (folder / "b" / "small.jpg").write_bytes(encoded(small, "JPEG", quality=70))
    (folder / "b" / "other.png").write_bytes(encoded(Phantom(tooth_marks=6, seed=4).draw().pixels[:, 60:]))
    rows = batch(folder, tmp_path / "out")
    assert (rows["b/small.jpg"]["duplicate_of"], rows["b/other.png"]["duplicate_of"]) == ("舌.PNG", "")


def test_the_page_puts_the_least_sure_first_and_keeps_names_as_text(folder, pixels, tmp_path):
    name = "&amp;.png" if os.name == "nt" else "<i>blurred.png"
    (folder / name).write_bytes(encoded(cv2.GaussianBlur(pixels, (0, 0), 7)))
    rows = batch(folder, tmp_path / "out", "--lang", "zh")
    page = Path(tmp_path, "out", "study.html").read_text("utf-8")
    ranks = [float(rank) for rank in re.findall(r"<b>([01]\.\d\d)</b>", page.partition('id="sheet"')[2])]
    assert ranks == sorted(round(float(row["sureness"]), 2) for row in rows.values() if row["sureness"])
    assert float(rows[name]["sureness"]) < float(rows["舌.PNG"]["sureness"])
    assert name not in page and "6 张中有 1 张" in page and "half.jpg" in page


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
        result.findings["fissures"].value,
        "007",
    )
    assert float(masked["width_to_length"]) > float(plain["width_to_length"]) + 0.1
    assert (gone["status"], gone["patient"]) == ("error", "3")
