"""The colour of the tongue's body."""

from tonguescope.calibration.reference import USUAL_SKIN_TINT
from tonguescope.imaging.color_spaces import tint
from tonguescope.signs.reading import Reading, either, shares
from tonguescope.signs.tongue.grading import Grader

# All in stops against green. People graded only pale, light red and dark; these split the dark.
BLUE_PER_RED = 0.3  # the blue that redness brings with it
PURPLE_ABOVE = 0.12  # of blue beyond that
DEEP_PURPLE_RED_ABOVE = 1.1  # paler than this, a purple is light
CRIMSON_RED_ABOVE = 2.3
DARK_PURPLE_LEVEL_BELOW = -3.6  # of green against white, about L* 38; needs true colour
NOISE_KNOWN, NOISE_UNKNOWN = 0.06, 0.15
# In unknown light, this much of any blueness of the skin beside the tongue is put down to the lamp.
LAMP_SHARE = 0.6


def shade(red: float, blue: float, level: float) -> str:
    if blue - BLUE_PER_RED * red < PURPLE_ABOVE:
        return "crimson" if red > CRIMSON_RED_ABOVE else "red"
    if level < DARK_PURPLE_LEVEL_BELOW:
        return "dark_purple"
    return "purple" if red > DEEP_PURPLE_RED_ABOVE else "light_purple"


def read_body_color(grader: Grader) -> Reading:
    surface = grader.surface
    red, blue, level = (grader.features[f"body_{axis}"] for axis in ("red", "blue", "level"))
    if not grader.correction.gives_true_color:
        level = 0
        blue -= LAMP_SHARE * max(tint(surface.pixels, surface.surround)[1] - USUAL_SKIN_TINT[1], 0)
    noise = NOISE_KNOWN if grader.light_is_known else NOISE_UNKNOWN
    dark = either(
        [shade(red + x, blue + y, level) for x, y in ((0, 0), (noise, 0), (-noise, 0), (0, noise), (0, -noise))]
    )
    graded = grader.grade("body_color", "rated", {"dark": shares(dark)})
    measurements = {"purpleness": blue - BLUE_PER_RED * red}
    if "purple" not in dark.value:
        return Reading("body_color", graded, (), measurements)
    # The graded photos hold almost no purple, so here the measure decides. Only a chart rules out a blue lamp.
    others = () if grader.light_is_known else (graded.value,)
    return Reading("body_color", either([*dark.candidates, *others]), (), measurements)
