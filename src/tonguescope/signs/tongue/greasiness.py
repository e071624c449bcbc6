"""A greasy coating: fine, dense and clinging."""

from tonguescope.imaging.geometry import share_of
from tonguescope.language import Text
from tonguescope.language.terms import MILD, MODERATE, NONE, SEVERE
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading, measured, shares
from tonguescope.signs.sign import INDEX, SPOILED_SURFACE, Measure, Sign

# A thick greasy coating is severe when it also covers this much of the tongue.
SEVERE_ABOVE, NOISE = 0.64, 0.03


def read_greasiness(exam: TongueExam) -> Reading:
    coverage = share_of(exam.surface.coated, exam.surface.view.mask)
    heavy = measured(("moderate", "severe"), coverage, (SEVERE_ABOVE,), NOISE)
    groups = {"non_greasy": {"none": 1.0}, "greasy": {"mild": 1.0}, "greasy_thick": shares(heavy)}
    index = float(exam.probabilities("greasy")[0] @ (0, 1, 2))
    return Reading(exam.grade("greasy", "agreement", groups), (), {"greasiness_index": index})


SIGN = Sign(
    key="greasiness",
    name=Text("Greasiness", "腻苔"),
    part="tongue",
    order=40,
    undermined_by=SPOILED_SURFACE - {"tongue_cut_off"},
    read=read_greasiness,
    values={"none": NONE, "mild": MILD, "moderate": MODERATE, "severe": SEVERE},
    ordinary=("none", "mild"),
    measurement="greasiness_index",
    measurements={
        "greasiness_index": Measure("0 to 2", "The expected grade among not greasy, greasy, and thick greasy.", INDEX)
    },
)
