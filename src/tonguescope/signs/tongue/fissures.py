"""Fissures: cracks in the surface. The network has learned that the plain midline groove is not one."""

import cv2
import numpy as np

from tonguescope.imaging.geometry import transform
from tonguescope.language import Text
from tonguescope.language.terms import THREE_GRADES
from tonguescope.result import Mark
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import expected_count, how_many, mark, mark_lines
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import COUNT, SPOILED_SURFACE, WIDTHS, MarkKind, Measure, Sign

# A line is traced where its chance passes this, or half the best chance if that is less.
TRACE_ABOVE = 0.2
SURE_ABOVE = 0.75


def find_fissures(surface: Surface) -> list[Mark]:
    chance = cv2.resize(surface.view.probabilities["fissure"], (CROP_SIZE, CROP_SIZE))
    lines = mark_lines(surface, "fissure", chance, min(TRACE_ABOVE, 0.5 * chance.max()))
    count = how_many([line.score for line in lines], expected_count(surface, "fissure_count"), SURE_ABOVE)
    return sorted(lines, key=lambda line: -line.score)[:count]


def mark_area(surface: Surface, fissures: list[Mark]) -> Mark:
    points = transform(np.linalg.inv(surface.view.to_photo), np.vstack([fissure.shape for fissure in fissures]))
    hull = cv2.convexHull(points.astype(np.float32))[:, 0]
    return mark(surface, "fissure_area", hull.astype(float), fissures[0].score)


def read_fissures(exam: TongueExam) -> Reading:
    finding = exam.presence("fissures")
    fissures = [] if finding.value == "none" else find_fissures(exam.surface)
    lengths = [fissure.length or 0 for fissure in fissures]
    measurements = {
        "fissure_count": len(fissures),
        "fissure_total_length": sum(lengths),
        "fissure_max_length": max(lengths, default=0),
        "fissure_max_width": max((fissure.width or 0 for fissure in fissures), default=0),
    }
    return Reading(finding, fissures and [*fissures, mark_area(exam.surface, fissures)], measurements)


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
    measurement="fissure_count",
    measurements=MEASUREMENTS,
    marks={
        "fissure_area": MarkKind(Text("Fissured area", "裂纹区"), ("mild", "severe"), "#8db4ff"),
        "fissure": MarkKind(Text("Fissure", "裂纹"), ("mild", "severe"), "#1450e6", tuple(MEASUREMENTS)),
    },
)
