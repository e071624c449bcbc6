"""Fitting a mapping to the colours that a camera gave a chart's patches."""

from dataclasses import dataclass

import numpy as np

from tonguescope.arrays import Floats, Mask
from tonguescope.color.mapping import Mapping, least_squares
from tonguescope.color.reference import CHART_LAB, GRAYS, TONGUE_BLEND, TYPICAL_TONGUE_LAB
from tonguescope.color.spaces import delta_e, lab_to_linear, linear_to_lab, to_linear

FOLDS = 4
FEWEST_PATCHES = 16
# Above this mean ΔE00 on patches left out, the chart is shaded, glaring or not this chart.
WORST_USABLE_ERROR = 5.0
# Three channels cannot get every colour right, so those near a tongue's count for most.
NEARNESS = 0.25 + np.exp(-((np.linalg.norm((CHART_LAB - TYPICAL_TONGUE_LAB) * (0.5, 1, 1), axis=1) / 30) ** 2))
# No patch has blood's spectrum, but a blend of them nearly does, and it counts as a patch this heavy.
BLEND_WEIGHT = 6.0
# In ΔE for a unit of log gamma, contrast, flare and log saturation: a weak pull toward plain sRGB.
RESTRAINT = np.array([0.3, 1.0, 20.0, 2.0])


@dataclass(frozen=True)
class ChartFit:
    mapping: Mapping
    error: float  # mean ΔE00 on patches that were left out

    @property
    def usable(self) -> bool:
        return self.error <= WORST_USABLE_ERROR


def mapping_of(numbers: Floats) -> Mapping:
    gamma, contrast, flare, saturation = numbers[9:].clip(-1.5, 1.5).tolist()
    return Mapping.of(
        numbers[:9].reshape(3, 3),
        gamma=float(np.exp(gamma)),
        contrast=contrast,
        flare=flare,
        saturation=float(np.exp(saturation)),
    )


def fit_patches(colors: Floats, used: Mask) -> Mapping:
    truth, linear = lab_to_linear(CHART_LAB), to_linear(colors) + 1e-4
    gamma = np.clip(np.ptp(np.log(truth[GRAYS, 1][1:5])) / max(np.ptp(np.log(linear[GRAYS, 1][1:5])), 0.1), 0.3, 3)
    matrix = np.linalg.lstsq(linear[used] ** gamma, truth[used])[0].T

    def residuals(numbers: Floats) -> Floats:
        linear = mapping_of(numbers).linear(colors[used])
        errors = (linear_to_lab(linear) - CHART_LAB[used]) * NEARNESS[used, None]
        tongue = lab_to_linear(TYPICAL_TONGUE_LAB) + TONGUE_BLEND[used] @ (linear - truth[used])
        tongue_error = BLEND_WEIGHT * (linear_to_lab(tongue) - TYPICAL_TONGUE_LAB)
        return np.concatenate([errors.ravel(), tongue_error, RESTRAINT * numbers[9:]])

    return mapping_of(least_squares(residuals, np.array([*matrix.ravel(), np.log(gamma), 0, 0, 0])))


def fit_chart(colors: Floats) -> ChartFit | None:
    """`colors` are the 24 patches in sRGB. None if too many are clipped to fit at all."""
    sound = (colors.max(1) < 252) & (colors.min(1) > 1)
    if sound.sum() < FEWEST_PATCHES:
        return None
    errors = np.zeros(len(colors))
    for fold in range(FOLDS):
        left_out = np.arange(len(colors)) % FOLDS == fold
        mapping = fit_patches(colors, sound & ~left_out)
        errors[left_out] = delta_e(linear_to_lab(mapping.linear(colors[left_out])), CHART_LAB[left_out])
    return ChartFit(fit_patches(colors, sound), float(errors[sound].mean()))
