"""The limits of change: a difference between two visits that is no larger could come from retaking the photo."""

from dataclasses import dataclass

from tonguescope.language import Text
from tonguescope.signs import FINDINGS, MARKS


@dataclass(frozen=True)
class Tracked:
    name: Text
    noise: float  # a difference no larger than this is not a change
    percent: bool = False
    color: bool = False  # comparable only between calibrated photos


# The measurements that are followed from visit to visit. Here and below, each limit is above the gap that 95% of
# simulated retakes stay under (benchmarks/accuracy/retakes.py).
TRACKED = {
    "coating_coverage": Tracked(Text("Coating coverage", "舌苔覆盖率"), 0.08, percent=True),
    "thick_coverage": Tracked(MARKS["thick_coating"].name, 0.1, percent=True),
    "peeled_coverage": Tracked(FINDINGS["peeling"].name, 0.03, percent=True),
    "fissure_total_length": Tracked(Text("Fissure length, in tongue widths", "裂纹总长（舌宽倍数）"), 0.3),
    "tooth_mark_count": Tracked(FINDINGS["tooth_marks"].name, 2),
    "spot_count": Tracked(FINDINGS["spots"].name, 16),
    "body_lab_l": Tracked(Text("Body lightness L*", "舌质明度 L*"), 7, color=True),
    "body_lab_a": Tracked(Text("Body redness a*", "舌质红度 a*"), 4.5, color=True),
    "coating_lab_b": Tracked(Text("Coating yellowness b*", "舌苔黄度 b*"), 3, color=True),
}

# For a finding: the total variation between the two visits' probabilities. One that is not named takes the default.
GRADE_SHIFT = 0.3
GRADE_SHIFTS: dict[str, float] = {}

# Eating, drinking or brushing changes the colour and the surface. These signs lie deeper, and so do the face's.
UNMOVED_BY_INTAKE = frozenset({"shape", "tooth_marks", "fissures", "underside_veins"})
