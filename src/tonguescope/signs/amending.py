"""Changing a result so that it stays consistent, whoever has the word: a model, a labelling tool or a practitioner."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tonguescope.result import Analysis, Finding, Mark
from tonguescope.signs import FINDINGS, MARKS, mark_kind


def agreeing(findings: dict[str, Finding]) -> dict[str, Finding]:
    """Settle contradictions, such as a greasy coating on a bare tongue. A practitioner's word is never changed."""
    settled = dict(findings)
    for name, sign in FINDINGS.items():
        for other, allowed in sign.requires.items():
            if name not in settled or other not in settled or settled[name].value in sign.ordinary:
                continue
            if settled[other].evidence != "practitioner":
                settled[other] = narrowed(settled[other], allowed)
            elif settled[name].evidence != "practitioner" and settled[other].value not in allowed:
                settled[name] = narrowed(settled[name], sign.ordinary)
    return settled


def with_findings(result: Analysis, findings: dict[str, Finding]) -> Analysis:
    """Put these findings in place of any of the same names. Marks that they deny go, and their measures become 0."""
    merged = agreeing(result.findings | findings)
    denied = {
        name
        for name, kind in MARKS.items()
        if (finding := merged.get(kind.finding))
        and (kind.finding in findings or finding is not result.findings[kind.finding])
        and finding.value not in kind.values
    }
    emptied = {name for kind in denied for name in MARKS[kind].measurements} & result.measurements.keys()
    return replace(
        result,
        findings={name: merged[name] for name in (*FINDINGS, *merged) if name in merged},
        marks=tuple(mark for mark in result.marks if mark.kind not in denied),
        measurements=result.measurements | dict.fromkeys(emptied, 0.0),
    )


def with_marks(
    result: Analysis, kinds: Collection[str], marks: Sequence[Mark], findings: dict[str, Finding] | None = None
) -> Analysis:
    """Put these marks in place of all of their kinds. Counts follow, and what was measured on the old marks goes.

    Where a mark and a finding disagree, one of the `findings` given here wins; any other gives way to the mark.
    """
    stale = {name for kind in kinds for name in mark_kind(kind).measurements}
    counts = {f"{kind}_count": float(sum(mark.kind == kind for mark in marks)) for kind in kinds}
    marked = replace(
        result,
        marks=(*(mark for mark in result.marks if mark.kind not in kinds), *marks),
        measurements={name: value for name, value in result.measurements.items() if name not in stale}
        | {name: count for name, count in counts.items() if name in stale},
    )
    implied = {
        kind.finding: narrowed(result.findings[kind.finding], kind.values)
        for mark in marks
        if (kind := MARKS.get(mark.kind)) and kind.finding in result.findings
    }
    return with_findings(marked, implied | (findings or {}))


def narrowed(finding: Finding, values: Sequence[str]) -> Finding:
    """The finding, given that it is one of these values. They run from the slightest, which wins a tie."""
    if finding.value in values:
        return finding
    before = finding.probabilities or {}
    best = max(values, key=lambda value: before.get(value, 0))
    total = sum(before.get(value, 0) for value in values)
    after = {value: round(p * (value in values) / total, 6) for value, p in before.items()} if total else None
    candidates = dict.fromkeys([best, *(value for value in finding.candidates if value in values)])
    return replace(finding, value=best, candidates=tuple(candidates), probabilities=after)
