"""Running `batch` again loses nothing, and a folder's contents are neither missed nor misread."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image
from shots import encoded
from studies import command, rows_of, write_list

from tonguescope import TonguescopeError

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def here(tmp_path, pixels, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for name, picture in (("a", pixels), ("b", pixels[:, ::-1])):
        Path(f"photos/{name}.bmp").write_bytes(encoded(picture, "BMP"))
    write_list(Path("list.csv"), [{"photo": "a.bmp"}, {"photo": "b.bmp"}])


def batch(*options, source="photos"):
    return command("batch", source, "--out", "study", *options)


def table(name="results.csv"):
    return {row["photo"]: row for row in rows_of(Path("study", name))}


def outputs():
    return {path.name: path.read_bytes() for path in Path("study").iterdir() if "sqlite" not in path.name}


def refused(*options, source="photos"):
    before = outputs()
    with pytest.raises(TonguescopeError) as refusal:
        batch(*options, source=source)
    assert outputs() == before
    return refusal.value


@pytest.mark.parametrize(("folder", "code"), [("fotos", "no_photo_folder"), (".", "photos_not_found")])
def test_a_mistyped_photo_folder_changes_nothing(here, folder, code):
    batch("--photos", "photos", source="list.csv")
    assert refused("--photos", folder, source="list.csv").code == code
    assert batch("--photos", "photos", source="list.csv")[1] == []


def test_a_table_that_would_lose_results_is_kept(here):
    batch("--photos", "photos", source="list.csv")
    Path("photos/b.bmp").unlink()
    assert "have none now: 1" in batch("--photos", "photos", source="list.csv")[0]
    assert (table()["b.bmp"]["status"], table("results.earlier-1.csv")["b.bmp"]["status"]) == ("error", "usable")


def test_edited_tables_are_kept_and_untouched_ones_are_not(here):
    batch("--xlsx")
    fresh = outputs()
    for turn in (1, 2):
        edits = {
            "results.csv": fresh["results.csv"].replace(b"usable", b"mine %d" % turn),
            "results.xlsx": b"%d" % turn,
        }
        for name, content in edits.items():
            Path("study", name).write_bytes(content)
        assert f"results.csv had been edited, and is kept as results.edited-{turn}.csv" in batch()[0]
        assert [outputs()[f"results.edited-{turn}.{kind}"] for kind in ("csv", "xlsx")] == list(edits.values())
    batch()
    assert len(outputs()) == 7 and outputs()["results.csv"] == fresh["results.csv"]
    assert outputs()["results.xlsx"].startswith(b"PK")  # renewed without --xlsx


def test_a_workbook_that_the_user_saved_is_left_alone(here):
    batch()
    Path("study/results.xlsx").write_text("mine")
    batch()
    assert outputs()["results.xlsx"] == b"mine"


def draw_spots(name, count):
    """Export the study afresh, and add boxes to one photo's labels."""
    shutil.rmtree("fix", ignore_errors=True)
    command("export", "study", "--to", "labelme", "--out", "fix")
    (path,) = Path("fix").glob(f"{name}-*.json")
    labels = json.loads(path.read_text("utf-8"))
    labels["shapes"] = [shape for shape in labels["shapes"] if shape["label"] != "spot"] + [
        {"label": "spot", "shape_type": "rectangle", "points": [[200 + 9 * n, 300], [205 + 9 * n, 305]]}
        for n in range(count)
    ]
    path.write_text(json.dumps(labels))


def spot_counts():
    return [row["corrected"] and float(row["spot_count"]) for row in table().values()]


def test_corrections_are_remembered_through_later_rounds_until_forgotten(here):
    batch()
    draw_spots("a", 17)
    batch("--corrections", "fix")
    draw_spots("b", 19)
    batch("--corrections", "fix")
    shutil.rmtree("fix")
    printed, analysed = batch()
    assert spot_counts() == [17, 19] and not analysed and "Applied the corrections from" in printed
    assert "is kept as results.earlier-1.csv" in batch("--forget-corrections")[0]
    assert spot_counts() == ["", ""]


def test_a_lists_encoding_is_not_taken_for_the_labelling_tools(here):
    Path("list.csv").write_bytes("照片\nphotos/a.bmp".encode("gbk"))
    shapes = [{"label": "裂纹", "shape_type": "rectangle", "points": [[200, 300], [260, 340]]}]
    Path("a.json").write_text(json.dumps({"imagePath": "photos/a.bmp", "shapes": shapes}, ensure_ascii=False), "utf-8")
    batch("--encoding", "gbk", "--corrections", "a.json", source="list.csv")
    assert [table()["photos/a.bmp"][name] for name in ("corrected", "fissure_count")] == ["fissure", "1.0"]


def test_a_replaced_photo_is_done_again_and_a_touched_one_is_not(here, pixels):
    batch()
    status = Path("photos/a.bmp").stat()
    Path("photos/a.bmp").write_bytes(encoded(pixels // 20, "BMP"))
    os.utime("photos/a.bmp", ns=(status.st_atime_ns, status.st_mtime_ns))
    os.utime("photos/b.bmp", (0, 0))
    assert Path("photos/a.bmp").stat().st_size == status.st_size
    assert batch("--lang", "zh")[1] == ["a.bmp"]
    assert table()["a.bmp"]["status"] == "unusable" and table()["b.bmp"]["description"].startswith("舌")


def test_every_picture_in_a_folder_has_a_row_and_the_rest_is_counted(here, pixels, monkeypatch):
    jpeg = encoded(pixels[::4, ::4], "JPEG")
    files = {
        "c.jpe": jpeg,
        "mmexport": jpeg,
        "d.gif": encoded(pixels[:9, :9], "GIF"),
        "e.dng": b"raw",
        "notes.txt": b"BM",
    }
    files |= {"README": b"", "$RECYCLE.BIN/f.jpg": jpeg, "locked/g.jpg": jpeg, "../elsewhere/h.jpg": jpeg}
    for name, content in files.items():
        Path("photos", name).parent.mkdir(exist_ok=True)
        Path("photos", name).write_bytes(content)
    for link, target in {"linked": "elsewhere", "twice": "elsewhere", "loop": "photos", "up": "."}.items():
        Path("photos", link).symlink_to(Path(target).absolute(), target_is_directory=True)
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    printed, _ = batch()
    unreadable = {name: row["status"] == "error" for name, row in table().items()}
    assert unreadable == dict.fromkeys(["a.bmp", "b.bmp", "c.jpe", "mmexport", "linked/h.jpg"], False) | {
        "d.gif": True,
        "e.dng": True,
    }
    for shown in (printed, Path("study/study.html").read_text("utf-8")):
        assert "not pictures: 2 (no ending (1), .txt (1))" in shown and "could not be read: 1, such as" in shown


@pytest.mark.parametrize("refuses", ["open", "replace"])
def test_a_table_that_excel_has_open_leaves_every_output_as_it_was(here, refuses, pixels, monkeypatch):
    """Windows refuses to open such a file for writing, or if it was opened during the run, to move it."""
    batch("--xlsx")
    Path("photos/c.png").write_bytes(encoded(pixels[40:]))
    method = getattr(Path, refuses)

    def locked(path, *arguments, **options):
        if path == Path("study/results.xlsx") and (refuses == "replace" or arguments == ("r+b",)):
            raise PermissionError(13, "Access is denied", str(path))
        return method(path, *arguments, **options)

    with monkeypatch.context() as windows:
        windows.setattr(Path, refuses, locked)
        assert "results.xlsx is open in another program" in str(refused())
    assert batch()[1] == (["c.png"] if refuses == "open" else [])
    assert len(table()) == len(outputs()) == 3


def test_pictures_show_only_the_mouth_unless_asked(here, monkeypatch):
    asked = []

    def annotate(*_, face_photo):
        asked.append(face_photo)
        return Image.new("RGB", (9, 9))

    monkeypatch.setattr("tonguescope.render.annotate", annotate)
    batch("--pictures")
    batch("--pictures", "--face-photo")
    assert asked == [False, False, True, True]


def test_a_study_of_the_first_release_exports_and_goes_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(STORED / "study-1", ".", dirs_exist_ok=True)
    with closing(sqlite3.connect("study/progress.sqlite")) as db:
        db.executescript(Path("progress.sql").read_text("utf-8"))
    command("export", "study", "--to", "labelme", "--out", "fix")
    (labels,) = Path("fix").glob("*.json")
    assert json.loads(labels.read_text("utf-8"))["shapes"][0]["label"] == "tongue"
    released = outputs()["results.csv"]
    assert "The earlier results.csv is kept" in batch()[0]
    assert outputs()["results.earlier-1.csv"] == released
    versions = [name for name in table("results.earlier-1.csv")["a.jpg"] if name.endswith("_version")]
    assert len(versions) == 6 and set(versions) <= table()["a.jpg"].keys()
