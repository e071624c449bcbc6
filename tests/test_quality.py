from dataclasses import replace

import cv2
import numpy as np
import pytest
from shots import color_gap, values

import tonguescope
from benchmarks.accuracy.refusals import BLACK, WHITE, screenshot
from recipes.lighting import shade
from recipes.subjects import Subject, bend, from_the_side, point_aside, tongue_subject, withdraw
from recipes.undersides import around_mouth, raise_tongue
from tonguescope.imaging import read_photo
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import ellipse
from tonguescope.learning.augment import recompress, saturate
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
    "too_small": COLORS | {"red_tip", "coating_thickness", "shape"},
    "blurred": COLORS | {"red_tip", "shape"},
    "too_dark": {"shape"},
    "too_bright": EDGE,
    "glare": EDGE,
    "shadow": EDGE | SURFACE - {"coating_thickness", "petechiae"},
    "color_cast": EDGE | SURFACE,
    "not_color": EDGE | {"fissures", "moisture"},
    "several_tongues": set(),
}
SPOILERS = [
    ("tongue_cut_off", lambda pixels: pixels[:450]),
    ("tongue_cut_off", lambda pixels: pixels[:, :360]),
    ("tongue_cut_off", lambda pixels: screenshot(pixels[:450], BLACK)),
    ("tongue_cut_off", lambda pixels: recompress(screenshot(pixels[:450], WHITE, 25), 85)),
    ("several_tongues", lambda pixels: np.hstack([pixels, pixels[:, ::-1]])),
    ("shadow", lambda pixels: shade(pixels, (280, 380), np.pi / 2, 2.2, 30)),
    ("shadow", lambda pixels: shade(pixels, (280, 380), 0, 2.5, 150)),
    ("blurred", lambda pixels: recompress(cv2.GaussianBlur(pixels, (0, 0), 20), 75)),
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


def test_a_tongue_half_out_or_off_to_one_side_is_not_out(canvas):
    subject = Subject(canvas.pixels, {"tongue": canvas.tongue})
    rng = np.random.default_rng(0)
    poses = withdraw(subject, 0.45, rng), bend(subject, 0.7), from_the_side(subject, 0.8), point_aside(subject, 1, rng)
    for misplaced in poses:
        result = tonguescope.analyze(misplaced.pixels)
        assert "tongue_not_out" in result.quality.codes
        assert not result.findings


def test_a_tight_crop_is_whole(result, pixels):
    left, top, right, bottom = np.round(result.tongue.box).astype(int)
    assert tonguescope.check(pixels[top : bottom + 1, left : right + 1]).ok


def test_a_purple_tongue_is_not_a_cast():
    result = tonguescope.analyze(Phantom(body=(45, 28, -14)).draw().pixels)
    assert result.quality.ok
    assert result.findings["body_color"].value.endswith("purple")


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


def test_each_side_of_the_tongue_is_refused_where_the_other_is_asked_for(canvas):
    raised = raise_tongue(around_mouth(tongue_subject(canvas.pixels, canvas.tongue, 240)), np.random.default_rng(0))
    for photo, underside in ((raised.pixels, False), (canvas.pixels, True)):
        result = tonguescope.analyze(photo, underside=underside)
        assert "wrong_side" in result.quality.codes
        assert not result.findings
        assert tonguescope.Analyzer().check(photo, underside=underside) == result.quality
    assert "wrong_side" not in tonguescope.Analyzer().check(raised.pixels, underside=True).codes


def test_a_black_coating_and_soft_side_light_are_not_shadows(pixels):
    assert tonguescope.check(Phantom(coating=0.7, thick_coating=0.6, coating_color=(18, 3, 5)).draw().pixels).ok
    assert tonguescope.check(shade(pixels, (280, 380), 0, 1.2, 400)).ok


@pytest.mark.parametrize("color", [WHITE, BLACK])
def test_a_screenshot_gives_the_photos_own_findings_in_its_own_coordinates(color, pixels, result):
    found = tonguescope.analyze(screenshot(pixels, color, 40))
    assert values(found) == values(result)
    assert color_gap(found, result) < 0.1
    assert np.subtract(found.tongue.box, result.tongue.box) == pytest.approx([40, len(pixels) // 2] * 2, abs=0.5)


def test_a_cut_out_is_read_alike_on_white_and_on_transparency(canvas):
    on_white = tonguescope.analyze(np.where(canvas.tongue[..., None], canvas.pixels, np.uint8(255)))
    on_nothing = tonguescope.analyze(np.dstack([canvas.pixels, canvas.tongue.view(np.uint8) * 255]))
    assert on_white.quality == on_nothing.quality
    assert color_gap(on_white, on_nothing) < 0.7


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda points: np.vstack([points[:40], points[40:140][::-1], points[140:]]), "cross itself"),
        (lambda points: points[[0, 80, 160, 40, 120]], "cross itself"),
        (lambda points: np.ones((680, 620), bool), "not a mask"),
        (lambda points: np.eye(680, 620, dtype=np.uint8) * 255, "not a mask"),
        (lambda points: [(1, 2), (3,)], "not a mask"),
    ],
)
def test_what_is_not_an_outline_is_an_error(spoil, reason, pixels):
    with pytest.raises(tonguescope.TonguescopeError, match=reason):
        tonguescope.analyze(pixels, outline=spoil(ellipse(280, 360, 190, 210, 200)))


def test_an_outline_chooses_among_several_tongues(pixels, result):
    assert tonguescope.analyze(np.hstack([pixels, pixels]), outline=result.tongue.outline).quality.ok


@pytest.mark.parametrize("name", ["0035", "0134", "0252", "0273"])
def test_real_tongues_that_are_half_out_or_seen_from_the_side_are_refused(name, data):
    assert "tongue_not_out" in tonguescope.check(data / f"wild/images/{name}.jpg").codes


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("mirrored", [0, 1])
def test_two_tongues_of_one_size_are_both_seen(axis, mirrored, pixels):
    pair = np.concatenate([pixels, pixels[:, ::-1]][:: 1 - 2 * mirrored], axis)
    assert "several_tongues" in tonguescope.check(pair).codes


def test_a_drawn_underside_counts_as_one():
    assert tonguescope.analyze(Phantom(coating=0, veins=0.03).draw().pixels, underside=True).quality.ok


def test_noise_that_outlasts_a_blur_is_not_detail(data):
    blurred = cv2.GaussianBlur(read_photo(data / "wild/images/0001.jpg").pixels(), (0, 0), 10)
    assert all("blurred" in tonguescope.check(photo).codes for photo in (blurred, recompress(blurred, 75)))
