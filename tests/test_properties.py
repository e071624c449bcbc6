"""What holds for any outline, any colour and any tongue."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tonguescope
from tonguescope.datasets.table_writers import csv_writer, xlsx_writer
from tonguescope.datasets.tables import read_table
from tonguescope.imaging.color_spaces import delta_e, from_linear, lab_to_linear, linear_to_lab, to_linear
from tonguescope.imaging.geometry import contours_of, ellipse, fill, resample, transform, turn
from tonguescope.phantom import Phantom
from tonguescope.signs import MEASUREMENTS
from tonguescope.signs.sign import SHARE

COLORS = st.tuples(*[st.integers(0, 255)] * 3)


@given(st.floats(15, 45), st.floats(15, 45), st.floats(0, 7))
def test_an_outline_and_its_mask_give_each_other_back(half_width, half_length, angle):
    mask = fill(transform(turn(angle), ellipse(0, 0, half_width, half_length, 80)) + 50, (100, 100))
    assert mask.sum() == pytest.approx(np.pi * (half_width + 0.5) * (half_length + 0.5), rel=0.04)
    assert (fill(contours_of(mask)[0], (100, 100)) == mask).all()
    steps = np.hypot(*np.diff(resample(contours_of(mask)[0], 24), axis=0).T)
    assert steps.min() > 0.75 * steps.max()


@given(COLORS, COLORS)
def test_colours_come_back_from_lab_and_their_distance_is_symmetric(first, second):
    labs = linear_to_lab(to_linear([first, second]))
    assert from_linear(lab_to_linear(labs[0])) == pytest.approx(first, abs=0.01)
    assert delta_e(*labs) == pytest.approx(delta_e(*labs[::-1]))
    assert (delta_e(*labs) > 0) == (first != second)


@settings(max_examples=12)
@given(st.integers(600_000, 700_000))
def test_measures_keep_their_ranges_and_a_mirror_only_swaps_sides(seed):
    pixels = Phantom.random(seed).draw().pixels
    result = tonguescope.analyze(pixels)
    plain, mirrored = result.measurements, tonguescope.analyze(pixels[:, ::-1]).measurements
    assert tonguescope.Analysis.from_json(result.to_json()) == result
    assert all(0 <= value <= 1 for name, value in plain.items() if MEASUREMENTS[name].unit == SHARE)
    assert plain["thick_coverage"] <= plain["coating_coverage"] + 0.01
    assert mirrored["deviation"] == pytest.approx(-plain["deviation"], abs=2)
    assert mirrored["left_edge_lab_a"] == pytest.approx(plain["right_edge_lab_a"], abs=1.5)
    assert mirrored["coating_coverage"] == pytest.approx(plain["coating_coverage"], abs=0.04)


CELLS = st.text('a舌=+-@,;\t"\n 01.<&', min_size=1).map(str.strip).filter(bool)


@pytest.mark.parametrize(("writer", "name"), [(csv_writer, "table.csv"), (xlsx_writer, "table.xlsx")])
@given(rows=st.lists(st.fixed_dictionaries({"photo": CELLS, "note": CELLS}), max_size=4))
def test_any_text_comes_back_from_a_table(writer, name, rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / name
    with writer(path, {"photo": str, "note": str}) as write:
        for row in rows:
            write(row)
    assert [cells for _, cells in read_table(path)] == rows
