"""What a sign's module reports, and the ways of turning a number into a finding."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.result import Evidence, Finding, Mark


@dataclass(frozen=True)
class Reading:
    finding: Finding | None = None
    marks: Sequence[Mark] = ()
    measurements: dict[str, float] = field(default_factory=dict)


def measured(values: Sequence[str], value: float, cutoffs: Sequence[float], noise: float) -> Finding:
    """Grade a measurement by cut-offs, between which the values lie in order."""
    best, low, high = np.searchsorted(cutoffs, [value, value - noise, value + noise], "right").tolist()
    within = sorted(range(low, high + 1), key=lambda index: abs(index - best))
    return Finding(values[best], tuple(values[index] for index in within), None, "measured")


def from_outcomes(outcomes: Sequence[str]) -> Finding:
    """Grade by a rule's outcome for the measurement itself, then for each way in which noise could move it."""
    return Finding(outcomes[0], tuple(dict.fromkeys(outcomes)), None, "measured")


def from_probabilities(
    probabilities: dict[str, float], plausible: Set[str], evidence: Evidence, scales: Sequence[Sequence[str]] = ()
) -> Finding:
    """Take the likeliest value. The candidates are the plausible ones, and any that lie between them on a scale.

    The first scale is the main one. Any other branches from it at its own first value.
    """
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    kept = {ranked[0], *plausible}
    for number, scale in enumerate(scales):
        if steps := [step for step, value in enumerate(scale) if value in kept]:
            kept |= set(scale[0 if number and not kept <= set(scale) else steps[0] : steps[-1] + 1])
    candidates = tuple(value for value in ranked if value in kept)
    return Finding(ranked[0], candidates, {value: round(p, 6) for value, p in probabilities.items()}, evidence)


def lab_measurements(colors: dict[str, Floats | None]) -> dict[str, float]:
    """Name the L*, a* and b* of each place that showed."""
    return {
        f"{place}_lab_{axis}": value
        for place, lab in colors.items()
        if lab is not None
        for axis, value in zip("lab", lab.tolist(), strict=True)
    }
