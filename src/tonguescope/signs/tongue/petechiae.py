"""Petechiae: dark purple dots."""

import cv2

from tonguescope.imaging.color_spaces import STOPS
from tonguescope.language import Text
from tonguescope.language.terms import (
    PRESENCE,
)
from tonguescope.signs.dots import MOST_RED_LOST, hollows, mark_dots, searchable
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import (
    COUNT,
    MARKED,
    SPOILED_SURFACE,
    MarkKind,
    Measure,
    Sign,
)

RADIUS = 2.3  # grid cells, about 1.7% of the tongue's size
LEAST_DEPTH = 0.3  # stops of red


def read_petechiae(exam: TongueExam) -> Reading:
    if exam.value("petechiae") == "none":
        return Reading(measurements={"petechia_count": 0})
    red, green, _ = cv2.split(cv2.LUT(exam.surface.neutral, STOPS))
    depth = hollows(red, RADIUS)
    depth *= searchable(exam.surface) & (depth > MOST_RED_LOST * hollows(green, RADIUS))
    marks = mark_dots(exam.surface, "petechia", depth, LEAST_DEPTH, RADIUS)
    return Reading(None, marks, {"petechia_count": len(marks)})


SIGN = Sign(
    key="petechiae",
    name=Text("Petechiae", "瘀点瘀斑"),
    part="tongue",
    order=100,
    undermined_by=SPOILED_SURFACE | {"shadow"},
    read=read_petechiae,
    values=PRESENCE,
    ordinary=("none",),
    explanation=Text(
        "Dark or purple dots and patches on the tongue. Usually there are none.", "舌上暗紫色的小点或斑块，通常没有。"
    ),
    scales=(tuple(PRESENCE),),
    measurement="petechia_count",
    measurements={"petechia_count": Measure(COUNT, "Petechiae marked.", MARKED)},
    marks={"petechia": MarkKind(Text("Petechia", "瘀点"), ("present",), "#3a0ca3", ("petechia_count",))},
)
