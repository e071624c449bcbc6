"""Fitting a mapping to the colours that a camera gave a chart's patches."""

from dataclasses import dataclass

import numpy as np

from tonguescope.calibration.mapping import Mapping, least_squares
from tonguescope.calibration.reference import CELLS, CHART_LAB, TONGUE_BLEND, TYPICAL_TONGUE_LAB
from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.color_spaces import delta_e, lab_to_linear, linear_to_lab

FOLDS = 4
FEWEST_PATCHES = 16
# Above this mean ΔE00 on patches left out, the chart is shaded, glaring or not this chart. Sound fits
# on the bench reach 5.6 under warm lamps, where they still leave a tongue within 4.
WORST_USABLE_ERROR = 6.5
# Three channels cannot get every colour right, so those near a tongue's count for most.
NEARNESS = 0.4 + np.exp(-((np.linalg.norm((CHART_LAB - TYPICAL_TONGUE_LAB) * (0.5, 1, 1), axis=1) / 30) ** 2))
# No patch has blood's spectrum, but a blend of them nearly does, and it counts as a patch this heavy.
BLEND_WEIGHT = 6.0
# In ΔE for a unit of gamma, contrast, flare, saturation and each slope: a weak pull toward plain sRGB.
RESTRAINT = np.array([0.3, 1.0, 20.0, 2.0, 3.0, 3.0])
SHADING = (CELLS - CELLS.mean(0)) / np.ptp(CELLS, axis=0)
# Under light more uneven than this, in stops, the chart says little about the light on the tongue.
MOST_UNEVEN = 1.0
CHART_LINEAR, TONGUE_LINEAR = lab_to_linear(CHART_LAB), lab_to_linear(TYPICAL_TONGUE_LAB)


@dataclass(frozen=True)
class ChartFit:
    mapping: Mapping
    error: float  # mean ΔE00 on patches that were left out
    unevenness: float  # stops from the best lit patch to the worst

    @property
    def usable(self) -> bool:
        return self.error <= WORST_USABLE_ERROR and self.unevenness <= MOST_UNEVEN


def mapping_of(numbers: Floats) -> Mapping:
    gamma, contrast, flare, saturation = (
        np.add(numbers[9:13], (1, 0, 0, 1)).clip((-0.4, -1, -1, 0.3), (3, 1, 1, 3)).tolist()
    )
    return Mapping.of(numbers[:9].reshape(3, 3), gamma=gamma, contrast=contrast, flare=flare, saturation=saturation)


def corrected(numbers: Floats, colors: Floats) -> Floats:
    """Each patch in linear light, as it would be in the light at the chart's centre."""
    return np.asarray(mapping_of(numbers).linear(colors) * np.exp(SHADING @ numbers[13:])[:, None])


def fit_patches(colors: Floats, used: Mask, start: Floats) -> Floats:
    """The matrix, the curve's departures from sRGB, and the slope of the light across the chart."""

    def residuals(numbers: Floats) -> Floats:
        linear = corrected(numbers, colors)[used]
        errors = (linear_to_lab(linear) - CHART_LAB[used]) * NEARNESS[used, None]
        tongue = TONGUE_LINEAR + TONGUE_BLEND[used] @ (linear - CHART_LINEAR[used])
        tongue_error = BLEND_WEIGHT * (linear_to_lab(tongue) - TYPICAL_TONGUE_LAB)
        return np.concatenate([errors.ravel(), tongue_error, RESTRAINT * numbers[9:]])

    return least_squares(residuals, start)


def first_guess(colors: Floats, used: Mask) -> Floats:
    """The best plain matrix under any of a few curves, from none to a steep one."""
    guesses = []
    for departure in (-1.0, -0.5, 0.0, 0.5):
        linear = Mapping.of(np.eye(3), gamma=1 + departure).linear(colors[used])
        matrix = np.linalg.lstsq(linear, CHART_LINEAR[used])[0]
        error = np.linalg.norm(linear_to_lab(linear @ matrix) - CHART_LAB[used])
        guesses.append((error, [*matrix.T.ravel(), departure, 0, 0, 0, 0, 0]))
    return np.array(min(guesses)[1])


def fit_chart(colors: Floats) -> ChartFit | None:
    """`colors` are the 24 patches in sRGB. None if too many are clipped to fit at all."""
    sound = (colors.max(1) < 252) & (colors.min(1) > 1)
    if sound.sum() < FEWEST_PATCHES:
        return None
    errors = np.zeros(len(colors))
    for fold in range(FOLDS):
        left_out = np.arange(len(colors)) % FOLDS == fold
        numbers = fit_patches(colors, sound & ~left_out, first_guess(colors, sound & ~left_out))
        errors[left_out] = delta_e(linear_to_lab(corrected(numbers, colors)), CHART_LAB)[left_out]
    numbers = fit_patches(colors, sound, numbers)
    return ChartFit(mapping_of(numbers), float(errors[sound].mean()), float(np.ptp(SHADING @ numbers[13:]) / np.log(2)))
