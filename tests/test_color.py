from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shots import color_gap

import tonguescope
from benchmarks.accuracy.colors import with_chart
from recipes.cameras import REPORTED_CAMERAS
from tonguescope import Analyzer, FormatError, Profile, TonguescopeError
from tonguescope.calibrate import profile_from_chart, profile_from_photos
from tonguescope.calibration import correction
from tonguescope.calibration.reference import CHART_LAB, SPYDER_CHECKR
from tonguescope.imaging.color_spaces import delta_e, lab_to_linear, lab_to_srgb, linear_to_lab, relight
from tonguescope.phantom import Phantom
from tonguescope.phantom.chart import draw_chart

TUNGSTEN = (0.95, 0.6, 0.2)


def charted(pixels, seed=0):
    return with_chart(pixels, np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [  # from Sharma, Wu and Dalal's test data
        ((50, 2.6772, -79.7751), (50, 0, -82.7485), 2.0425),
        ((50, 2.5, 0), (73, 25, -18), 27.1492),
        ((50, 2.5, 0), (50, 0, -2.5), 4.3065),
        ((60.2574, -34.0099, 36.2677), (60.4626, -34.1751, 39.4387), 1.2644),
    ],
)
def test_delta_e_matches_the_published_values(first, second, expected):
    assert delta_e(first, second) == pytest.approx(expected, abs=1e-4)


@given(st.tuples(*[st.floats(0, 1)] * 3))
def test_lab_converts_back(linear):
    assert lab_to_linear(linear_to_lab(linear)) == pytest.approx(linear, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_a_chart_at_any_angle_cures_a_strong_cast(seed, pixels, result):
    photo = relight(charted(pixels, seed), TUNGSTEN)
    found = tonguescope.analyze(photo[:, ::-1] if seed % 2 else photo)
    assert (found.color.method, found.quality.ok) == ("chart", True)
    assert found.color.error < 2
    assert color_gap(found, result) < 2


def test_the_same_cast_with_no_chart_withholds_only_colours(pixels, result):
    found = tonguescope.analyze(relight(pixels, TUNGSTEN))
    assert set(result.findings) - set(found.findings) == {"body_color", "coating_color", "red_tip"}


def beside(pixels, chart):
    photo = cv2.copyMakeBorder(pixels, 0, 0, 0, 360, cv2.BORDER_REPLICATE)
    photo[200 : 200 + chart.shape[0], -330 : chart.shape[1] - 330] = chart
    return photo


def test_a_chart_half_in_shadow_is_not_applied_and_cures_no_cast(pixels):
    chart = draw_chart(lab_to_srgb(CHART_LAB))
    chart[:, 152:] = relight(chart[:, 152:], 0.35)
    photo = relight(beside(pixels, chart), TUNGSTEN)
    found = tonguescope.analyze(photo)
    assert (found.color.method, found.quality.codes) == ("none", ["color_cast"])
    assert found.color.unused_chart == "poor_fit"
    assert tonguescope.check(photo) == found.quality


@pytest.mark.parametrize("covered", [[18], [8], [12], [14, 15], [22, 23]])
def test_a_chart_is_fitted_without_its_covered_patches(covered, pixels, result):
    colors = lab_to_srgb(CHART_LAB)
    colors[covered] = (190, 140, 115)
    found = tonguescope.analyze(relight(beside(pixels, draw_chart(colors)), TUNGSTEN))
    assert found.color.method == "chart"
    assert color_gap(found, result) < 2


def test_a_spydercheckr_is_known(pixels, result):
    colors = lab_to_srgb(SPYDER_CHECKR.lab[np.lexsort(SPYDER_CHECKR.cells.T)])
    # Some of Datacolor's own sRGB values: dark skin, light skin, orange, blue and the second grey.
    published = [(112, 76, 60), (197, 145, 125), (222, 118, 32), (25, 55, 135), (202, 198, 195)]
    assert colors[[5, 4, 6, 17, 19]] == pytest.approx(np.array(published), abs=7)
    photo = relight(beside(pixels, draw_chart(colors)), TUNGSTEN)
    found = tonguescope.analyze(photo)
    assert (found.color.method, tonguescope.check(photo).ok) == ("chart", True)
    assert color_gap(found, result) < 2


def test_a_chart_of_another_kind_is_named_and_not_used(pixels):
    photo = beside(pixels, draw_chart(np.random.default_rng(0).permutation(lab_to_srgb(CHART_LAB))))
    color = tonguescope.analyze(photo).color
    assert (color.method, color.unused_chart, len(color.chart)) == ("none", "unknown_kind", 4)
    with pytest.raises(TonguescopeError, match="not a ColorChecker"):
        profile_from_chart(photo, "")


def test_a_photo_with_no_chart_is_not_searched(pixels, monkeypatch):
    searches = []
    monkeypatch.setattr(correction, "find_chart", searches.append)
    tonguescope.analyze(pixels)
    assert searches == []


def test_a_grey_card_removes_the_cast(pixels, result):
    carded = cv2.copyMakeBorder(pixels, 0, 0, 0, 80, cv2.BORDER_CONSTANT, value=(180, 180, 180))
    found = tonguescope.analyze(relight(carded, (1.25, 0.97, 0.5)), white=np.array([carded.shape[1] - 40, 300]))
    assert found.color.method == "white"
    assert color_gap(found, result) < 1.5


@pytest.mark.parametrize(
    ("card", "point", "reason"),
    [
        (255, (10, 10), "overexposed"),
        (5, (10, 10), "too dark"),
        (180, (9000, 10), "outside"),
        (180, (280, 360), "not a card"),
        (180, (30, 400), "not a card"),
        (180, (1, 2, 3), "one point"),
    ],
)
def test_a_useless_card_is_refused(card, point, reason, pixels):
    photo = pixels.copy()
    photo[:40, :40] = card
    with pytest.raises(TonguescopeError, match=reason):
        tonguescope.analyze(photo, white=point)


def test_grey_world_is_used_only_on_request(pixels, result):
    assert (result.color.method, tonguescope.analyze(pixels, gray_world=True).color.method) == (
        "none",
        "gray_world",
    )


@pytest.mark.parametrize("camera", REPORTED_CAMERAS.values(), ids=REPORTED_CAMERAS)
def test_a_chart_profile_undoes_a_camera(camera, pixels, result, tmp_path):
    profile_from_chart(camera.shoot(charted(pixels)), "诊室一").save(tmp_path / "profile.json")
    found = Analyzer(profile=tmp_path / "profile.json").analyze(camera.shoot(pixels))
    assert (found.color.method, found.color.profile, found.color.estimated) == ("profile", "诊室一", False)
    assert color_gap(found, result) < 2


def test_estimated_profiles_bring_two_cameras_together(pixels):
    people = [
        Phantom(width=200, body=(60 + seed % 5, 26 + seed % 7, 10), seed=seed).draw().pixels for seed in range(30)
    ]
    cameras = REPORTED_CAMERAS["dim and flat"], REPORTED_CAMERAS["warm and vivid"]
    before = [tonguescope.analyze(camera.shoot(pixels)) for camera in cameras]
    after = [
        Analyzer(profile=profile_from_photos(map(camera.shoot, people), "")).analyze(camera.shoot(pixels))
        for camera in cameras
    ]
    assert color_gap(*before) > 15
    assert color_gap(*after) < 3
    assert all(found.color.estimated and not found.color.is_calibrated for found in after)


def test_copies_of_one_photo_do_not_make_a_profile(pixels):
    with pytest.raises(TonguescopeError, match="there are 1"):
        profile_from_photos([pixels] * 30, "")


def test_a_version_1_profile_still_opens_and_a_damaged_one_does_not():
    profile = Profile.load(Path(__file__).parent / "stored" / "profile-1.json")
    assert profile.mapping.apply(np.full((1, 1, 3), 100, np.uint8))[0, 0] == pytest.approx([138, 100, 100], abs=1)
    damaged = profile.to_dict()
    damaged["mapping"]["gamma"] = float("nan")
    with pytest.raises(FormatError, match="damaged"):
        Profile.from_dict(damaged)


def test_light_from_one_side_is_evened_out(pixels):
    slope = 2 ** np.linspace(-0.6, 0.3, pixels.shape[1])[None, :, None]
    found = tonguescope.analyze((pixels * slope).clip(0, 255).astype(np.uint8))
    assert abs(found.lab("left_edge")[0] - found.lab("right_edge")[0]) < 2


def test_skin_tone_does_not_shift_a_tongue():
    light, dark = (tonguescope.analyze(Phantom(skin=skin).draw().pixels) for skin in ((75, 10, 16), (30, 12, 15)))
    assert color_gap(light, dark) < 0.5
    assert [finding.value for finding in light.findings.values()] == [
        finding.value for finding in dark.findings.values()
    ]
