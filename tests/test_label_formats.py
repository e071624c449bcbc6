"""Labelling tools' files, as the tools and public sets write them."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from shots import encoded

from tonguescope import TonguescopeError
from tonguescope.datasets.annotation import Annotation, Shape
from tonguescope.datasets.exchange import EXPORTS, read_annotations
from tonguescope.datasets.masks import read_mask
from tonguescope.imaging.geometry import corners_of, ellipse, fill

SIZE = 200, 100


BOXES = st.tuples(st.integers(0, 90), st.integers(0, 40), st.integers(91, 200), st.integers(41, 100))


@given(st.sampled_from(list(EXPORTS)), st.lists(st.tuples(st.sampled_from(["fissure", "溃疡"]), BOXES), max_size=5))
def test_shapes_come_back_as_they_went_out(tool, marks):
    write, photos = EXPORTS[tool]
    with tempfile.TemporaryDirectory() as scratch:
        (photo := Path(scratch, photos, "照片.v2.jpg")).parent.mkdir(exist_ok=True)
        photo.touch()
        shapes = Shape.of("tongue", ellipse(100, 50, 40, 30, 12)), *(Shape.of(k, corners_of(box)) for k, box in marks)
        sent = Annotation(photo, SIZE, shapes, ("fissure", "溃疡")).on(SIZE)
        write([sent], list(sent.kinds), Path(scratch))
        (back,) = (annotation.on(SIZE) for annotation in read_annotations(Path(scratch)))
    assert back.photo == photo
    assert all(back.boxes(kind) == sent.boxes(kind) for kind in sent.kinds)
    assert back.outline == (None if tool == "yolo" else sent.outline)


def labelme(**changes):
    shape = {"label": "crack", "points": [[60, 40], [20, 10]], "shape_type": "rectangle"}
    document = {"shapes": [shape], "imagePath": "images/舌.jpg", "imageWidth": 200, "imageHeight": 100}
    return {"a.json": json.dumps(document | changes, ensure_ascii=False)}


def coco(category=1, used=None, **picture):
    document = {
        "images": [{"id": 0, "file_name": "舌.jpg", "width": 200, "height": 100} | picture],
        "annotations": [{"image_id": 0, "category_id": category if used is None else used, "bbox": [20, 10, 40, 30]}],
        "categories": [{"id": category, "name": "裂纹"}],
    }
    return {"a.json": json.dumps(document)}


def yolo(line="0 0.2 0.25 0.2 0.3"):
    return {"classes.txt": "Fissure\r\n\r\n", "labels/舌.txt": line}


def voc(name="舌.jpg", size="<size><width>200</width><height>100</height></size>", xmin="20"):
    box = f"<bndbox><ymin>10</ymin><xmin>{xmin}</xmin><xmax>60</xmax><ymax>40.0</ymax></bndbox>"
    part = "<part><name>end</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></bndbox></part>"
    inner = f"<filename>{name}</filename>{size}<object>{part}<name>裂纹</name>{box}</object>"
    return {"Annotations/舌.xml": f'<?xml version="1.0" encoding="GBK"?>\n<annotation>{inner}</annotation>'}


def read(folder, files, encoding="utf-8-sig"):
    for name, text in (files | {"images/舌.jpg": ""}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding)
    return [annotation.on(SIZE) for annotation in read_annotations(folder, encoding=encoding)]


@pytest.mark.parametrize(
    "files",
    [
        labelme(),
        labelme(imagePath="images\\舌.JPG", imageWidth=0, imageHeight=None),
        labelme(
            shapes=[{"label": "裂纹", "points": [[20, 10], [60, 10], [60, 40], [20, 40]], "shape_type": "rectangle"}]
        ),
        coco(),
        coco(0, width=0, height=0),
        coco(file_name="D:\\study\\舌.jpg"),
        coco(file_name="../../label-studio/media/upload/1/3fa85f64-舌.jpg"),
        coco(file_name="images/0b1c2d3e__3fa85f64-%E8%88%8C.jpg"),
        coco(file_name="/data/local-files/?d=%E8%88%8C.jpg"),
        voc(),
        voc("renumbered.jpg", size=""),
        yolo(),
        {"classes.txt": "spot\nfissure", "notes.json": "{}", "labels/3fa85f64-舌.txt": "1 0.2 0.25 0.2 0.3"},
        {"data.yml": "names: {0: spot, 1: fissure}", "labels/舌.txt": "1 0.2 0.25 0.2 0.3"},
        {"data.yml": "names: {1: fissure, 2: spot}", "labels/舌.txt": "1 0.2 0.25 0.2 0.3"},
        yolo("1 0.2 0.25 0.2 0.3\r\n\r\n"),
        yolo("0\t0,2\t0,25\t0,2\t0,3\t0,9"),
        {"data.yaml": "names:\n  0: fissure", "labels/舌.txt": "0 .1 .1 .3 .1 .3 .4 .1 .4"},
    ],
)
def test_real_forms_read_the_same(files, tmp_path):
    (annotation,) = read(tmp_path, files)
    assert (annotation.photo, annotation.boxes("fissure")) == (tmp_path / "images/舌.jpg", [(19.5, 9.5, 59.5, 39.5)])


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (labelme(imageWidth=100, imageHeight=200), "turned"),
        (labelme(imageWidth=400, imageHeight=200), "resized"),
        (labelme(shapes=[{"label": "spot", "points": [[1, 1]], "shape_type": "point"}]), "draw a box"),
        (coco(1, used=0), "class id 0"),
        (yolo("2 0.2 0.25 0.2 0.3"), "class ids"),
        (yolo("0 40 25 40 30"), "outside the photo"),
        ({"a.json": "{"}, "not JSON"),
        (
            {"classes.txt": "fissure\nspot", "labels/舌.txt": "1 .2 .2 .1 .1"},
            "may be spot or, counting from 1, fissure",
        ),
        ({"data.yaml": "names: [fissure, spot]", "labels/舌.txt": "1 .2 .2 .1 .1"}, '{1: "fissure", 2: "spot"}'),
        ({"data.yaml": "names: {0: ''}", "labels/舌.txt": "0 .2 .2 .1 .1"}, "for every class"),
        (voc(xmin=""), "shape 1 of"),
        ({"a.xml": '<!DOCTYPE a [<!ENTITY b "c">]><annotation>&b;</annotation>'}, "not plain XML"),
    ],
)
def test_doubtful_labels_are_refused_with_their_cause(files, reason, tmp_path):
    with pytest.raises(TonguescopeError, match=reason):
        read(tmp_path, files)


def test_gbk_is_named_and_then_read(tmp_path):
    assert read(tmp_path, labelme(), "gbk")[0].photo.name == "舌.jpg"
    with pytest.raises(TonguescopeError, match="--label-encoding"):
        read_annotations(tmp_path)


def test_a_date_is_not_taken_for_label_studios_prefix(tmp_path):
    assert read(tmp_path, coco(file_name="20240101-舌.jpg"))[0].photo.name == "20240101-舌.jpg"


def test_label_studios_copy_gives_way_to_the_original_in_the_photo_folder(tmp_path):
    read(tmp_path, coco(file_name="images/3fa85f64-a_b.jpg") | {"images/3fa85f64-a_b.jpg": "", "mine/a b.jpg": ""})
    found = [read_annotations(tmp_path, photos)[0].photo for photos in (None, tmp_path / "mine")]
    assert found == [tmp_path / "images/3fa85f64-a_b.jpg", tmp_path / "mine/a b.jpg"]


LISTS = {"sets/tongues/fit.txt": "./images/x/a.jpg\n", "sets/tongues/held.txt": "C:\\work\\images\\y\\b.jpg\r\n"}


@pytest.mark.parametrize(
    ("given", "files", "splits"),
    [
        ("my.yml", {"my.yml": "path: sets/tongues\ntrain: images/x\nval: [images/y]"}, ["train", "validation"]),
        ("cfg/my.yaml", {"cfg/my.yaml": "path: ../sets/tongues\ntrain: fit.txt\ntest: held.txt"}, ["train", "test"]),
        ("sets/tongues", {"sets/tongues/data.yml": "path: /gone/set\ntrain: ../images/x\nval: ../images/x"}, [""]),
        ("sets/tongues", {"sets/tongues/data.yaml": "train: gone\nval: held.txt\ntest: held.txt"}, ["", "test"]),
        (
            "sets/tongues",
            {"sets/tongues/obj.names": "spot", "sets/tongues/val.txt": "data/images/y/b.jpg"},
            ["", "validation"],
        ),
    ],
)
def test_ultralytics_paths_and_split_lists_are_followed(given, files, splits, tmp_path):
    files = {name: text + "\nnames: [spot]" * name.endswith("ml") for name, text in files.items()}
    for name in ("x/a", "y/b"):
        files |= {f"sets/tongues/images/{name}.jpg": "", f"sets/tongues/labels/{name}.txt": "0 .5 .5 .1 .1"}
    lists = {name: text for name, text in LISTS.items() if Path(name).name in "".join(files.values())}
    for name, text in (files | lists).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    annotations = read_annotations(tmp_path / given)
    assert [annotation.split for annotation in annotations] == splits
    assert all(annotation.photo.is_file() and annotation.shapes for annotation in annotations)


def test_lists_are_found_in_any_letter_case(tmp_path):
    files = {
        "DATA.YAML": "test: held.txt\nnames: [spot]",
        "Held.TXT": "./images/舌.jpg",
        "labels/舌.txt": "0 .5 .5 .1 .1",
    }
    assert read(tmp_path, files)[0].split == "test"


def test_vocs_lists_and_cocos_file_names_give_the_split(tmp_path):
    lists = {"ImageSets/Main/test.txt": "舌\n", "ImageSets/Main/trainval.txt": "other\n"}
    assert read(tmp_path / "voc", voc() | lists)[0].split == "test"
    assert read(tmp_path / "coco", {"annotations/instances_val2017.json": coco()["a.json"]})[0].split == "validation"


@pytest.mark.parametrize(("right", "expected"), [(59.2, 58.7), (50, 59.5)])
def test_a_polygon_is_trusted_over_its_rounded_box_but_not_over_a_moved_one(right, expected, tmp_path):
    document = json.loads(coco()["a.json"])
    document["annotations"][0]["segmentation"] = [[20, 10, right, 10, right, 40, 20, 40]]
    assert read(tmp_path, {"a.json": json.dumps(document)})[0].boxes("fissure") == [(19.5, 9.5, expected, 39.5)]


def with_tongue(runs):
    document = json.loads(coco()["a.json"])
    document["categories"][0]["name"], document["annotations"][0]["segmentation"] = "tongue", runs
    return {"a.json": json.dumps(document)}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("compressed", [False, True])
def test_cocos_run_lengths_give_the_outline(compressed, tmp_path):
    mask = fill(ellipse(120, 40, 50, 30, 40), SIZE)
    counts = np.diff(np.flatnonzero(np.diff(mask.T.ravel(), prepend=False, append=True)), prepend=0).tolist()
    if compressed:
        counts = coco_mask.encode(np.asfortranarray(mask.view(np.uint8)))["counts"].decode()
    (annotation,) = read(tmp_path, with_tongue({"size": [100, 200], "counts": counts}))
    assert (fill(np.array(annotation.outline), SIZE) == mask).all()


@pytest.mark.parametrize("counts", [[5, 5], [-1, 20001], "55", "5o", "oooo0oooo0", "", "é"])
def test_runs_that_do_not_fill_the_mask_are_refused(counts, tmp_path):
    with pytest.raises(TonguescopeError, match="shape 1 of"):
        read(tmp_path, with_tongue({"size": [100, 200], "counts": counts}))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_instance_of_our_coco_export_has_a_mask_and_a_photos_own_file_overrules_it(tmp_path):
    (annotation,) = read(tmp_path / "drawn", labelme())
    (folder := tmp_path / "export").mkdir()
    EXPORTS["coco"][0]([annotation], ["fissure"], folder)
    written = COCO(folder / "annotations" / "instances_default.json")
    assert [written.annToMask(instance).sum() for instance in written.anns.values()] == [40 * 30]
    saved = labelme(imagePath="舌.jpg", shapes=[])["a.json"]
    assert [each.shapes for each in read(folder, {"images/舌.json": saved})] == [()]


@pytest.mark.parametrize("form", ["1", "0/1", "0/255", "16 bits", "palette", "alpha", "turned"])
def test_a_mask_reads_the_same_in_every_form(form, tmp_path):
    mask = np.zeros(SIZE[::-1], bool)
    mask[20:60, 30:90] = True
    palette, turned = Image.fromarray(mask.view(np.uint8)), Image.Exif()
    palette.putpalette([0, 0, 0, 128, 0, 0])
    turned[0x0112] = 6
    forms = {
        "1": mask,
        "0/1": mask.view(np.uint8),
        "0/255": mask * np.uint8(255),
        "16 bits": mask.astype(np.uint16),
        "palette": palette,
        "alpha": np.dstack([np.full((*mask.shape, 3), 255, np.uint8), mask * np.uint8(255)]),
        "turned": np.rot90(mask),
    }
    (tmp_path / "mask.png").write_bytes(encoded(forms[form], **{"exif": turned} if form == "turned" else {}))
    assert (read_mask(tmp_path / "mask.png", SIZE) == mask).all()


def test_a_mask_of_several_classes_is_refused(tmp_path):
    (tmp_path / "mask.png").write_bytes(encoded(np.pad(np.pad(np.ones((9, 9), np.uint8), 1, constant_values=255), 5)))
    with pytest.raises(TonguescopeError, match="3 classes"):
        read_mask(tmp_path / "mask.png")
