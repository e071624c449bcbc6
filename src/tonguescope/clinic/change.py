"""What has changed between visits, in the practitioner's word, and what cannot be said."""

from dataclasses import dataclass
from typing import Literal

from tonguescope.clinic.settings import profile_id
from tonguescope.clinic.tracked import GRADE_SHIFT, GRADE_SHIFTS, TRACKED, UNMOVED_BY_INTAKE
from tonguescope.clinic.visit import Shot, Visit
from tonguescope.result import Finding
from tonguescope.signs import MARKS, SIGNS, sign_of

# Why a visit has nothing to compare.
Obstacle = Literal["refused", "after_intake", "corrected", "uncalibrated", "missing"]
Verdict = Literal["more", "less", "changed", "same", "unsure"] | Obstacle

SIGN_OF_MEASURE = {name: key for key, sign in SIGNS.items() for name in sign.measurements}


@dataclass(frozen=True)
class Change:
    key: str
    before: float | None
    after: float | None
    verdict: Verdict


def colors_compare(first: Shot | None, second: Shot | None) -> bool:
    """A chart stands behind both photos, or both went through the very same profile."""
    if not first or not second:
        return False
    colors = first.measured.color, second.measured.color
    profiles = {shot.profile and profile_id(shot.profile) for shot in (first, second)}
    same_profile = len(profiles) == 1 and all(color.method == "profile" for color in colors)
    return same_profile or all(color.is_calibrated for color in colors)


def after_intake(visit: Visit, key: str) -> bool:
    return bool(visit.intake) and sign_of(key).part != "face" and key not in UNMOVED_BY_INTAKE


def is_refused(visit: Visit, key: str) -> bool:
    shot = visit.shot(sign_of(key).part)
    return shot is not None and any(problem.code in sign_of(key).undermined_by for problem in shot.problems)


def measure_of(visit: Visit, name: str) -> float | Obstacle:
    key = SIGN_OF_MEASURE[name]
    # The colours are measured on any photo, and are worth as much as the grade of the body's colour.
    if is_refused(visit, "body_color" if TRACKED[name].color else key):
        return "refused"
    if after_intake(visit, key):
        return "after_intake"
    final, measured = visit.final.findings.get(key), visit.measured.findings.get(key)
    if final and measured and final.value != measured.value:
        kinds = {kind: marked for kind, marked in MARKS.items() if name in marked.measurements}
        if kinds and all(final.value not in marked.values for marked in kinds.values()):
            return 0.0
        shot = visit.shot(sign_of(key).part)
        if not (shot and shot.marks.keys() & kinds):
            return "corrected"
    return visit.final.measurements.get(name, "missing")


def measure_change(first: Visit, second: Visit, name: str) -> Change:
    before, after = measure_of(first, name), measure_of(second, name)
    verdict: Verdict
    if isinstance(before, str):
        verdict = before
    elif isinstance(after, str):
        verdict = after
    elif TRACKED[name].color and not colors_compare(first.shot("tongue"), second.shot("tongue")):
        verdict = "uncalibrated"
    else:
        verdict = "same" if abs(after - before) <= TRACKED[name].noise else "more" if after > before else "less"
    return Change(name, None if isinstance(before, str) else before, None if isinstance(after, str) else after, verdict)


def could_be_a_retake(key: str, before: Finding, after: Finding) -> bool:
    if set(before.candidates) & set(after.candidates):
        return True
    if not before.probabilities or not after.probabilities:
        return False
    values = before.probabilities.keys() | after.probabilities.keys()
    shift = sum(abs(before.probabilities.get(value, 0) - after.probabilities.get(value, 0)) for value in values) / 2
    return shift <= GRADE_SHIFTS.get(key, GRADE_SHIFT)


def finding_verdict(first: Visit, second: Visit, key: str) -> Verdict:
    before, after, sign = first.final.findings.get(key), second.final.findings.get(key), sign_of(key)
    if not before or not after:
        lacking = [visit for visit in (first, second) if key not in visit.final.findings]
        return "refused" if any(is_refused(visit, key) for visit in lacking) else "missing"
    if after_intake(first, key) or after_intake(second, key):
        return "after_intake"
    if before.value == after.value:
        return "same"
    by_eye, is_color = key in first.grades and key in second.grades, "color_cast" in sign.undermined_by
    if is_color and not by_eye and not colors_compare(first.shot(sign.part), second.shot(sign.part)):
        return "uncalibrated"
    if could_be_a_retake(key, before, after):
        return "unsure"
    # Only on a scale that begins with `none` is a higher step more of anything.
    for scale in sign.scales:
        if scale[0] == "none" and before.value in scale and after.value in scale:
            return "more" if scale.index(after.value) > scale.index(before.value) else "less"
    return "changed"


def series(visits: list[Visit], name: str) -> list[float | Obstacle]:
    """A measure at each visit. A colour counts only where it compares with the latest calibrated one."""
    values = [measure_of(visit, name) for visit in visits]
    if not TRACKED[name].color:
        return values
    shots = [
        None if isinstance(value, str) else visit.shot("tongue") for visit, value in zip(visits, values, strict=True)
    ]
    anchor = next((shot for shot in reversed(shots) if colors_compare(shot, shot)), None)
    return [
        value if isinstance(value, str) or colors_compare(shot, anchor) else "uncalibrated"
        for shot, value in zip(shots, values, strict=True)
    ]
