"""Red spots: swollen papillae."""

import cv2

from tonguescope.imaging.color_spaces import STOPS
from tonguescope.language import Text
from tonguescope.language.terms import (
    THREE_GRADES,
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

RADIUS = 1.5  # grid cells, about 1% of the tongue's size
LEAST_DEPTH = 0.13  # stops of green


def read_spots(exam: TongueExam) -> Reading:
    if exam.value("spots") == "none":
        return Reading(measurements={"spot_count": 0})
    red, green, _ = cv2.split(cv2.LUT(exam.surface.neutral, STOPS))
    depth = hollows(green, RADIUS)
    depth *= searchable(exam.surface) & (hollows(red, RADIUS) < MOST_RED_LOST * depth)
    marks = mark_dots(exam.surface, "spot", depth, LEAST_DEPTH, RADIUS)
    return Reading(None, marks, {"spot_count": len(marks)})


SIGN = Sign(
    key="spots",
    name=Text("Red spots", "点刺"),
    part="tongue",
    order=90,
    undermined_by=SPOILED_SURFACE,
    read=read_spots,
    values=THREE_GRADES,
    ordinary=("none",),
    explanation=Text("Small raised red dots, most often near the tip.", "舌面上突起的小红点，多见于舌尖。"),
    scales=(tuple(THREE_GRADES),),
    measurement="spot_count",
    measurements={"spot_count": Measure(COUNT, "Red spots marked.", MARKED)},
    marks={"spot": MarkKind(Text("Red spot", "点刺"), ("mild", "severe"), "#b6ff4d", ("spot_count",))},
)
