"""The face's measures against known values, and finding it in selfies."""

import numpy as np
import pytest

import tonguescope
from benchmarks.accuracy.faces import selfies_of
from benchmarks.accuracy.study import Study
from tonguescope.imaging.color_spaces import lab_to_linear, linear_to_lab
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.signs.exam import FaceExam
from tonguescope.signs.face.complexion import read_complexion
from tonguescope.signs.face.gloss import read_gloss
from tonguescope.signs.face.lips import read_lips

LIGHT_SKIN, DARK_SKIN = (68, 13, 17), (35, 12, 16)
Y, X = np.indices((96, 96))
CHEEKS, LIPS = Y < 64, Y >= 80


def exam(skin=LIGHT_SKIN, lip_stops=(-0.3, -1, -0.8), shine=0, smiling=False):
    """Flat skin, with lips that differ from it by some stops of red, green and blue."""
    lab = np.full((96, 96, 3), skin, np.float32)
    lab[LIPS] = linear_to_lab(lab_to_linear(skin) * np.exp2(lip_stops))
    lab[CHEEKS & (X % 8 == 4), 0] += shine
    return FaceExam(FaceView(lab, np.eye(3), {"left_cheek": CHEEKS, "lips": LIPS}, CHEEKS, None, smiling), None, False)


@pytest.mark.parametrize("skin", [LIGHT_SKIN, DARK_SKIN])
@pytest.mark.parametrize(
    ("value", "stops"),
    [
        ("pale", (-0.4, 0.2, 0.3)),
        ("light_red", (-0.3, -1, -0.8)),
        ("red", (-0.2, -1.9, -1.5)),
        ("dark_red", (-1.6, -3.2, -2.8)),
        ("purple", (-1, -1.2, 0)),
    ],
)
def test_lip_colour_is_named_alike_on_any_skin(skin, value, stops):
    reading = read_lips(exam(skin, stops))
    red, green, _ = np.log2(lab_to_linear(skin))
    assert reading.finding.value == value
    assert reading.measurements["lip_redness"] == pytest.approx(stops[0] - stops[1] + (red - green) / 2, abs=0.01)


@pytest.mark.parametrize(("shine", "value"), [(0, "dull"), (3, "slight"), (8, "glossy")])
def test_gloss_is_the_height_of_the_highlights_above_the_skins_mean(shine, value):
    reading = read_gloss(exam(shine=shine))
    assert reading.finding.value == value
    assert reading.measurements["gloss_index"] == pytest.approx(shine * 7 / 8, abs=0.1)


def test_a_smile_withholds_lip_colour_and_gloss():
    assert [read(exam(smiling=True)).finding for read in (read_lips, read_gloss)] == [None, None]


@pytest.mark.parametrize("skin", [LIGHT_SKIN, DARK_SKIN])
def test_there_is_no_complexion_without_a_baseline(skin):
    assert read_complexion(exam(skin)).finding is None


@pytest.fixture(scope="module")
def study(data):
    return Study(data, tonguescope.Analyzer(), "validation")


def test_a_real_smile_withholds_lip_colour_though_no_whole_face_is_asked_for(study):
    results = [study.result(e) for e in study.examples("faces") if e["source"] == "london"]
    assert {result.face.smiling for result in results} == {True, False}
    for result in results:
        assert ("lip_color" in result.findings) == ("lips_lab_a" in result.measurements) == (not result.face.smiling)


def test_a_face_is_found_in_a_selfie_with_dark_skin_glasses_and_side_light(study):
    found = [
        "no_face" not in tonguescope.check(pixels, whole_face=True).codes
        for pixels, _ in selfies_of(study, stops=2, count=20)
    ]
    assert np.mean(found) >= 0.9


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_face_is_found_on_its_side(quarters, study):
    face = next(e for e in study.examples("faces") if e["source"] == "london")
    assert tonguescope.analyze(np.rot90(face.pixels(), quarters)).face.eyes_open


def test_nostrils_are_not_eyes(study):
    closed = [e for e in study.examples("lowerface") if e["tongue"] == "no"][:25]
    for face in filter(None, (study.result(e).face for e in closed)):
        assert face.box[1] < 0  # a face whose eyes show here has its forehead above the photo
