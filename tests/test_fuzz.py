"""Damaged labels, tables, profiles and cards either read or give a clear error."""

import copy
import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from shots import encoded

from tonguescope import Analysis, Profile, TonguescopeError
from tonguescope.datasets.sources import read_labels
from tonguescope.learning.checks import check_labels
from tonguescope.learning.report import describe_labels
from tonguescope.models.version1 import OwnCard

STORED = Path(__file__).parent / "stored"
OUTLINE = [[9, 9], [30, 8], [32, 20], [20, 33], [8, 20]]
DOCUMENTS = {
    "labelme.json": {
        "shapes": [
            {"label": "tongue", "points": OUTLINE, "shape_type": "polygon"},
            {"label": "spot", "points": [[20, 20], [22, 22]], "shape_type": "circle"},
        ],
        "imagePath": "a.png",
        "imageWidth": 40,
        "imageHeight": 40,
    },
    "coco.json": {
        "images": [{"id": 1, "file_name": "a.png", "width": 40, "height": 40}],
        "annotations": [
            {"image_id": 1, "category_id": 1, "segmentation": [np.ravel(OUTLINE).tolist()]},
            {"image_id": 1, "category_id": 2, "bbox": [1, 2, 3, 4]},
            {"image_id": 1, "category_id": 2, "segmentation": {"size": [40, 40], "counts": [90, 5, 35, 5, 1465]}},
            {"image_id": 1, "category_id": 2, "segmentation": {"size": [40, 40], "counts": "j25S10f\\1"}},
        ],
        "categories": [{"id": 1, "name": "tongue"}, {"id": 2, "name": "spot"}],
    },
}
TEXTS = {
    "table.csv": "Study\nphoto,patient,split,mask,rater,fissures\na.png,7,train,m.png,A,mild\na,7,,,B,无\n",
    "yolo/data.yaml": "path: .\ntrain: train.txt\nnames:\n  0: tongue\n  1: spot\n",
    "voc.xml": "<annotation><filename>a.png</filename><size><width>40</width><height>40</height></size><object>"
    "<name>spot</name><bndbox><xmin>1</xmin><ymin>2</ymin><xmax>9</xmax><ymax>8</ymax></bndbox></object></annotation>",
    "yolo/train.txt": "./a.png\n",
    "yolo/a.txt": "0 .2 .2 .8 .2 .8 .5 .5 .8 .2 .5\n1 .5 .5 .1 .1\n",
}
ODD = st.sampled_from(
    [None, True, -1, 0, 0.5, 1e308, 10**30, float("nan"), "", " ", "\0", "\ud800", "x" * 300, "..", [], [[]], {}]
)
SCRAPS = st.sampled_from(
    [b"", b"\0", b'"', b",", b"\n", b"\r", b"\xff", b"nan", b"1e999", b"-", b"{", b"&a [*a]", b"x" * 300]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), SCRAPS | st.binary(max_size=3)), min_size=1, max_size=3)
many = settings(max_examples=150)


def workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["photo", "a.png"])
        sheet.write_column(0, 1, ["fissures", "mild"])
    return buffer.getvalue()


def archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        packed.writestr(zipfile.ZipInfo("set/labels.csv"), TEXTS["table.csv"], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


FILES = {name: text.encode() for name, text in TEXTS.items()} | {"table.xlsx": workbook(), "set.zip": archive()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "yolo").mkdir()
    for name in ("a.png", "m.png"):
        (folder / name).write_bytes(encoded(np.pad(np.full((20, 20), 200, np.uint8), 10)))
    return folder


def places(value):
    """Each container within a document, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def with_odd_value(document, draw):
    document = copy.deepcopy(document)
    everywhere = list(places(document))
    holder, key = everywhere[draw(st.integers(0, len(everywhere) - 1))]
    holder[key] = draw(ODD)
    return json.dumps(document).encode()


def read(folder, name, content):
    for other, clean in FILES.items():
        (folder / other).write_bytes(clean)
    (folder / name).write_bytes(content)
    labels = read_labels([folder / name.partition("/")[0]], [], folder)
    check_labels(labels)
    assert "labelled photos" in describe_labels(labels)
    for sample in labels.samples:
        assert all(np.isfinite(sample.annotation.boxes(kind)).all() for kind in sample.kinds)
    return labels


@pytest.mark.parametrize("name", [*FILES, *DOCUMENTS])
def test_the_clean_files_read(name, folder):
    assert len(read(folder, name, FILES.get(name) or json.dumps(DOCUMENTS[name]).encode()).samples) == 1


@pytest.mark.parametrize("name", FILES)
@many
@given(edits=EDITS)
def test_damaged_bytes(name, folder, edits):
    content = FILES[name]
    for share, cut, scrap in edits:
        at = int(share * len(content))
        content = content[:at] + scrap + content[at + (len(scrap) if name.endswith(("xlsx", "zip")) else cut) :]
    with suppress(TonguescopeError):
        read(folder, name, content)


@pytest.mark.parametrize("name", DOCUMENTS)
@many
@given(data=st.data())
def test_odd_values_in_labels(name, folder, data):
    with suppress(TonguescopeError):
        read(folder, name, with_odd_value(DOCUMENTS[name], data.draw))


@pytest.mark.parametrize(("kind", "name"), [(Profile, "profile-1"), (OwnCard, "own-1"), (Analysis, "result-1")])
@many
@given(data=st.data())
def test_odd_values_in_what_we_store(kind, name, data):
    with suppress(TonguescopeError), np.errstate(invalid="raise", over="raise"):
        loaded = kind.from_json(with_odd_value(json.loads((STORED / f"{name}.json").read_bytes()), data.draw))
        if kind is Profile:
            assert loaded.mapping.apply(np.full((2, 2, 3), 99, np.uint8)).shape == (2, 2, 3)
