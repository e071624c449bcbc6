"""Red spots: swollen papillae."""

import cv2

from tonguescope.imaging.color_spaces import STOPS
from tonguescope.language import Text
from tonguescope.language.terms import THREE_GRADES
from tonguescope.signs.dots import LEAST_SPOT, MOST_RED_LOST, SPOT_CUTOFFS, SPOT_RADIUS, dots, hollows, searchable
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import COUNT, MARKED, SPOILED_SURFACE, MarkKind, Measure, Sign


def read_spots(exam: TongueExam) -> Reading:
    red, green, _ = cv2.split(cv2.LUT(exam.surface.neutral, STOPS))
    depth = hollows(green, SPOT_RADIUS)
    depth *= searchable(exam.surface) & (hollows(red, SPOT_RADIUS) < MOST_RED_LOST * depth)
    return dots(exam, list(THREE_GRADES), "spot", depth, LEAST_SPOT, SPOT_RADIUS, SPOT_CUTOFFS)


SIGN = Sign(
    key="spots",
    name=Text("Red spots", "点刺"),
    part="tongue",
    order=90,
    undermined_by=SPOILED_SURFACE,
    read=read_spots,
    values=THREE_GRADES,
    ordinary=("none",),
    measurement="spot_count",
    measurements={"spot_count": Measure(COUNT, "Red spots marked.", MARKED)},
    marks={"spot": MarkKind(Text("Red spot", "点刺"), ("mild", "severe"), "#b6ff4d", ("spot_count",))},
)
