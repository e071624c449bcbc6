"""The colour of the coating, and where it is yellow."""

from tonguescope.imaging.geometry import share_of
from tonguescope.language import Text
from tonguescope.language.terms import WHITE, YELLOW
from tonguescope.result import Finding
from tonguescope.segmentation.tongue.dark_coating import BLACK_ABOVE, GRAY_ABOVE
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import likeliest, mark_patches
from tonguescope.signs.reading import Reading, measured, shares
from tonguescope.signs.sign import SHARE, SPOILED_TONGUE_COLOR, MarkKind, Measure, Sign

SCORCHED_BELOW = -0.3  # stops of blue; a black coating under this is brownish
NOISE = 0.1  # stops


def grade_color(exam: TongueExam) -> Finding:
    dark = exam.surface.dark_coating
    if dark.darkness > BLACK_ABOVE:
        return measured(("black_yellow", "gray_black"), dark.blueness, (SCORCHED_BELOW,), NOISE)
    whites = measured(("white", "gray_white"), dark.darkness, (GRAY_ABOVE,), NOISE)
    return exam.grade("coating_color", "rated", {"white": shares(whites)})


def read_coating_color(exam: TongueExam) -> Reading:
    surface, finding = exam.surface, grade_color(exam)
    chance = surface.view.probabilities["yellow_coating"]
    area = likeliest(chance, surface.view.mask) & ("yellow" in finding.value)
    measurements = {
        "coating_darkness": surface.dark_coating.darkness,
        "yellow_coverage": share_of(area, surface.view.mask),
    }
    return Reading(finding, mark_patches(surface, "yellow_coating", area, chance, 0.02), measurements)


SIGN = Sign(
    key="coating_color",
    name=Text("Coating colour", "苔色"),
    part="tongue",
    order=20,
    undermined_by=SPOILED_TONGUE_COLOR,
    read=read_coating_color,
    values={
        "white": WHITE,
        "gray_white": Text("grey-white", "灰白"),
        "light_yellow": Text("light yellow", "淡黄"),
        "yellow": YELLOW,
        "gray_black": Text("grey-black", "灰黑"),
        "black_yellow": Text("black-yellow", "焦黄"),
    },
    ordinary=("white",),
    measurement="coating_lab_b",
    measurements={
        "yellow_coverage": Measure(SHARE, "Area marked as yellow coating, over the tongue's."),
        "coating_darkness": Measure(
            "stops", "How far the darkest part of the middle falls below the sides and tip, in red."
        ),
    },
    marks={
        "yellow_coating": MarkKind(
            Text("Yellow coating", "黄苔"), ("light_yellow", "yellow", "black_yellow"), "#ffd21f", ("yellow_coverage",)
        )
    },
)
