"""Whether the camera explains a difference between devices."""

import re

import numpy as np
import pytest
from PIL import ExifTags, Image
from shots import encoded
from studies import command, made_study, rows_of

from tonguescope.imaging.color_spaces import lab_to_linear, linear_to_lab
from tonguescope.signs.reading import lab_measurements

LABS = {"body": (60, 28, 10), "coating": (70, 10, 8), "surround": (62, 15, 15)}
WARM = (1.25, 0.9, 0.7)
PALE, RED = ["pale"] * 40, ["red"] * 40


def photos(device, values, patients=None, tongue=1, skin=1, column="device", camera=""):
    gains = {"body": tongue, "coating": tongue, "surround": skin}
    labs = {place: linear_to_lab(lab_to_linear(lab) * np.array(gains[place])) for place, lab in LABS.items()}
    cells = {name: float(value) for name, value in lab_measurements(labs).items()} | {"camera_model": camera}
    return [
        ({column: device, "patient": f"{patients or device}{index}"}, cells | {"body_color": value})
        for index, value in enumerate(values)
    ]


def verdict(page):
    return re.search(r'class="verdict"><span class="(\w+)"', page)[1]


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        (photos("a", PALE + RED) + photos("b", PALE[5:] + RED), "alike"),
        (photos("a", PALE) + photos("b", RED, tongue=WARM, skin=WARM), "follows_skin"),
        (photos("a", PALE) + photos("b", RED, tongue=WARM), "unclear"),
        (photos("a", PALE, "p") + photos("b", RED, "p"), "same_patients"),
        (photos("a", PALE, "p") + photos("b", PALE, "p") + photos("b", RED * 2, "q"), "patients"),
        (photos("a", ["pale"]) * 40 + photos("b", ["red"]) * 40, "alike"),  # two patients prove nothing
    ],
)
def test_the_verdict_on_listed_devices(study, expected, tmp_path):
    assert verdict(made_study(tmp_path, study)[0]) == expected


@pytest.mark.parametrize(
    ("cameras", "expected"), [(("", ""), "unknown_camera"), (("X", "X"), "one_camera"), (("X", "Y"), "follows_skin")]
)
def test_folders_are_blamed_on_the_camera_only_if_their_cameras_are_known_to_differ(cameras, expected, tmp_path):
    study = photos("white", PALE, column="in", camera=cameras[0])
    study += photos("yellow", RED, tongue=WARM, skin=WARM, column="in", camera=cameras[1])
    assert verdict(made_study(tmp_path, study, listed=False)[0]) == expected


def test_folders_are_named_by_what_differs_and_those_left_out_are_counted(tmp_path):
    names = [f"a hospital/2026/{ward}/tongues" for ward in ("ward 10", "ward 9", "ward 3")]
    study = [
        photo
        for name, values in zip(names, (PALE, RED, RED[:3]), strict=True)
        for photo in photos(name, values, column="in")
    ]
    page, _ = made_study(tmp_path, study, listed=False)
    assert re.findall(r"<th>(ward[^<]*)</th>", page)[:2] == ["ward 9", "ward 10"]
    assert "under ten usable photos: 3." in page


def test_the_table_names_the_camera_that_a_photo_records(pixels, tmp_path):
    tags = Image.Exif()
    tags.update({ExifTags.Base.Make: "Acme", ExifTags.Base.Model: "Phone 3"})
    (tmp_path / "a.jpg").write_bytes(encoded(pixels, "JPEG", exif=tags))
    command("batch", tmp_path / "a.jpg", "--out", tmp_path / "out")
    assert rows_of(tmp_path / "out" / "results.csv")[0]["camera_model"] == "Acme Phone 3"
