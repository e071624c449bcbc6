"""Fissures: cracks in the surface. The network has learned that the plain midline groove is not one."""

import cv2
import numpy as np

from tonguescope.imaging.geometry import transform
from tonguescope.result import Mark
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.reading import Reading
from tonguescope.signs.tongue.grading import Grader
from tonguescope.signs.tongue.marking import expected_count, how_many, mark, mark_lines

# A line is traced where its chance passes this, or half the best chance if that is less.
TRACE_ABOVE = 0.2
SURE_ABOVE = 0.75


def find_fissures(surface: Surface) -> list[Mark]:
    chance = cv2.resize(surface.view.chances["fissure"], (CROP_SIZE, CROP_SIZE))
    lines = mark_lines(surface, "fissure", chance, min(TRACE_ABOVE, 0.5 * chance.max()))
    count = how_many([line.score for line in lines], expected_count(surface, "fissure_count"), SURE_ABOVE)
    return sorted(lines, key=lambda line: -line.score)[:count]


def mark_area(surface: Surface, fissures: list[Mark]) -> Mark:
    points = transform(np.linalg.inv(surface.view.to_photo), np.vstack([fissure.shape for fissure in fissures]))
    hull = cv2.convexHull(points.astype(np.float32))[:, 0]
    return mark(surface, "fissure_area", hull.astype(float), fissures[0].score)


def read_fissures(grader: Grader) -> Reading:
    finding = grader.presence("fissures")
    fissures = [] if finding.value == "none" else find_fissures(grader.surface)
    lengths = [fissure.length or 0 for fissure in fissures]
    measurements = {
        "fissure_count": len(fissures),
        "fissure_total_length": sum(lengths),
        "fissure_max_length": max(lengths, default=0),
        "fissure_max_width": max((fissure.width or 0 for fissure in fissures), default=0),
    }
    return Reading("fissures", finding, fissures and [*fissures, mark_area(grader.surface, fissures)], measurements)
