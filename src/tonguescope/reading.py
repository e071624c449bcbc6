"""What one sign's module reports, and the two ways of reaching a finding."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tonguescope.arrays import Floats, Mask
from tonguescope.result import Analysis, Evidence, Finding, Mark, Quality
from tonguescope.vocabulary import FINDINGS, MARKS, PROBLEMS
from tonguescope.vocabulary.measurements import MEASUREMENTS
from tonguescope.vocabulary.problems import TONGUE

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


def is_withheld(name: str, quality: Quality) -> bool:
    """A user's own finding may rest on anything, so whatever undermines a sign of the tongue undermines it."""
    rests_on = {name} if name in FINDINGS else TONGUE
    return any(PROBLEMS[code].undermines & rests_on for code in quality.codes)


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


def with_marks(result: Analysis, kinds: Collection[str], marks: Sequence[Mark]) -> Analysis:
    """With these marks in place of all of their kinds. Counts follow, and what was measured on the old marks goes."""
    stale = tuple(f"{kind}_" for kind in kinds if f"{kind}_count" in MEASUREMENTS)
    measurements = {name: value for name, value in result.measurements.items() if not name.startswith(stale)}
    counts = {f"{kind}_count": float(sum(mark.kind == kind for mark in marks)) for kind in kinds}
    return replace(
        result,
        marks=(*(mark for mark in result.marks if mark.kind not in kinds), *marks),
        measurements=measurements
        | {name: n for name, n in counts.items() if name in MEASUREMENTS or name[:-6] not in MARKS},
    )


def with_findings(result: Analysis, findings: dict[str, Finding]) -> Analysis:
    """With these findings in place of any of the same names, less the marks that they contradict."""
    denied = {
        mark.kind
        for mark in result.marks
        if (term := MARKS.get(mark.kind))
        and term.finding in findings
        and findings[term.finding].value not in term.values
    }
    merged = result.findings | findings
    return replace(
        with_marks(result, denied, ()), findings={name: merged[name] for name in (*FINDINGS, *merged) if name in merged}
    )
