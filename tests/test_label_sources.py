"""The app's export, the grading folder and class folders, as `train` and `evaluate` take them."""

import base64
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from shots import encoded

from tonguescope import Profile, TonguescopeError
from tonguescope.calibration.mapping import Mapping
from tonguescope.datasets.sources import read_labels
from tonguescope.learning.checks import check_labels
from tonguescope.learning.custom.planning import Method, plan
from tonguescope.learning.report import describe_labels
from tonguescope.learning.seen import seen_groups, with_seen
from tonguescope.models.manifest import Manifest

PROFILE = Profile("warm", "chart", Mapping.of(np.diag([1.1, 0.9, 0.7])))


def photo(number):
    return encoded(np.random.default_rng(number).integers(0, 255, (8, 8, 3), np.uint8))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(*sources, findings=(), **options):
    labels = read_labels(list(sources), list(findings), **options)
    check_labels(labels)
    return labels


def export(confirmed=True):
    """Ten visits, with one moisture and one lip colour among their grades, and a finding of a custom model."""
    rows = [
        "image,mask,patient,profile,fissures,moisture,lip_color,寒热,machine_fissures,machine_moisture,machine_寒热"
    ]
    for number in range(10):
        grade, lone = ("mild", "none")[number % 2], "dry,pale" if number == 0 else ","
        machine = grade if confirmed and number else "severe"
        rows.append(f"images/{number}.jpg,,p{number},profiles/a.json,{grade},{lone},{'寒热'[number % 2]},{machine},,寒")
    files = {f"clinic/images/{number}.jpg": photo(number) for number in range(10)}
    return files | {"clinic/labels.csv": "\ufeff" + "\r\n".join(rows), "clinic/profiles/a.json": PROFILE.to_json()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "given", ["labels.zip", "windows.zip", "unpacked", "unpacked/clinic", "unpacked/clinic/labels.csv"]
)
def test_the_apps_export_trains_as_downloaded(given, tmp_path):
    write(tmp_path / "unpacked", export() | {"__MACOSX/._clinic": "x"})
    zipped(tmp_path / "labels.zip", export())
    zipped(tmp_path / "windows.zip", {name.replace("/", "\\"): content for name, content in export().items()})
    labels = read(tmp_path / given)
    planned = plan(labels, labels.samples, Method())
    assert [sample.profile for sample in labels.samples] == [PROFILE] * 10 and not labels.unused
    assert (list(planned.manifest.heads), list(planned.skipped)) == (["fissures", "寒热"], ["moisture", "lip_color"])
    assert not any("fissures" in sample.corrections_only for sample in labels.samples)


def test_an_export_of_corrections_alone_is_known_for_one(tmp_path):
    labels = read(write(tmp_path, export(confirmed=False)))
    assert all("fissures" in sample.corrections_only for sample in labels.samples)
    assert "fissures, moisture are all corrections" in describe_labels(labels)


def test_a_finding_that_was_asked_for_and_cannot_be_learned_stops_training(tmp_path):
    labels = read(write(tmp_path, export()), findings=["fissures", "moisture"])
    with pytest.raises(
        TonguescopeError, match="moisture cannot be learned: it needs grades from 5 patients, and has 1"
    ):
        plan(labels, labels.samples, Method())


def test_a_zip_is_unpacked_only_into_a_folder_that_goes(tmp_path):
    archive = zipped(tmp_path / "labels.zip", export() | {"../../outside.txt": "x"})
    (scratch := tmp_path / "scratch").mkdir()
    program = (
        "import pathlib, sys, tempfile; from tonguescope.datasets.sources import read_labels; "
        "tempfile.tempdir = sys.argv[2]; print(read_labels([pathlib.Path(sys.argv[1])], []).samples[0].path)"
    )
    assert str(scratch) in subprocess.check_output([sys.executable, "-c", program, archive, scratch], text=True)
    assert sorted(tmp_path.rglob("*")) == [archive, scratch]


def test_a_damaged_or_inflating_zip_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("tonguescope.datasets.archives.LARGEST_SMALL_ZIP", 1000)
    with pytest.raises(TonguescopeError, match="50 times its size"):
        read(zipped(tmp_path / "a.zip", {"labels.csv": bytes(10**6)}))
    with pytest.raises(TonguescopeError, match="damaged"):
        read(write(tmp_path, {"b.zip": zipped(tmp_path / "b.zip", export()).read_bytes()[:-30]}) / "b.zip")


def test_the_grading_folder_gives_its_votes_its_settled_grades_and_its_boxes(tmp_path):
    rows = "photo,rater,fissures,ulcer", "{0},Li,mild,no", "{0},Wu,mild,yes", "{0},consensus,severe,", "{1},Li,none,no"
    boxes = {
        "images": [{"id": 1, "file_name": "../photos/1.png", "width": 8, "height": 8}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 1, 4, 4]}],
        "categories": [{"id": 1, "name": "spot"}],
    }
    grades = "\n".join(rows).format("../photos/0.png", "../photos/1.png")
    write(tmp_path / "photos", {"0.png": photo(0), "1.png": photo(1)})
    write(
        tmp_path / "graded",
        {"grading.sqlite": "", "grades.csv": grades, "looks.csv": "?", "boxes.json": json.dumps(boxes)},
    )
    labels = read(tmp_path / "graded")
    assert [(s.grade("fissures"), s.grade("ulcer"), len(s.boxes("spot"))) for s in labels.samples] == [
        ("severe", "", 0),
        ("none", "no", 1),
    ]
    assert labels.samples[0].shares("fissures") == {"severe": 1}
    assert "| fissures | 1 | 1.000 |" in describe_labels(labels)


@pytest.mark.parametrize(
    ("layout", "split"), [("{}", ""), ("set/images/{}/day 1", ""), ("val/{}", "validation"), ("{}/Test", "test")]
)
def test_a_folder_for_each_class_is_read_with_the_finding_named(layout, split, tmp_path):
    write(tmp_path, {f"{layout.format(name)}/a.png": photo(number) for number, name in enumerate(("无", "Severe"))})
    labels = read(tmp_path, findings=["齿痕"])
    assert [(sample.grade("tooth_marks"), sample.split) for sample in labels.samples] == [
        ("severe", split),
        ("none", split),
    ]
    with pytest.raises(TonguescopeError, match="one --finding"):
        read(tmp_path)


def test_class_folders_given_one_split_at_a_time_keep_their_splits(tmp_path):
    write(tmp_path, {"train/mild/a.png": photo(0), "test/mild/a.png": photo(1)})
    labels = read(tmp_path / "train", tmp_path / "test", findings=["fissures"])
    assert [(sample.split, sample.grade("fissures")) for sample in labels.samples] == [
        ("train", "mild"),
        ("test", "mild"),
    ]


@pytest.mark.parametrize(("name", "reason"), [("b.png", "no class's folder"), ("deep/b.png", "fissures is 'deep'")])
def test_a_photo_outside_the_known_classes_is_refused(name, reason, tmp_path):
    with pytest.raises(TonguescopeError, match=reason):
        read(write(tmp_path, {"mild/a.png": photo(0), name: photo(1)}), findings=["fissures"])


def test_folders_of_photos_beside_a_table_are_not_taken_for_its_classes(tmp_path):
    write(
        tmp_path,
        {"a.csv": "photo,stage\nphotos/may/0.png,1", "photos/may/0.png": photo(0), "photos/june/1.png": photo(1)},
    )
    with pytest.raises(TonguescopeError, match="photos holds no"):
        read(tmp_path / "a.csv", tmp_path / "photos", findings=["stage"])


@pytest.fixture
def photos(tmp_path):
    return write(tmp_path, {f"{number}.png": photo(number) for number in range(4)})


def test_a_group_is_a_patient_only_when_it_is_said_to_be(photos):
    write(photos, {"a.csv": "photo,group,fissures\n0,treated,mild\n1,treated,none\n2,control,mild\n3,control,none"})
    with pytest.raises(TonguescopeError, match="--patient group"):
        read(photos / "a.csv")
    with pytest.raises(TonguescopeError, match="No table has a column called ward"):
        read(photos / "a.csv", patient="ward")
    ways = {"patient": "Group"}, {"patient": "image"}, {"findings": ["group"]}
    assert [len({sample.group for sample in read(photos / "a.csv", **way).samples}) for way in ways] == [2, 4, 4]


def test_a_training_patients_other_photo_is_known_and_their_name_is_not_stored(photos):
    write(photos, {"a.csv": "photo,patient,fissures\n0,Zhang San,mild\n1,007,none"})
    write(
        photos, {"b.csv": "photo,patient,fissures\n2,ZHANG SAN,mild\n3,7.0,none\nnew.png,8,none", "new.png": photo(9)}
    )
    stored = with_seen(Manifest(), read(photos / "a.csv").samples).to_json()
    others = read(photos / "b.csv").samples
    assert seen_groups(Manifest.from_json(stored), others) == {others[0].group, others[1].group}
    assert b"zhang" not in stored.lower()
    assert not {*with_seen(Manifest(), others).patients} & {*Manifest.from_json(stored).patients}


def labelme(label, **fields):
    shapes = [{"label": label, "points": [[1, 1], [5, 5]], "shape_type": "rectangle"}]
    return json.dumps({"shapes": shapes, "imagePath": "0.png"} | fields, ensure_ascii=False)


@pytest.mark.parametrize(
    ("with_table", "saved_as", "options"),
    [(True, "utf-8", {}), (True, "gbk", {"label_encoding": "gbk"}), (False, "gbk", {})],
)
def test_a_tables_encoding_does_not_garble_the_labels_beside_it(with_table, saved_as, options, photos):
    write(photos, {"a.csv": "图片,裂纹\n0,轻度".encode("gbk"), "0.json": labelme("裂纹").encode(saved_as)})
    labels = read(*[photos / "a.csv"] * with_table, photos / "0.json", encoding="gbk", **options)
    assert labels.kinds == ["fissure"] and labels.samples[0].grade("fissures") == "mild" * with_table


def test_a_photo_that_is_only_in_its_labelme_file_is_read_and_joins_its_row(tmp_path):
    embedded = labelme("spot", imagePath="D:\\舌象\\a.png", imageData=base64.b64encode(photo(0)).decode())
    (sample,) = read(write(tmp_path, {"a.json": embedded, "labels.csv": "photo,fissures\na.png,mild"})).samples
    assert (sample.path.read_bytes(), sample.grade("fissures"), len(sample.boxes("spot"))) == (photo(0), "mild", 1)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.json", "labels.csv"]
