"""Patches where the coating has come away."""

from tonguescope.imaging.geometry import share_of
from tonguescope.language import Text
from tonguescope.language.terms import MILD, MODERATE, NONE
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import mark_patches
from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.sign import SHARE, SPOILED_SURFACE, MarkKind, Measure, Sign

CUTOFFS, NOISE = (0.03, 0.12), 0.015  # shares of the tongue's area
LEAST_CHANCE = 0.5


def read_peeling(exam: TongueExam) -> Reading:
    surface = exam.surface
    chance = surface.view.probabilities["peeled"]
    area = chance > LEAST_CHANCE
    coverage = share_of(area, surface.view.mask)
    finding = measured(("none", "mild", "moderate"), coverage, CUTOFFS, NOISE)
    marks = [] if finding.value == "none" else mark_patches(surface, "peeled", area, chance, 0.003)
    return Reading(finding, marks, {"peeled_coverage": coverage})


SIGN = Sign(
    key="peeling",
    name=Text("Peeling", "剥苔"),
    part="tongue",
    order=50,
    undermined_by=SPOILED_SURFACE,
    read=read_peeling,
    values={"none": NONE, "mild": MILD, "moderate": MODERATE},
    ordinary=("none",),
    measurement="peeled_coverage",
    measurements={
        "peeled_coverage": Measure(
            SHARE, "Peeled area over the tongue's.", Text("{value:.0%} of the surface", "占舌面 {value:.0%}")
        )
    },
    marks={"peeled": MarkKind(Text("Peeled patch", "剥苔"), ("mild", "moderate"), "#ff8a00", ("peeled_coverage",))},
)
