"""The colour of the coating, and where it is yellow or black."""

import numpy as np

from tonguescope.imaging.geometry import share_of
from tonguescope.language import Text
from tonguescope.language.terms import WHITE, YELLOW
from tonguescope.segmentation.tongue.dark_coating import coating_darkness
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import first_nonempty, likeliest, mark_patches
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SHARE, SPOILED_TONGUE_COLOR, MarkKind, Measure, Sign

YELLOWS, BLACKS = ("light_yellow", "yellow", "black_yellow"), ("gray_black", "black_yellow")
BROWN_SCORE = np.float32(0.7)  # it is found by colour alone


def read_coating_color(exam: TongueExam) -> Reading:
    surface, tongue = exam.surface, exam.surface.view.mask
    marks, yellow_share = [], 0.0
    if exam.value("coating_color") in YELLOWS:
        probability = np.maximum(surface.view.probability("yellow_coating"), BROWN_SCORE * surface.brown)
        # Shadow looks yellow too. Only a deep yellow or brown is dim by itself.
        lit = surface.lit if exam.value("coating_color") == "light_yellow" else ~surface.shadow | surface.brown
        area = likeliest(probability, first_nonempty(surface.coated & lit, tongue))
        marks, yellow_share = mark_patches(surface, "yellow_coating", area, probability, 0.02), share_of(area, tongue)
    if surface.black.any():
        marks += mark_patches(surface, "black_coating", surface.black, exam.saliency("blackness"), 0.02)
    measurements = {
        "coating_darkness": coating_darkness(surface.neutral, surface.anatomy),
        "yellow_coverage": yellow_share,
        "black_coverage": share_of(surface.black, tongue),
    }
    return Reading(None, marks, measurements)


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
    explanation=Text(
        "The colour of the layer on the tongue. White is usual, and food and drink can stain it.",
        "舌面上那层苔的颜色，常见为白色，饮食也会使它染色。",
    ),
    scales=(("white", "light_yellow", "yellow"), ("gray_black",)),
    requires={"coating_thickness": ("thin", "thick")},
    measurement="coating_lab_b",
    measurements={
        "yellow_coverage": Measure(SHARE, "Area marked as yellow coating, over the tongue's."),
        "black_coverage": Measure(SHARE, "Area marked as grey-black coating, over the tongue's."),
        "coating_darkness": Measure(
            "stops", "How far the darkest part of the middle falls below the sides and tip, in red."
        ),
    },
    marks={
        "yellow_coating": MarkKind(Text("Yellow coating", "黄苔"), YELLOWS, "#ffd21f", ("yellow_coverage",)),
        "black_coating": MarkKind(Text("Grey-black coating", "灰黑苔"), BLACKS, "#b388ff", ("black_coverage",)),
    },
)
