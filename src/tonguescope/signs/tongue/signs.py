"""Every sign on the upper surface, and the outline that they lie within."""

import math

import cv2
import numpy as np

from tonguescope.imaging.geometry import Size, contours_of, sigmoid, transform
from tonguescope.result import Polygon, Tongue, box_of, polygon_of
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.reading import Reading
from tonguescope.signs.tongue.body_color import read_body_color
from tonguescope.signs.tongue.coating import read_coating
from tonguescope.signs.tongue.coating_color import read_coating_color
from tonguescope.signs.tongue.dots import read_petechiae, read_spots
from tonguescope.signs.tongue.fissures import read_fissures
from tonguescope.signs.tongue.grading import Grader
from tonguescope.signs.tongue.greasiness import read_greasiness
from tonguescope.signs.tongue.moisture import read_moisture
from tonguescope.signs.tongue.peeling import read_peeling
from tonguescope.signs.tongue.regional_color import read_regional_color
from tonguescope.signs.tongue.shape import read_shape
from tonguescope.signs.tongue.tooth_marks import read_tooth_marks


def read_outline(grader: Grader) -> Reading:
    view = grader.surface.view
    chance = sigmoid(view.logits["tongue"])
    sureness = np.minimum(chance, view.mask).sum() / np.maximum(chance, view.mask).sum()
    return Reading(measurements={"outline_sureness": sureness})


TONGUE_SIGNS = (
    read_outline,
    read_regional_color,
    read_body_color,
    read_coating_color,
    read_coating,
    read_greasiness,
    read_peeling,
    read_moisture,
    read_fissures,
    read_tooth_marks,
    read_spots,
    read_petechiae,
    read_shape,
)


def outline_tongue(surface: Surface, size: Size, with_regions: bool) -> Tongue:
    view = surface.view
    outline = transform(view.to_photo, view.outline).clip(0, np.subtract(size, 1))
    regions: dict[str, Polygon] = {}
    for name, area in surface.anatomy.regions.items():
        if with_regions and area.any():
            shape = cv2.approxPolyDP(contours_of(area)[0].astype(np.int32), 0.7, closed=True)[:, 0]
            regions[name] = polygon_of(transform(view.to_photo, shape))
    return Tongue(polygon_of(outline), box_of(outline), round(math.degrees(view.lean), 1), size, regions)
