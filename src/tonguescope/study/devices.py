"""Whether a study's devices differ, and whether the camera explains it."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import delta_e, lab_to_linear, linear_to_lab
from tonguescope.study.tally import MOST_DEVICES, PLACES, Device, Tally

Verdict = Literal["alike", "same_patients", "follows_skin", "patients", "unclear"]

FEWEST_PHOTOS = 10
SMALL_EFFECT = 0.15  # Cramér's V
SIGNIFICANT = 2.58  # standard errors; one in a hundred, since a dozen findings are compared
FEWEST_PAIRS = 20
VISIBLE_GAP = 2.0  # ΔE00
COLOR_PLACES = {"body_color": "body", "coating_color": "coating"}


@dataclass(frozen=True)
class Colors:
    """The devices' mean L*, a* and b*, by device and place."""

    seen: Floats
    levelled: Floats  # relit so that every device's surround has one colour

    def gaps(self, place: str) -> tuple[float, float]:
        """The mean ΔE00 between two devices, as seen and levelled."""
        seen, levelled = (
            float(np.mean([delta_e(*pair) for pair in combinations(labs[:, PLACES.index(place)], 2)]))
            for labs in (self.seen, self.levelled)
        )
        return seen, levelled


def comparable(tally: Tally) -> dict[str, Device]:
    devices = {name: device for name, device in tally.devices.items() if device.measured >= FEWEST_PHOTOS}
    return devices if len(devices) > 1 and len(tally.devices) <= MOST_DEVICES else {}


def colors_of(devices: dict[str, Device]) -> Colors:
    """A camera moves the skin with the tongue, and a tongue's condition does not."""
    seen = np.array([device.lab_sums / device.measured for device in devices.values()])
    linear = lab_to_linear(seen).clip(1e-3)
    surround = linear[:, [PLACES.index("surround")]]
    return Colors(seen, linear_to_lab(linear / surround * np.exp(np.log(surround).mean(0))))


def association(counts: list[Counter[str]]) -> tuple[float, bool]:
    """Cramér's V between group and value, and whether it is both beyond chance and large enough to matter."""
    values = sorted(set().union(*counts))
    table = np.array([[count[value] for value in values] for count in counts if count], float)
    if table.ndim < 2 or min(table.shape) < 2:
        return 0.0, False
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    chi_square, freedom = ((table - expected) ** 2 / expected).sum(), (table.shape[0] - 1) * (table.shape[1] - 1)
    # Wilson and Hilferty's cube root makes chi-square nearly normal.
    errors = ((chi_square / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / np.sqrt(2 / (9 * freedom))
    strength = float(np.sqrt(chi_square / table.sum() / (min(table.shape) - 1)))
    return strength, bool(errors > SIGNIFICANT and strength > SMALL_EFFECT)


def among_shared_patients(tally: Tally, devices: dict[str, Device], finding: str) -> list[bool]:
    """For each two devices that saw enough of the same patients, whether the finding differs on those."""
    outcomes = []
    for pair in combinations(devices, 2):
        both = tally.paired(finding, *pair)
        if both.total() >= FEWEST_PAIRS:
            # McNemar's test, for each value against the rest.
            gained, lost = (
                Counter(values[side] for values in both.elements() if len(set(values)) > 1) for side in (0, 1)
            )
            outcomes.append(any(abs(gained[v] - lost[v]) > SIGNIFICANT * n**0.5 for v, n in (gained + lost).items()))
    return outcomes


def verdict(tally: Tally, devices: dict[str, Device], finding: str) -> tuple[float, Verdict]:
    strength, differs = association([device.values[finding] for device in devices.values()])
    if not differs:
        return strength, "alike"
    shared = among_shared_patients(tally, devices, finding)
    if any(shared):
        return strength, "same_patients"
    if finding in COLOR_PLACES:
        seen, levelled = colors_of(devices).gaps(COLOR_PLACES[finding])
        if seen > VISIBLE_GAP and levelled < seen / 2:
            return strength, "follows_skin"
    return strength, "patients" if len(shared) == len(list(combinations(devices, 2))) else "unclear"
