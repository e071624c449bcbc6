"""Tooth marks: dents in the edge, and dark scallops that leave no dent."""

import cv2
import numpy as np

from tonguescope.imaging.geometry import contours_of
from tonguescope.language import Text
from tonguescope.language.terms import THREE_GRADES
from tonguescope.result import Mark
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import edge_of, how_many, mark, peaks
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import COUNT, LOST_DETAIL, MARKED, NO_TONGUE, SHARE, MarkKind, Measure, Sign

TOOTH_SPACING = 0.1  # tongue widths; teeth are no narrower
DEEPEST, BESIDE_MIDLINE = 0.12, 0.3  # tongue widths from the edge; and of the way from the midline to the side
FAINTEST, SURE_ABOVE = 0.04, 0.7


def find_tooth_marks(exam: TongueExam) -> list[Mark]:
    surface = exam.surface
    # The groove that ends at the tip, and a fold further in, also dent the surface. Only a sure dent counts there.
    by_teeth = (surface.anatomy.depth < DEEPEST) & (abs(surface.anatomy.across) > BESIDE_MIDLINE)
    probability = surface.view.probability("tooth_mark")
    probability = np.where(by_teeth, probability, probability * probability * probability)
    # A clear mark's probability is flat on top; smoothing gives it one peak.
    smooth = cv2.GaussianBlur(probability, (7, 7), 1.8)
    spacing = TOOTH_SPACING * surface.view.width
    reach = round(0.65 * spacing)
    places = peaks(smooth, min(FAINTEST, smooth.max()), spacing)
    count = how_many(
        [smooth[y, x] for x, y in places],
        exam.expected_count("tooth_mark_count", "expected_tooth_mark_count"),
        SURE_ABOVE,
    )
    marks = []
    for x, y in places[:count]:
        left, top = max(x - reach, 0), max(y - reach, 0)
        near = probability[top : y + reach + 1, left : x + reach + 1]
        shape = contours_of(near >= 0.45 * near.max())[0] + (left, top)
        marks.append(mark(surface, "tooth_mark", edge_of(shape), smooth[y, x]))
    return marks


def hull_deficit(surface: Surface) -> float:
    outline = surface.view.outline.astype(np.float32)
    return 1 - cv2.contourArea(outline) / max(cv2.contourArea(cv2.convexHull(outline)), 1)


def read_tooth_marks(exam: TongueExam) -> Reading:
    marks = [] if exam.value("tooth_marks") == "none" else find_tooth_marks(exam)
    return Reading(
        None,
        marks,
        {"tooth_mark_count": len(marks), "hull_deficit": hull_deficit(exam.surface)},
    )


SIGN = Sign(
    key="tooth_marks",
    name=Text("Tooth marks", "齿痕"),
    part="tongue",
    order=80,
    undermined_by=NO_TONGUE | LOST_DETAIL | {"tongue_cut_off", "too_dark"},
    read=read_tooth_marks,
    values=THREE_GRADES,
    ordinary=("none",),
    explanation=Text(
        "Dents that the teeth leave along the tongue's edge. Slight ones are common.",
        "牙齿在舌边留下的压痕，轻微的很常见。",
    ),
    scales=(tuple(THREE_GRADES),),
    measurement="tooth_mark_count",
    measurements={
        "tooth_mark_count": Measure(COUNT, "Tooth marks marked.", MARKED),
        "hull_deficit": Measure(SHARE, "How far the outline's area falls short of its convex hull's."),
    },
    marks={"tooth_mark": MarkKind(Text("Tooth mark", "齿痕"), ("mild", "severe"), "#00d9ff", ("tooth_mark_count",))},
)
