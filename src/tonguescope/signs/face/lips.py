"""Lip colour, judged beside the person's own skin, so that skin tone does not decide it."""

import numpy as np

from tonguescope.imaging.color_spaces import lab_to_linear
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.signs.reading import Reading, either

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


def read_lips(view: FaceView) -> Reading:
    lips, skin = view.color("lips"), view.skin
    if lips is None or skin is None:
        return Reading()
    lip_stops, skin_stops = np.log2(lab_to_linear([lips, skin]).clip(1e-3))
    red, green, blue = lip_stops - SKIN_SHARE * skin_stops
    step = np.array([red - green, blue - green, lip_stops[0] - skin_stops[0]])
    errors = NOISE * np.eye(3)
    finding = either([name_color(*moved) for moved in (step, *(step + errors), *(step - errors))])
    return Reading("lip_color", finding, (), {"lip_redness": float(step[0])})
