"""Moisture, from the highlights that saliva throws back."""

import cv2
import numpy as np

from tonguescope.imaging.geometry import mean_within, ramp
from tonguescope.language import Text
from tonguescope.segmentation.tongue.glare import MIN_HIGHLIGHT
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading, from_outcomes
from tonguescope.signs.sign import EXPOSURE, LOST_DETAIL, NO_TONGUE, SHARE, Measure, Sign

DRY_BELOW, WATERY_ABOVE = 0.0002, 0.018  # shares of the front of the tongue
NOISE = 1.4  # times the measure
# Diffuse light leaves no highlight on anything, so only where the lips and skin shine is a matt tongue dry.
SHINY_SURROUND = 0.01


def moisture(coverage: float, light_can_tell: bool) -> str:
    return "watery" if coverage > WATERY_ABOVE else "dry" if coverage < DRY_BELOW and light_can_tell else "moist"


def read_moisture(exam: TongueExam) -> Reading:
    surface = exam.surface
    shine = ramp(surface.highlights, 0.75 * MIN_HIGHLIGHT, 1.5 * MIN_HIGHLIGHT)
    # Teeth and the lit rim are bright too, and the root lies in shadow.
    front = surface.anatomy.along > 0.3
    beside = cv2.erode(surface.surround.view(np.uint8), np.ones((9, 9), np.uint8)).view(bool)
    coverage, around = (float(mean_within(shine, area & front)[0]) for area in (surface.anatomy.depth > 0.04, beside))
    outcomes = [
        moisture(coverage, around > SHINY_SURROUND),
        moisture(coverage * NOISE, False),
        moisture(coverage / NOISE, True),
    ]
    return Reading(from_outcomes(outcomes), (), {"highlight_coverage": coverage})


SIGN = Sign(
    key="moisture",
    name=Text("Moisture", "津液"),
    part="tongue",
    order=60,
    undermined_by=NO_TONGUE | EXPOSURE | LOST_DETAIL | {"glare"},
    read=read_moisture,
    values={"dry": Text("dry", "燥"), "moist": Text("moist", "润"), "watery": Text("watery", "滑")},
    ordinary=("moist",),
    measurement="highlight_coverage",
    measurements={
        "highlight_coverage": Measure(
            SHARE,
            "Wet highlights' area over that of the front 70% of the tongue.",
            Text("highlights {value:.1%}", "反光 {value:.1%}"),
        )
    },
)
