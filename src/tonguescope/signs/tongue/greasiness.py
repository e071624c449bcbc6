"""A greasy coating: fine, dense and clinging."""

from tonguescope.language import Text
from tonguescope.language.terms import MILD, MODERATE, NONE, SEVERE
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import INDEX, SPOILED_SURFACE, Measure, Sign

VALUES = {"none": NONE, "mild": MILD, "moderate": MODERATE, "severe": SEVERE}


def read_greasiness(exam: TongueExam) -> Reading:
    probabilities = exam.findings["greasiness"].probabilities or {}
    index = sum(grade * probabilities.get(value, 0) for grade, value in enumerate(VALUES))
    return Reading(measurements={"greasiness_index": index})


SIGN = Sign(
    key="greasiness",
    name=Text("Greasiness", "腻苔"),
    part="tongue",
    order=40,
    undermined_by=SPOILED_SURFACE - {"tongue_cut_off"},
    read=read_greasiness,
    values=VALUES,
    ordinary=("none",),
    explanation=Text(
        "Whether the coating is fine, dense and pasty. Usually it is not.", "舌苔是否细密黏腻，通常不腻。"
    ),
    scales=(tuple(VALUES),),
    requires={"coating_thickness": ("thin", "thick")},
    measurement="greasiness_index",
    measurements={
        "greasiness_index": Measure("0 to 3", "The expected grade of greasiness, from `none` to `severe`.", INDEX)
    },
)
