"""Lip colour, judged beside the person's own skin, so that skin tone does not decide it."""

import numpy as np

from tonguescope.imaging.color_spaces import lab_to_linear
from tonguescope.language import Text
from tonguescope.language.terms import LIGHT_RED, PALE, PURPLE, RED
from tonguescope.signs.exam import FaceExam
from tonguescope.signs.reading import Reading, from_outcomes
from tonguescope.signs.sign import SPOILED_FACE_COLOR, Measure, Sign

# Taking out this much of the skin's tint leaves lips reading alike on dark and light skin.
SKIN_SHARE = 0.5
# In stops: red against green; blue beyond what that red brings; and the lips' red against the skin's.
PALE_BELOW, RED_ABOVE = 0.2, 1.7
BLUE_PER_RED, PURPLE_ABOVE = 0.3, 0.45
DARK_BELOW = -1.1
NOISE = 0.12


def name_color(red: float, blue: float, level: float) -> str:
    if blue - BLUE_PER_RED * red > PURPLE_ABOVE:
        return "purple"
    if red > RED_ABOVE:
        return "dark_red" if level < DARK_BELOW else "red"
    return "pale" if red < PALE_BELOW else "light_red"


def read_lips(exam: FaceExam) -> Reading:
    view = exam.view
    lips, skin = view.color("lips"), view.skin
    # A smile stretches the lips pale. It is a problem with the photo only where a whole face is asked for.
    if lips is None or skin is None or view.smiling:
        return Reading()
    lip_stops, skin_stops = np.log2(lab_to_linear([lips, skin]).clip(1e-3))
    red, green, blue = lip_stops - SKIN_SHARE * skin_stops
    step = np.array([red - green, blue - green, lip_stops[0] - skin_stops[0]])
    errors = NOISE * np.eye(3)
    finding = from_outcomes([name_color(*moved) for moved in (step, *(step + errors), *(step - errors))])
    return Reading(finding, (), {"lip_redness": float(step[0])})


SIGN = Sign(
    key="lip_color",
    name=Text("Lip colour", "唇色"),
    part="face",
    order=320,
    undermined_by=SPOILED_FACE_COLOR | {"smiling"},
    explanation=Text("The colour of the lips. Light red is usual.", "嘴唇的颜色，常见为淡红色。"),
    read=read_lips,
    values={"pale": PALE, "light_red": LIGHT_RED, "red": RED, "dark_red": Text("dark red", "暗红"), "purple": PURPLE},
    ordinary=("light_red",),
    measurement="lips_lab_a",
    measurements={"lip_redness": Measure("stops", "The lips' red against green, less half of the skin's.")},
)
