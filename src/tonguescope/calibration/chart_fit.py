"""Fitting a mapping to the colours that a camera gave a chart's patches."""

from dataclasses import dataclass

import numpy as np

from tonguescope.calibration.mapping import Mapping, least_squares
from tonguescope.calibration.reference import CHART_LAB, COLOR_CHECKER, TONGUE_BLEND, TYPICAL_TONGUE_LAB, ChartKind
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
# Under light more uneven than this, in stops, the chart says little about the light on the tongue.
MOST_UNEVEN = 1.0
TONGUE_LINEAR = lab_to_linear(TYPICAL_TONGUE_LAB)
# A patch that misses by this ΔE00, and by this many times the median, is covered, stained or glaring.
OUTLIER_ERROR, OUTLIER_RATIO = 7.0, 3.5
MOST_OUTLIERS = 3  # a fingertip's worth; more is a shadow, which falls on the tongue too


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


def shading(numbers: Floats, kind: ChartKind) -> Floats:
    """The log of the gain that brings each patch into the light at the chart's centre."""
    return np.asarray((kind.cells - kind.cells.mean(0)) / np.ptp(kind.cells, axis=0) @ numbers[13:])


def corrected(numbers: Floats, colors: Floats, kind: ChartKind) -> Floats:
    """Each patch in linear light."""
    return np.asarray(mapping_of(numbers).linear(colors) * np.exp(shading(numbers, kind))[:, None])


def fit_patches(colors: Floats, kind: ChartKind, used: Mask) -> Floats:
    """The matrix, the curve's departures from sRGB, and the slope of the light across the chart."""
    true_linear = lab_to_linear(kind.lab[used])

    def residuals(numbers: Floats) -> Floats:
        linear = corrected(numbers, colors, kind)[used]
        errors = (linear_to_lab(linear) - kind.lab[used]) * NEARNESS[used, None]
        tongue = TONGUE_LINEAR + TONGUE_BLEND[used] @ (linear - true_linear)
        tongue_error = BLEND_WEIGHT * (linear_to_lab(tongue) - TYPICAL_TONGUE_LAB)
        return np.concatenate([errors.ravel(), tongue_error, RESTRAINT * numbers[9:]])

    return least_squares(residuals, first_guess(colors[used], kind.lab[used]))


def first_guess(colors: Floats, lab: Floats) -> Floats:
    """The best plain matrix under any of a few curves, from none to a steep one."""
    guesses = []
    for departure in (-1.0, -0.5, 0.0, 0.5):
        linear = Mapping.of(np.eye(3), gamma=1 + departure).linear(colors)
        matrix = np.linalg.lstsq(linear, lab_to_linear(lab))[0]
        error = np.linalg.norm(linear_to_lab(linear @ matrix) - lab)
        guesses.append((error, [*matrix.T.ravel(), departure, 0, 0, 0, 0, 0]))
    return np.array(min(guesses)[1])


def patch_errors(numbers: Floats, colors: Floats, kind: ChartKind) -> Floats:
    return delta_e(linear_to_lab(corrected(numbers, colors, kind)), kind.lab)


def held_out_errors(colors: Floats, kind: ChartKind, used: Mask) -> Floats:
    """Each patch's ΔE00 under a fit that left it out."""
    folds = np.arange(len(colors)) % FOLDS
    errors = [patch_errors(fit_patches(colors, kind, used & (folds != fold)), colors, kind) for fold in range(FOLDS)]
    return np.asarray(np.choose(folds, errors))


def fit_chart(colors: Floats, kind: ChartKind = COLOR_CHECKER) -> ChartFit | None:
    """Fit to the 24 patches in sRGB, without outliers. None if too many are clipped to fit at all."""
    used = (colors.max(1) < 252) & (colors.min(1) > 1)
    if used.sum() < FEWEST_PATCHES:
        return None
    errors = held_out_errors(colors, kind, used)
    for _ in range(min(MOST_OUTLIERS, used.sum() - FEWEST_PATCHES)):
        if errors[used].max() < OUTLIER_ERROR:
            break
        # A wrong patch spoils the other folds, so it is judged by how the rest fit without it.
        rest = used & (np.arange(len(colors)) != (errors * used).argmax())
        without = held_out_errors(colors, kind, rest)
        if without[used & ~rest].item() < OUTLIER_RATIO * np.median(without[rest]):
            break
        used, errors = rest, without
    numbers = fit_patches(colors, kind, used)
    return ChartFit(mapping_of(numbers), float(errors[used].mean()), float(np.ptp(shading(numbers, kind)) / np.log(2)))
