"""Lip colour, judged against the person's own skin, so that neither skin tone nor the lamp decides it."""

import numpy as np

from tonguescope.color.spaces import lab_to_linear
from tonguescope.face.regions import FaceView
from tonguescope.reading import Reading, either

# From skin to lips, in stops: red and blue against green, and red itself.
PALE_BELOW, RED_ABOVE = 0.0, 1.25
PURPLE_ABOVE = 0.85
DARK_BELOW = -1.1
NOISE = 0.1


def name_color(red: float, blue: float, level: float) -> str:
    if blue - 0.4 * red > PURPLE_ABOVE:
        return "purple"
    if red > RED_ABOVE:
        return "dark_red" if level < DARK_BELOW else "red"
    return "pale" if red < PALE_BELOW and level > -0.3 else "light_red"


def read_lips(view: FaceView) -> Reading:
    lips, skin = view.color("lips"), view.skin
    if lips is None or skin is None:
        return Reading()
    red, green, blue = np.log2(lab_to_linear(lips).clip(1e-3) / lab_to_linear(skin).clip(1e-3))
    step = np.array([red - green, blue - green, red])
    errors = NOISE * np.eye(3)
    finding = either([name_color(*moved) for moved in (step, *(step + errors), *(step - errors))])
    return Reading("lip_color", finding, (), {"lip_redness": float(step[0])})
