from dataclasses import replace

import cv2
import numpy as np
import pytest

import tonguescope
from recipes.subjects import Subject, bend, withdraw
from tonguescope.imaging import read_photo
from tonguescope.imaging.color_spaces import relight
from tonguescope.learning.augment import saturate
from tonguescope.phantom import Phantom
from tonguescope.signs import MARKS


def with_glare(pixels):
    spoiled = pixels.copy()
    for x in (230, 330):
        cv2.ellipse(spoiled, (x, 360), (42, 95), 0, 0, 360, (255, 255, 255), -1)
    return spoiled


COLORS = {"body_color", "coating_color"}
EDGE = {"shape", "tooth_marks"}
SURFACE = {"coating_thickness", "greasiness", "peeling", "moisture", "fissures", "spots", "petechiae"}
STILL_READ = {
    "tongue_cut_off": COLORS | {"moisture", "greasiness"},
    "too_small": COLORS | {"coating_thickness", "shape"},
    "blurred": COLORS | {"shape"},
    "too_dark": {"shape"},
    "too_bright": EDGE,
    "glare": EDGE,
    "color_cast": EDGE | SURFACE,
    "not_color": EDGE | {"fissures", "moisture"},
}
SPOILERS = [
    ("tongue_cut_off", lambda pixels: pixels[:450]),
    ("tongue_cut_off", lambda pixels: pixels[:, :360]),
    ("too_small", lambda pixels: cv2.resize(pixels, None, fx=0.17, fy=0.17, interpolation=cv2.INTER_AREA)),
    ("blurred", lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 8)),
    ("blurred", lambda pixels: cv2.blur(pixels, (41, 1))),
    ("too_dark", lambda pixels: relight(pixels, 0.04)),
    ("too_bright", lambda pixels: relight(pixels, 3)),
    ("glare", with_glare),
    ("color_cast", lambda pixels: relight(pixels, (1.3, 0.85, 0.3))),
    ("color_cast", lambda pixels: relight(pixels, (0.6, 1, 1.9))),
    ("not_color", lambda pixels: saturate(pixels, 0)),
    ("not_color", lambda pixels: relight(saturate(pixels, 0), (1.2, 0.9, 0.6))),
]


@pytest.mark.parametrize(("code", "spoil"), SPOILERS)
def test_a_fault_is_named_and_withholds_only_what_it_undermines(code, spoil, pixels, result):
    spoiled = tonguescope.analyze(spoil(pixels))
    assert spoiled.quality.codes == [code]
    assert tonguescope.check(spoil(pixels)) == spoiled.quality
    assert spoiled.tongue is not None
    assert set(spoiled.findings) == set(result.findings) & STILL_READ[code]
    assert {MARKS[mark.kind].finding for mark in spoiled.marks} <= set(spoiled.findings)


def test_a_tongue_barely_out_or_bent_is_not_out(canvas):
    subject = Subject(canvas.pixels, {"tongue": canvas.tongue})
    for misplaced in (withdraw(subject, 0.3, np.random.default_rng(0)), bend(subject, 0.7)):
        result = tonguescope.analyze(misplaced.pixels)
        assert "tongue_not_out" in result.quality.codes
        assert not result.findings


def test_a_tight_crop_is_whole(result, pixels):
    left, top, right, bottom = np.round(result.tongue.box).astype(int)
    assert tonguescope.check(pixels[top : bottom + 1, left : right + 1]).ok


def test_a_purple_tongue_is_not_a_cast():
    result = tonguescope.analyze(Phantom(body=(45, 28, -14)).draw().pixels)
    assert result.quality.ok
    assert result.findings["body_color"].value == "purple"


@pytest.mark.parametrize("wall", [128, 200, (200, 150, 130), (230, 220, 190)])
def test_an_empty_frame_has_no_face_and_advice_in_both_languages(wall):
    result = tonguescope.analyze((np.full((480, 640, 3), wall) * np.linspace(0.8, 1, 640)[:, None]).astype(np.uint8))
    (problem,) = result.quality.problems
    assert (problem.code, result.tongue, result.findings) == ("no_face", None, {})
    assert "camera" in problem.advice.en
    assert "镜头" in problem.advice.zh


def test_a_close_up_is_not_a_whole_face(pixels):
    assert tonguescope.check(pixels, whole_face=True).codes == ["no_face"]
    assert "fissures" in tonguescope.analyze(pixels, whole_face=True).findings


def test_a_preview_is_sized_by_the_frame_that_it_stands_for(pixels):
    preview = read_photo(cv2.resize(pixels, None, fx=0.17, fy=0.17, interpolation=cv2.INTER_AREA))
    assert tonguescope.check(preview).codes == ["too_small"]
    assert tonguescope.check(replace(preview, shrunk_by=3)).ok
