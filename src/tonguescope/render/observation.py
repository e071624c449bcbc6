"""What may be said of a tongue, once the practitioner's word has settled what contradicts it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tonguescope.language.added_signs import ADDED_SIGNS, check_added_signs
from tonguescope.result import Analysis, Finding, Polygon
from tonguescope.signs import FINDINGS, mark_kind, sign_of

# Of 480 tongues in four public sets, none known to be deviated, the furthest turned was at 13°.
DEVIATED_FROM = 15  # degrees
# A coating is local when it is no larger than about one region.
LOCAL_UP_TO = 0.35  # of the tongue's area
MOSTLY = 0.7  # of the marked area, in one region

ADDED = Finding("present", ("present",), None, "practitioner")
# Claims that contradict each other. Each names a finding, then the values meant, or no values for any.
# The practitioner's claim wins. Between equals, both stand.
CONTRADICTIONS = (
    *(
        (" ".join([name, *sign.values.keys() - set(sign.ordinary)]), f"{other} {value}")
        for name, sign in FINDINGS.items()
        for other, allowed in sign.requires.items()
        for value in FINDINGS[other].values.keys() - set(allowed)
    ),
    ("coating_thickness none", "peeling mild moderate"),
    ("coating_thickness none", "curdy_coating"),
    ("curdy_coating", "greasiness"),
    ("stasis_patches", "petechiae none"),
    ("straight", "deviated"),
)
# A mirror tongue has no coating to describe, whoever graded it.
NOT_ON_A_MIRROR = ("coating_thickness", "coating_color", "greasiness", "peeling")


def area_of(shape: Polygon) -> float:
    return cv2.contourArea(np.array(shape, np.float32))


@dataclass(frozen=True)
class Observation:
    """A result without what was overruled. Its findings include the added signs, each as `present`."""

    result: Analysis

    def finding(self, name: str) -> Finding | None:
        return self.result.findings.get(name)

    def value(self, name: str) -> str | None:
        """The best value, however unsure."""
        return finding.value if (finding := self.finding(name)) else None

    def candidates(self, name: str) -> tuple[str, ...]:
        return finding.candidates if (finding := self.finding(name)) else ()

    def is_practitioners(self, name: str) -> bool:
        return (finding := self.finding(name)) is not None and finding.evidence == "practitioner"

    def is_surely(self, name: str, values: Collection[str] = ("present",)) -> bool:
        """Whether every candidate is among these values."""
        return name in self.result.findings and set(self.candidates(name)) <= set(values)

    def is_remarkable(self, name: str) -> bool:
        """Whether the best value is not an ordinary one."""
        value = self.value(name)
        return value is not None and (name in ADDED_SIGNS or value not in sign_of(name, [value]).ordinary)

    def is_surely_remarkable(self, name: str) -> bool:
        return self.is_remarkable(name) and set(sign_of(name).ordinary).isdisjoint(self.candidates(name))

    def place_of(self, kind: str) -> str | None:
        """The one region that the marks of this kind keep to, if there is one."""
        areas: dict[str | None, float] = {}
        for mark in self.result.marks:
            if mark.kind == kind:
                areas[mark.region] = areas.get(mark.region, 0) + area_of(mark.shape)
        total, tongue = sum(areas.values()), self.result.tongue
        if not total or not tongue or total > LOCAL_UP_TO * area_of(tongue.outline):
            return None
        return next((region for region, area in areas.items() if area >= MOSTLY * total), None)


def overruled(findings: dict[str, Finding]) -> set[str]:
    """The findings that cannot stand beside what the practitioner has said."""

    def holding(claim: str) -> str | None:
        name, *values = claim.split()
        return name if name in findings and (not values or findings[name].value in values) else None

    names = set(NOT_ON_A_MIRROR) if "mirror" in findings else set()
    for pair in CONTRADICTIONS:
        held = [name for claim in pair if (name := holding(claim))]
        machines = [name for name in held if findings[name].evidence != "practitioner"]
        if len(held) == 2 and len(machines) == 1:
            names.add(machines[0])
    return names


def observe(result: Analysis, added_signs: Collection[str] = ()) -> Observation:
    check_added_signs(added_signs)
    findings = dict(result.findings)
    if abs(result.measurements.get("deviation", 0)) >= DEVIATED_FROM and result.quality.ok:
        findings["deviated"] = replace(ADDED, evidence="measured")
    findings |= dict.fromkeys(added_signs, ADDED)
    gone = overruled(findings)
    return Observation(
        replace(
            result,
            findings={name: finding for name, finding in findings.items() if name not in gone},
            marks=tuple(mark for mark in result.marks if mark_kind(mark.kind).finding not in gone),
        )
    )
