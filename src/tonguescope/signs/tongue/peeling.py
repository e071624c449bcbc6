"""Patches where the coating has come away."""

from tonguescope.imaging.geometry import share_of
from tonguescope.language import Text
from tonguescope.language.terms import MILD, MODERATE, NONE
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import mark_patches
from tonguescope.signs.peeled_area import peeled_area
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SHARE, SPOILED_SURFACE, MarkKind, Measure, Sign


def read_peeling(exam: TongueExam) -> Reading:
    if exam.value("peeling") == "none":
        return Reading(measurements={"peeled_coverage": 0})
    area, score = peeled_area(exam)
    marks = mark_patches(exam.surface, "peeled", area, score, 0.003)
    return Reading(None, marks, {"peeled_coverage": share_of(area, exam.surface.view.mask)})


SIGN = Sign(
    key="peeling",
    name=Text("Peeling", "剥苔"),
    part="tongue",
    order=50,
    undermined_by=SPOILED_SURFACE,
    read=read_peeling,
    values={"none": NONE, "mild": MILD, "moderate": MODERATE},
    ordinary=("none",),
    explanation=Text(
        "Patches where the coating has come away. Usually there are none.", "舌苔脱落、露出舌面的地方，通常没有。"
    ),
    scales=(("none", "mild", "moderate"),),
    measurement="peeled_coverage",
    measurements={
        "peeled_coverage": Measure(
            SHARE, "Peeled area over the tongue's.", Text("{value:.0%} of the surface", "占舌面 {value:.0%}")
        )
    },
    marks={"peeled": MarkKind(Text("Peeled patch", "剥苔"), ("mild", "moderate"), "#ff8a00", ("peeled_coverage",))},
)
