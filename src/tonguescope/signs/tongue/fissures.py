"""Fissures: cracks in the surface. The network has learned that the plain midline groove is not one."""

import cv2
import numpy as np

from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.geometry import transform
from tonguescope.language import Text
from tonguescope.language.terms import THREE_GRADES
from tonguescope.result import Mark
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import how_many, mark, mark_lines
from tonguescope.signs.peeled_area import peeled_area
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import COUNT, SPOILED_SURFACE, WIDTHS, MarkKind, Measure, Sign

# A line is traced where its probability passes this, or half the highest if that is less.
TRACE_ABOVE = 0.2
SURE_ABOVE = 0.75
ELSEWHERE_SHARE = 0.1  # so such a line is marked only if the graded fissure is nowhere else


def elsewhere(exam: TongueExam) -> Mask:
    """Where dark lines are not fissures: among black coating's tufts, and along a peeled patch's rim."""
    area = exam.surface.black
    if exam.value("peeling") != "none":
        patches = peeled_area(exam)[0].view(np.uint8)
        area = area | cv2.morphologyEx(patches, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)).view(bool)
    return area


def find_fissures(exam: TongueExam) -> list[Mark]:
    surface = exam.surface
    probability = surface.view.probability("fissure") * np.where(elsewhere(exam), np.float32(ELSEWHERE_SHARE), 1)
    probability = cv2.resize(probability, (CROP_SIZE, CROP_SIZE))
    lines = mark_lines(surface, "fissure", probability, min(TRACE_ABOVE, 0.5 * probability.max()))
    expected = exam.expected_count("fissure_count", "expected_fissure_count")
    return sorted(lines, key=lambda line: -line.score)[: how_many([line.score for line in lines], expected, SURE_ABOVE)]


def mark_area(surface: Surface, fissures: list[Mark]) -> Mark:
    points = transform(np.linalg.inv(surface.view.to_photo), np.vstack([fissure.shape for fissure in fissures]))
    hull = cv2.convexHull(points.astype(np.float32))[:, 0]
    return mark(surface, "fissure_area", hull.astype(float), fissures[0].score)


def read_fissures(exam: TongueExam) -> Reading:
    fissures = [] if exam.value("fissures") == "none" else find_fissures(exam)
    lengths = [fissure.length or 0 for fissure in fissures]
    measurements = {
        "fissure_count": len(fissures),
        "fissure_total_length": sum(lengths),
        "fissure_max_length": max(lengths, default=0),
        "fissure_max_width": max((fissure.width or 0 for fissure in fissures), default=0),
    }
    return Reading(None, fissures and [*fissures, mark_area(exam.surface, fissures)], measurements)


MEASUREMENTS = {
    "fissure_count": Measure(
        COUNT, "Fissures marked; those that touch count as one.", Text("{value:.0f} marked", "标出 {value:.0f} 条")
    ),
    "fissure_total_length": Measure(WIDTHS, "The marked fissures' lengths added up."),
    "fissure_max_length": Measure(WIDTHS, "The longest fissure's length along its curve."),
    "fissure_max_width": Measure(WIDTHS, "The widest fissure's mean width."),
}

SIGN = Sign(
    key="fissures",
    name=Text("Fissures", "裂纹"),
    part="tongue",
    order=70,
    undermined_by=SPOILED_SURFACE - {"not_color"},
    read=read_fissures,
    values=THREE_GRADES,
    ordinary=("none",),
    explanation=Text(
        "Cracks in the tongue's surface. Many healthy people have some.", "舌面上的裂沟，不少健康人也有。"
    ),
    scales=(tuple(THREE_GRADES),),
    measurement="fissure_count",
    measurements=MEASUREMENTS,
    marks={
        "fissure_area": MarkKind(Text("Fissured area", "裂纹区"), ("mild", "severe"), "#8db4ff"),
        "fissure": MarkKind(Text("Fissure", "裂纹"), ("mild", "severe"), "#1450e6", tuple(MEASUREMENTS)),
    },
)
