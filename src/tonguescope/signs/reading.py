"""What a sign's module reports, and the ways of turning a number into a finding."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.result import Evidence, Finding, Mark

RUNNER_UP_SHARE = 0.01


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


def learned(groups: Sequence[dict[str, float]], probabilities: Floats, possible: Mask, evidence: Evidence) -> Finding:
    """A graded class may stand for a group of values, which share its probability as measurement says."""
    by_value = {
        value: chance * share
        for group, chance in zip(groups, probabilities.tolist(), strict=True)
        for value, share in group.items()
    }
    ranked = sorted(by_value, key=by_value.__getitem__, reverse=True)
    kept = {value for group, keep in zip(groups, possible, strict=True) if keep for value in group}
    candidates = tuple(value for value in ranked if value in kept or value == ranked[0])
    return Finding(ranked[0], candidates, {value: round(chance, 6) for value, chance in by_value.items()}, evidence)


def shares(finding: Finding) -> dict[str, float]:
    """A measured choice within a class: nearly all to the value, and a trace to what noise leaves open."""
    others = finding.candidates[1:]
    return {finding.value: 1 - RUNNER_UP_SHARE * len(others)} | dict.fromkeys(others, RUNNER_UP_SHARE)


def lab_measurements(colors: dict[str, Floats | None]) -> dict[str, float]:
    """Name the L*, a* and b* of each place that showed."""
    return {
        f"{place}_lab_{axis}": value
        for place, lab in colors.items()
        if lab is not None
        for axis, value in zip("lab", lab.tolist(), strict=True)
    }
