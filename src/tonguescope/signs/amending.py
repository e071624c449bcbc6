"""A result with someone else's word in it: a practitioner's, a labelling tool's or a user's own model's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tonguescope.language import FINDINGS, MARKS
from tonguescope.language.measurements import MEASUREMENTS
from tonguescope.result import Analysis, Finding, Mark


def with_marks(result: Analysis, kinds: Collection[str], marks: Sequence[Mark]) -> Analysis:
    """With these marks in place of all of their kinds. Counts follow, and what was measured on the old marks goes."""
    stale = tuple(f"{kind}_" for kind in kinds if f"{kind}_count" in MEASUREMENTS)
    measurements = {name: value for name, value in result.measurements.items() if not name.startswith(stale)}
    counted = [kind for kind in kinds if kind not in MARKS or f"{kind}_count" in MEASUREMENTS]
    counts = {f"{kind}_count": float(sum(mark.kind == kind for mark in marks)) for kind in counted}
    kept = [mark for mark in result.marks if mark.kind not in kinds]
    return replace(result, marks=(*kept, *marks), measurements=measurements | counts)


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
