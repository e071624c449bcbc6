"""What one sign's module reports, and the two ways of reaching a finding."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.language import FINDINGS, PROBLEMS
from tonguescope.language.problems import TONGUE
from tonguescope.result import Evidence, Finding, Mark, Quality

RUNNER_UP_SHARE = 0.01


@dataclass(frozen=True)
class Reading:
    """When a problem with the photo undermines `name`, all of this is withheld."""

    name: str | None = None
    finding: Finding | None = None
    marks: Sequence[Mark] = ()
    measurements: dict[str, float] = field(default_factory=dict)


def measured(values: Sequence[str], value: float, cutoffs: Sequence[float], noise: float) -> Finding:
    """The values lie in order between the cut-offs."""
    best, low, high = np.searchsorted(cutoffs, [value, value - noise, value + noise], "right").tolist()
    within = sorted(range(low, high + 1), key=lambda index: abs(index - best))
    return Finding(values[best], tuple(values[index] for index in within), None, "measured")


def either(outcomes: Sequence[str]) -> Finding:
    """A rule's outcome for the measurement itself, then for each way in which noise could move it."""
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


def lab_measurements(prefix: str, lab: Floats) -> dict[str, float]:
    return {f"{prefix}_lab_{axis}": value for axis, value in zip("lab", lab.tolist(), strict=True)}


def spoils_a_tongue_sign(quality: Quality) -> bool:
    return any(PROBLEMS[code].undermines & TONGUE for code in quality.codes)


def is_withheld(name: str, quality: Quality) -> bool:
    """A user's own finding may rest on anything, so whatever undermines a sign of the tongue undermines it."""
    if name not in FINDINGS:
        return spoils_a_tongue_sign(quality)
    return any(name in PROBLEMS[code].undermines for code in quality.codes)


def standing(
    readings: Sequence[Reading], quality: Quality
) -> tuple[dict[str, Finding], tuple[Mark, ...], dict[str, float]]:
    """The findings, marks and measurements that no problem with the photo undermines."""
    kept = [reading for reading in readings if not (reading.name and is_withheld(reading.name, quality))]
    return (
        {reading.name: reading.finding for reading in kept if reading.name and reading.finding},
        tuple(mark for reading in kept for mark in reading.marks),
        {name: round(float(value), 4) for reading in kept for name, value in reading.measurements.items()},
    )
