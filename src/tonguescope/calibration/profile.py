"""A device profile: one camera's correction under its own fixed light."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tonguescope.calibration.mapping import Mapping, least_squares
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import linear_to_lab
from tonguescope.stored import Stored

FEWEST_PHOTOS = 30


@dataclass(frozen=True)
class Profile(Stored):
    FORMAT = "tonguescope device profile"
    VERSION = 1

    name: str
    source: Literal["chart", "photos"]
    mapping: Mapping
    error: float | None = None  # for a chart: mean ΔE00 on patches left out of the fit
    photos: int = 1

    @property
    def estimated(self) -> bool:
        return self.source == "photos"


def summarize(lab: Floats) -> Floats:
    """What a device's tongues have in common, from photos × (body, coating, dim, bright) × Lab.

    The mean colour, the step in redness from coating to body, and the spread of lightness.
    """
    body, coating, dim, bright = np.moveaxis(lab, 1, 0)
    columns = np.column_stack([(body + coating) / 2, body[:, 1] - coating[:, 1], bright[:, 0] - dim[:, 0]])
    tenth = len(columns) // 10
    return np.asarray(np.sort(columns, axis=0)[tenth : len(columns) - tenth].mean(0))


def estimate_mapping(colors: Floats, target: Floats) -> Mapping:
    """The cast, tone curve and saturation that bring a device's sRGB `colors` to the `target` summary."""

    def mapping_of(numbers: Floats) -> Mapping:
        *gains, gamma, saturation = np.exp(numbers.clip(-4, 4)).tolist()
        return Mapping.of(np.diag(gains), gamma=gamma, saturation=saturation)

    def residuals(numbers: Floats) -> Floats:
        misses = summarize(linear_to_lab(mapping_of(numbers).linear(colors))) - target
        # Contrast also comes from how the lamp stands, so the curve and saturation are trusted only so far.
        return np.concatenate([misses * (5, 5, 5, 1, 1), numbers[3:] * (4.5, 4)])

    return mapping_of(least_squares(residuals, np.zeros(5), rounds=30))
