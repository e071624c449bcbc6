import numpy as np
import pytest
from shots import analyze_phantom, marks, overlap, values

import tonguescope
from tonguescope.imaging.geometry import fill
from tonguescope.phantom import BODY_COLORS, Phantom
from tonguescope.signs import MARKS


def test_a_plain_tongue_with_a_midline_groove_has_no_marks():
    result = analyze_phantom(groove=1.2)
    assert result.marks == ()
    assert result.findings["fissures"].evidence == result.findings["tooth_marks"].evidence == "agreement"


def test_coverage_does_not_depend_on_camera_distance():
    near, far = (analyze_phantom(coating=0.4, width=width).measurements for width in (900, 250))
    assert near["coating_coverage"] == pytest.approx(0.4, abs=0.03)
    assert far["coating_coverage"] == pytest.approx(near["coating_coverage"], abs=0.02)
    assert near["root_coating_coverage"] > 0.5 > 0.1 > near["tip_coating_coverage"]


@pytest.mark.parametrize("name", BODY_COLORS)
def test_body_colour_is_measured_clear_of_coating_and_glare(name):
    result = analyze_phantom(body=BODY_COLORS[name], coating=0.55, wetness=0.7)
    assert np.linalg.norm(result.lab("body") - BODY_COLORS[name]) < 2
    assert name in result.findings["body_color"].candidates


def test_fissures_are_marked_where_they_are_with_their_length(canvas, result):
    found = sorted(marks(result, "fissure"), key=lambda mark: mark.length)
    assert [mark.length for mark in found] == pytest.approx([0.3, 0.4], rel=0.1)
    drawn = canvas.layers()["fissure"][:, 60:]
    covered = np.any([fill(np.array(mark.shape), result.size) for mark in found], 0)
    assert covered[drawn].mean() > 0.8
    (area,) = marks(result, "fissure_area")
    assert fill(np.array(area.shape), result.size)[drawn].mean() > 0.9


def test_every_tooth_mark_is_marked_once(canvas, result):
    centres = [np.argwhere(sign.mask[:, 60:]).mean(0) for sign in canvas.signs if sign.kind == "tooth_mark"]
    boxes = [mark.box for mark in marks(result, "tooth_mark")]
    assert len(boxes) == 6
    assert all(
        sum(left < x < right and top < y < bottom for left, top, right, bottom in boxes) == 1 for y, x in centres
    )


@pytest.mark.parametrize(
    ("drawn", "name", "value"),
    [
        ({"coating": 0}, "coating_thickness", "none"),
        ({"coating": 0.6, "thick_coating": 0.45}, "coating_thickness", "thick"),
        ({"yellow_coating": 0.35}, "coating_color", "yellow"),
        (
            {"coating": 0.75, "thick_coating": 0.4, "coating_color": (22, 2, 2), "seed": 2},
            "coating_color",
            "gray_black",
        ),
        (
            {"coating": 0.75, "thick_coating": 0.4, "coating_color": (26, 5, 12), "seed": 2},
            "coating_color",
            "gray_black",
        ),
        ({"coating": 0.7, "peeled": (0.13,), "seed": 1}, "peeling", "moderate"),
        ({"spots": 45}, "spots", "severe"),
        ({"spots": 45}, "petechiae", "none"),
        ({"petechiae": 12}, "petechiae", "present"),
        ({"petechiae": 12}, "spots", "none"),
        ({"wetness": 1.0}, "moisture", "watery"),
        ({"body": (42, 52, 18)}, "body_color", "crimson"),
        ({"body": (62, 16, -10)}, "body_color", "light_purple"),
    ],
)
def test_a_drawn_sign_is_found(drawn, name, value):
    assert values(analyze_phantom(**drawn))[name] == value


def test_more_drawn_spots_are_graded_plainer_and_counted():
    none, few, many = (analyze_phantom(spots=count) for count in (0, 14, 45))
    assert [result.findings["spots"].value == "none" for result in (none, few, many)] == [True, False, False]
    assert few.findings["spots"].probabilities["severe"] < many.findings["spots"].probabilities["severe"]
    assert none.measurements["spot_count"] == 0 < few.measurements["spot_count"] < many.measurements["spot_count"]


def test_a_longer_tongue_leans_thin_and_a_wider_one_swollen():
    long, usual, wide = (analyze_phantom(length=length, frame=2).findings["shape"] for length in (1.45, 1.1, 0.68))
    assert usual.value == "normal"
    assert long.probabilities["thin"] > 5 * usual.probabilities["thin"]
    assert wide.probabilities["swollen"] > 5 * usual.probabilities["swollen"]


@pytest.mark.parametrize("seed", range(300_000, 300_012))
def test_marks_never_contradict_a_grade(seed):
    result = tonguescope.analyze(Phantom.random(seed).draw().pixels)
    for kind, term in MARKS.items():
        if term.finding in result.findings:
            assert bool(marks(result, kind)) == (result.findings[term.finding].value in term.values), kind


def test_the_winkel_index_counts_thick_coating_twice():
    bare, thin, thick = (
        analyze_phantom(coating=coating, thick_coating=thick).measurements["winkel_index"]
        for coating, thick in ((0, 0), (0.8, 0), (0.8, 0.75))
    )
    assert (bare, thin) == (0, 6)
    assert thick >= 11


@pytest.mark.parametrize("deviation", [-0.15, 0.15])
def test_deviation_is_measured_in_degrees(deviation):
    measured = analyze_phantom(deviation=deviation).measurements["deviation"]
    assert measured == pytest.approx(np.degrees(np.arctan(deviation)), abs=2)


def test_a_red_tip_is_told_from_an_ordinary_one(canvas, result):
    tip = np.clip((canvas.along - 0.74) * 15, 0, 1) * canvas.tongue
    reddened = (canvas.pixels * (1 - tip[..., None] * (0, 0.3, 0.28))).astype(np.uint8)
    found = tonguescope.analyze(reddened)
    assert (found.findings["red_tip"].value, result.findings["red_tip"].value) == ("present", "none")
    (mark,) = marks(found, "red_tip")
    assert overlap(fill(np.array(mark.shape), found.size), tip > 0.5) > 0.6


@pytest.mark.parametrize(("width", "value"), [(0.035, "normal"), (0.09, "distended")])
def test_an_underside_gets_its_veins_and_nothing_else(width, value):
    result = tonguescope.analyze(Phantom(coating=0, veins=width).draw().pixels, underside=True)
    assert values(result) == {"underside_veins": value}
    assert [mark.kind for mark in result.marks] == ["vein", "vein"]
    assert result.measurements["vein_width"] == pytest.approx(width, abs=0.012)


def test_the_fissure_heat_map_peaks_on_the_fissure():
    canvas = Phantom(fissures=(0.25,), seed=1).draw()
    heat = tonguescope.analyze(canvas.pixels, heat_maps=True).heat_maps["fissures"]
    cells, (origin, right, _, down) = np.array(heat.cells), np.array(heat.corners)
    row, column = (np.array(np.unravel_index(cells.argmax(), cells.shape)) + 0.5) / cells.shape
    x, y = origin + column * (right - origin) + row * (down - origin)
    assert np.hypot(*(np.argwhere(canvas.layers()["fissure"]) - (y, x)).T).min() < 0.1 * canvas.width


def test_research_statistics_agree_with_the_plain_measurements(pixels):
    measured = tonguescope.analyze(pixels, research=True).measurements
    assert measured["body_lab_a_mean"] == pytest.approx(measured["body_lab_a"], abs=0.01)
    assert measured["body_hsv_v_mean"] == pytest.approx(1 - measured["body_cmyk_k_mean"], abs=0.001)
    assert measured["body_hsv_h_std"] < 5


def test_the_mouths_shadow_is_not_a_black_coating(canvas):
    shaded = canvas.pixels * np.clip(0.25 + 1.3 * canvas.along, 0.25, 1)[..., None]
    assert values(tonguescope.analyze(shaded.astype(np.uint8)))["coating_color"] == "white"


def test_gaps_between_highlights_are_not_spots():
    assert analyze_phantom(wetness=1.3).measurements["spot_count"] == 0


def test_a_brown_coating_is_marked_where_it_lies_and_is_not_measured_as_body():
    white, brown = ({"coating": 0.6, "thick_coating": 0.45, "coating_color": lab} for lab in ((80, 3, 4), (48, 14, 40)))
    plain, result = analyze_phantom(**white), analyze_phantom(**brown)
    assert result.findings["coating_color"].value == "yellow"
    assert 0.35 < result.measurements["yellow_coverage"] <= result.measurements["coating_coverage"] < 0.7
    assert np.linalg.norm(result.lab("body") - plain.lab("body")) < 3
