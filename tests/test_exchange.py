"""LabelMe, COCO and YOLO, out and back."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from commands import batch, refused, succeed
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from shots import encoded

from tonguescope import Profile, TonguescopeError
from tonguescope.calibration.mapping import Mapping
from tonguescope.datasets.annotation import Annotation, Shape
from tonguescope.datasets.exchange import EXPORTS, read_annotations
from tonguescope.datasets.masks import read_mask
from tonguescope.imaging.geometry import corners_of, ellipse

SIZE = 200, 100


@pytest.fixture(scope="module")
def study(tmp_path_factory, pixels):
    """With a photo that is stored on its side, and one whose findings are withheld."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "photos").mkdir()
    turned = Image.Exif()
    turned[0x0112] = 6
    (folder / "photos" / "舌 1.jpg").write_bytes(encoded(np.rot90(pixels), "JPEG", exif=turned, quality=95))
    (folder / "photos" / "cut.png").write_bytes(encoded(pixels[:450]))
    return folder, batch(folder / "photos", folder / "out")


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_untouched_export_changes_nothing(tool, study, tmp_path):
    folder, rows = study
    succeed("export", folder / "out", "--to", tool, "--out", tmp_path / "labels")
    assert batch(folder / "photos", tmp_path / "again", "--corrections", tmp_path / "labels") == rows


def test_corrections_reach_the_table_and_are_never_written_over(study, tmp_path):
    folder, rows = study
    export = "export", folder / "out", "--to", "labelme", "--out", tmp_path / "labels"
    succeed(*export)
    (file,) = (tmp_path / "labels").glob("舌*.json")
    document = json.loads(file.read_text())
    outline = document["shapes"][0]
    outline["points"] = [(x, min(y, 480)) for x, y in outline["points"]]
    document["shapes"] = [outline, {"label": "Ulcer", "points": [[300, 300], [280, 280]], "shape_type": "rectangle"}]
    file.write_text(json.dumps(document))
    assert "exists already" in refused(*export)
    before, after = rows["舌 1.jpg"], batch(folder / "photos", tmp_path / "again", "--corrections", file)["舌 1.jpg"]
    assert {"tongue", "tooth_mark", "ulcer"} <= set(after["corrected"].split("|"))
    assert float(after["width_to_length"]) > float(before["width_to_length"]) + 0.1
    assert float(before["tooth_mark_count"]) > float(after["tooth_mark_count"]) == 0
    assert float(after["ulcer_count"]) == 1

    # A second round that leaves this photo alone keeps the first, however the photos are named.
    succeed("export", tmp_path / "again", "--to", "coco", "--out", tmp_path / "second")
    rounds = "--corrections", tmp_path / "labels", "--corrections", tmp_path / "second"
    (kept,) = batch(folder / "photos" / "舌 1.jpg", tmp_path / "third", *rounds).values()
    assert kept | {"photo": ""} == after | {"photo": ""}
    assert "corrected last time" in succeed("batch", folder / "photos", "--out", tmp_path / "again")


@pytest.mark.parametrize("tool", EXPORTS)
def test_what_we_withheld_is_not_taken_for_absent_nor_our_shapes_for_corrections(tool, study, tmp_path):
    succeed("export", study[0] / "out", "--to", tool, "--out", tmp_path)
    assert {a.photo.name[0]: "fissure" in a.kinds for a in read_annotations(tmp_path)} == {"c": False, "舌": True}
    # Other colours move the outline and the marks a little, as another model would.
    Profile("warm", "chart", Mapping.of(np.diag([1.1, 0.9, 0.7]), contrast=0.3)).save(tmp_path / "warm")
    rows = batch(study[0] / "photos", tmp_path / "again", "--corrections", tmp_path, "--profile", tmp_path / "warm")
    assert [row["corrected"] for row in rows.values()] == ["", ""]


def test_a_mask_of_several_classes_is_refused(tmp_path):
    (tmp_path / "mask.png").write_bytes(encoded(np.pad(np.pad(np.ones((9, 9), np.uint8), 1, constant_values=255), 5)))
    with pytest.raises(TonguescopeError, match="3 classes"):
        read_mask(tmp_path / "mask.png")


def test_only_the_least_sure_are_exported_on_request(study, tmp_path):
    succeed("export", study[0] / "out", "--to", "labelme", "--least-sure", "1", "--out", tmp_path / "labels")
    assert [file.name[:4] for file in (tmp_path / "labels").glob("*.json")] == ["cut-"]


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


def read(folder, files, encoding="utf-8-sig"):
    for name, text in (files | {"images/舌.jpg": ""}).items():
        (folder / name).parent.mkdir(exist_ok=True)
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
        yolo(),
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
    ],
)
def test_doubtful_labels_are_refused_with_their_cause(files, reason, tmp_path):
    with pytest.raises(TonguescopeError, match=reason):
        read(tmp_path, files)


def test_gbk_is_named_and_then_read(tmp_path):
    assert read(tmp_path, labelme(), "gbk")[0].photo.name == "舌.jpg"
    with pytest.raises(TonguescopeError, match="--encoding"):
        read_annotations(tmp_path)


def test_cocos_own_run_lengths_give_the_outline(tmp_path):
    from pycocotools import mask as coco_mask

    from tonguescope.imaging.geometry import fill

    mask = fill(ellipse(120, 40, 50, 30, 40), SIZE)
    edges = np.flatnonzero(np.diff(mask.T.ravel(), prepend=False, append=True))
    runs = {"size": [100, 200], "counts": np.diff(edges, prepend=0).tolist()}
    assert (coco_mask.decode(coco_mask.frPyObjects(runs, 100, 200)) == mask).all()
    document = json.loads(coco()["a.json"])
    document["categories"][0]["name"], document["annotations"][0]["segmentation"] = "tongue", runs
    (annotation,) = read(tmp_path, {"a.json": json.dumps(document)})
    assert (fill(np.array(annotation.outline), SIZE) == mask).all()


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
