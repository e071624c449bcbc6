"""Petechiae: dark purple dots."""

import cv2

from tonguescope.imaging.color_spaces import STOPS
from tonguescope.language import Text
from tonguescope.language.terms import PRESENCE
from tonguescope.signs.dots import LEAST_PETECHIA, MOST_RED_LOST, PETECHIA_RADIUS, dots, hollows, searchable
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import COUNT, MARKED, SPOILED_SURFACE, MarkKind, Measure, Sign


def read_petechiae(exam: TongueExam) -> Reading:
    red, green, _ = cv2.split(cv2.LUT(exam.surface.neutral, STOPS))
    depth = hollows(red, PETECHIA_RADIUS)
    depth *= searchable(exam.surface) & (depth > MOST_RED_LOST * hollows(green, PETECHIA_RADIUS))
    return dots(exam, list(PRESENCE), "petechia", depth, LEAST_PETECHIA, PETECHIA_RADIUS, (1,))


SIGN = Sign(
    key="petechiae",
    name=Text("Petechiae", "瘀点瘀斑"),
    part="tongue",
    order=100,
    undermined_by=SPOILED_SURFACE | {"shadow"},
    read=read_petechiae,
    values=PRESENCE,
    ordinary=("none",),
    measurement="petechia_count",
    measurements={"petechia_count": Measure(COUNT, "Petechiae marked.", MARKED)},
    marks={"petechia": MarkKind(Text("Petechia", "瘀点"), ("present",), "#3a0ca3", ("petechia_count",))},
)
