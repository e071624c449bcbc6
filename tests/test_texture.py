"""The texture measures against values worked out by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from tonguescope.signs.research import GABOR_ANGLES, GABOR_WAVELENGTHS, glcm_statistics, read_texture

Y, X = np.indices((160, 160))
MIDDLE = (abs(X - 80) < 48) & (abs(Y - 80) < 48)


def test_co_occurrence_of_stripes():
    """Levels 8 and 12 in turn: of a cell's four neighbours, only the one below it is alike."""
    measured = glcm_statistics(np.where(X % 2, 26.0, 38.5), MIDDLE)
    assert measured == pytest.approx(
        {
            "glcm_contrast": 0.75 * 4**2,
            "glcm_homogeneity": 0.25 + 0.75 / (1 + 4**2),
            "glcm_energy": (2 * 0.125**2 + 2 * 0.375**2) ** 0.5,
            "glcm_entropy": -2 * (0.125 * np.log2(0.125) + 0.375 * np.log2(0.375)),
            "glcm_correlation": 0.25 - 0.75,
        },
        rel=0.01,
    )


def test_co_occurrence_ignores_what_is_outside_the_area():
    measured = glcm_statistics(np.where(MIDDLE, 50.0, 90.0), MIDDLE)
    assert (measured["glcm_contrast"], measured["glcm_energy"], measured["glcm_entropy"]) == (0, 1, 0)


@pytest.mark.parametrize("wavelength", GABOR_WAVELENGTHS)
@pytest.mark.parametrize("angle", GABOR_ANGLES)
def test_a_wave_excites_its_own_gabor_filter_in_proportion(wavelength, angle):
    phase = (X * np.cos(np.radians(angle)) + Y * np.sin(np.radians(angle))) * 2 * np.pi / wavelength
    lab = np.dstack([50 + 4 * np.sin(phase)] * 3).astype(np.float32)
    surface = SimpleNamespace(
        lab=lab, view=SimpleNamespace(mask=X >= 0), clear=MIDDLE, body=MIDDLE, coating=X < 0, coated=X < 0
    )
    gabor = {name: x for name, x in read_texture(surface).measurements.items() if name.startswith("tongue_gabor")}
    # A kernel whose absolute values sum to 1 passes π/4 of its own wave's amplitude, if it is finely sampled.
    assert gabor.pop(f"tongue_gabor_{wavelength}_{angle}") == pytest.approx(
        4 * np.pi / 4, rel=0.12 if wavelength == 3 else 0.08
    )
    assert max(gabor.values()) < 0.8
