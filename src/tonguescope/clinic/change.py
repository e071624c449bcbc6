"""What has changed between two visits."""

from dataclasses import dataclass
from typing import Literal

from tonguescope.clinic.tracked import TRACKED
from tonguescope.clinic.types import Visit

Verdict = Literal["more", "less", "same", "uncalibrated", "missing"]


@dataclass(frozen=True)
class Change:
    measure: str
    before: float | None
    after: float | None
    verdict: Verdict


def colors_compare(first: Visit, second: Visit) -> bool:
    """A chart stands behind both photos, or both went through the very same profile."""
    colors = first.measured.color, second.measured.color
    same_profile = first.profile == second.profile and all(color.method == "profile" for color in colors)
    return same_profile or all(color.is_calibrated for color in colors)


def measure_of(visit: Visit, name: str) -> float | None:
    spoiled = TRACKED[name].color and "body_color" not in visit.measured.findings
    return None if spoiled else visit.measured.measurements.get(name)


def changes(first: Visit, second: Visit) -> list[Change]:
    found = []
    for name, tracked in TRACKED.items():
        before, after = measure_of(first, name), measure_of(second, name)
        verdict: Verdict
        if before is None or after is None:
            verdict = "missing"
        elif tracked.color and not colors_compare(first, second):
            verdict = "uncalibrated"
        else:
            verdict = "same" if abs(after - before) <= tracked.noise else "more" if after > before else "less"
        found.append(Change(name, before, after, verdict))
    return found


def series(visits: list[Visit], name: str) -> list[tuple[Visit, float]]:
    """A measure over time. For a colour, only the visits that compare with the latest calibrated one."""
    points = [(visit, value) for visit in visits if (value := measure_of(visit, name)) is not None]
    if not TRACKED[name].color:
        return points
    anchors = [visit for visit, _ in points if colors_compare(visit, visit)]
    return [(visit, value) for visit, value in points if anchors and colors_compare(visit, anchors[-1])]
