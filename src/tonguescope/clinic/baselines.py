"""Complexion is judged against an earlier photo of the same patient's face."""

from dataclasses import replace

from tonguescope.clinic.change import colors_compare, is_refused
from tonguescope.clinic.visit import Shot, Visit
from tonguescope.result import Analysis
from tonguescope.signs import SIGNS
from tonguescope.signs.amending import with_findings

COMPLEXION = SIGNS["complexion"]


def baselines(visits: list[Visit]) -> dict[str, Shot | None]:
    """For each photo of a face in one patient's visits, oldest first: the first sound one of an earlier visit.

    One whose colour compares with it is preferred.
    """
    found: dict[str, Shot | None] = {}
    earlier: list[Shot] = []
    for visit in visits:
        for key, shot in visit.shots.items():
            if shot.machine.face:
                comparable = (other for other in earlier if colors_compare(shot, other))
                found[key] = next(comparable, earlier[0] if earlier else None)
        if (
            (face := visit.shot("face"))
            and face.measured.lab("skin") is not None
            and not is_refused(visit, COMPLEXION.key)
        ):
            earlier.append(face)
    return found


def colors_of(baseline: Shot | None) -> object:
    """What a complexion takes from its baseline."""
    if baseline is None:
        return None
    result = baseline.measured
    return result.color, {name: value for name, value in result.measurements.items() if "_lab_" in name}


def with_complexion(result: Analysis, source: Analysis | None) -> Analysis:
    """Take the complexion from another reading of the same photo, and leave every other sign as it was read."""
    kept = replace(
        result,
        findings={name: finding for name, finding in result.findings.items() if name != COMPLEXION.key},
        measurements={k: v for k, v in result.measurements.items() if k not in COMPLEXION.measurements},
    )
    if not source or COMPLEXION.key not in source.findings:
        return kept
    numbers = {name: value for name, value in source.measurements.items() if name in COMPLEXION.measurements}
    judged = replace(kept, measurements=kept.measurements | numbers)
    return with_findings(judged, {COMPLEXION.key: source.findings[COMPLEXION.key]})
