import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonguescope.imaging.geometry import pixel_grid, scale, shift, transform, turn, warp
from tonguescope.segmentation.tongue.crop import CROP_FILL, CROP_SIZE, crop_matrix


@given(st.floats(0.05, 2), st.floats(-3.2, 3.2), st.floats(250, 350), st.floats(250, 350))
def test_a_warp_puts_a_spot_where_its_matrix_says(zoom, angle, x, y):
    rows, columns = pixel_grid((601, 613))
    spot = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) * (zoom / 4) ** 2).astype(np.float32)
    warped = warp(spot, shift(20, 24) @ turn(angle) @ scale(zoom, zoom) @ shift(-x, -y), (48, 48))
    centre = [(axis * warped).sum() / warped.sum() for axis in pixel_grid(warped.shape)]
    assert centre == pytest.approx([24, 20], abs=0.1)


@given(st.floats(-3.2, 3.2), st.floats(10, 3000))
def test_the_crop_does_not_depend_on_the_tongues_size_or_lean(lean, size):
    outline = np.array([(-0.4, 0), (0.4, 0), (0, 1)])
    placed = transform(shift(500, 80) @ turn(lean) @ scale(size, size), outline)
    assert transform(crop_matrix(placed, lean), placed) == pytest.approx(
        (outline - (0, 0.5)) * CROP_SIZE * CROP_FILL + (CROP_SIZE - 1) / 2
    )
