"""The graphs that Python runs around the networks."""

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes.graphs.steps import step_graphs
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import ellipse, fill, pixel_grid, share_of, transform, turn
from tonguescope.models.steps import run_step
from tonguescope.segmentation.tongue.crop import NEUTRAL_TONGUE, middle_color, neutralize, refine_lean


def disc(side, x, y, radius):
    """Log odds that cross zero on a circle."""
    rows, columns = pixel_grid((side, side))
    return (2 * (radius - np.hypot(columns - x, rows - y))).clip(-12, 12).astype(np.float32)


def pose(not_out=0.0, lean=0.0):
    return np.float32([not_out, -np.sin(lean), np.cos(lean)])[:, None, None] * np.ones((12, 12), np.float32)


def radii(outline, x, y):
    return np.hypot(*(outline - (x, y)).T)


@given(st.floats(35, 60), st.floats(35, 60), st.floats(5, 30), st.floats(-3.1, 3.1))
def test_a_rough_outline_lies_between_pixels_and_gives_the_pose_inside_it(x, y, radius, lean):
    found, outline, seen_lean, faults = run_step("sight", logits=disc(96, x, y, radius), pose=pose(np.log(3), lean))
    assert found
    assert radii((outline - 0.5) / 2, x, y) == pytest.approx(radius, abs=0.1)
    assert (seen_lean, *faults) == pytest.approx((lean, 0.75), abs=1e-3)


def test_the_larger_of_two_patches_is_outlined_alone():
    _, outline, _, _ = run_step("sight", logits=np.maximum(disc(96, 20, 40, 12), disc(96, 56, 44, 18)), pose=pose())
    assert radii((outline - 0.5) / 2, 56, 44) == pytest.approx(18, abs=0.1)


def test_an_outline_runs_along_the_edge_that_cuts_it():
    _, outline, _, _ = run_step("sight", logits=disc(96, 48, 90, 25), pose=pose())
    assert np.ptp(outline[outline[:, 1] > 190, 0]) == pytest.approx(98, abs=4)


def test_an_empty_map_has_no_outline():
    assert not run_step("sight", logits=np.full((96, 96), -3.0), pose=pose())[0]
    assert not run_step("trace", logits=np.full((160, 160), -3.0))[0]


def test_a_hole_or_another_patch_is_no_part_of_the_outline():
    logits = np.where(disc(160, 100, 90, 30) > 0, -9, np.maximum(disc(160, 78, 81, 66), disc(160, 15, 15, 12)))
    found, outline, mask, misfit = run_step("trace", logits=logits)
    drawn = fill(outline, (160, 160))
    assert found and not misfit
    assert radii(outline, 78, 81) == pytest.approx(66, abs=0.05)
    assert share_of(mask & drawn, mask | drawn) > 0.99


@pytest.mark.parametrize("circle", [(92, 80, 66), (80, 80, 50)])
def test_a_tongue_off_centre_or_too_small_is_cut_out_again(circle):
    assert run_step("trace", logits=disc(160, *circle))[3]


@given(st.floats(-3.1, 3.1), st.floats(-0.12, 0.12))
def test_the_axis_of_symmetry_corrects_the_lean(lean, error):
    outline = transform(turn(lean), ellipse(300, 200, 60, 100, 90))
    assert refine_lean(outline, lean + error) == pytest.approx(lean, abs=0.01)


def test_the_light_is_taken_out_of_a_crop(pixels):
    crop = pixels[100:600, 60:560]
    neutral = neutralize(crop)
    assert middle_color(neutral) == pytest.approx(NEUTRAL_TONGUE, rel=0.01)
    assert np.abs(neutralize(relight(crop, (0.5, 0.7, 0.9))).astype(int) - neutral).mean() < 1


def test_the_shipped_steps_are_those_of_the_recipe(pixels):
    """If this fails, run `python -m recipes.graphs.steps`."""
    noise = np.random.default_rng(0).normal(0, 1, (160, 160)).astype(np.float32)
    inputs = {
        "sight": {"logits": disc(96, 40, 50, 20) + noise[:96, :96], "pose": pose() + noise[:12, :12]},
        "axis": {"outline": ellipse(0, 0, 60, 70, 160).astype(np.float32) + noise[:, :2], "lean": np.array(0.1, "f")},
        "light": {"crop": pixels[:600, :600]},
        "trace": {"logits": disc(160, 75, 85, 60) + noise},
    }
    for name, graph in step_graphs().items():
        built = onnxruntime.InferenceSession(graph.SerializeToString(), providers=["CPUExecutionProvider"])
        for ours, shipped in zip(built.run(None, inputs[name]), run_step(name, **inputs[name]), strict=True):
            np.testing.assert_allclose(ours.astype(float), shipped.astype(float), atol=1e-4, err_msg=name)
