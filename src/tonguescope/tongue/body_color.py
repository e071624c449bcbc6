"""The colour of the tongue's body."""

from tonguescope.reading import Reading, either, shares
from tonguescope.tongue.grading import Grader

# All in stops against green. People graded only pale, light red and dark; these split the dark.
# Purpleness is blue beyond what redness brings with it.
BLUE_PER_RED = 0.3
PURPLE_ABOVE = 0.12
DEEP_PURPLE_RED_ABOVE = 1.2  # paler than this, a purple is light
CRIMSON_RED_ABOVE = 2.3
DARK_PURPLE_LEVEL_BELOW = -3.6  # of green against white, about L* 38; needs true colour
NOISE_KNOWN, NOISE_UNKNOWN = 0.06, 0.2


def shade(red: float, blue: float, level: float) -> str:
    if blue - BLUE_PER_RED * red < PURPLE_ABOVE:
        return "crimson" if red > CRIMSON_RED_ABOVE else "red"
    if level < DARK_PURPLE_LEVEL_BELOW:
        return "dark_purple"
    return "purple" if red > DEEP_PURPLE_RED_ABOVE else "light_purple"


def read_body_color(grader: Grader) -> Reading:
    red, blue = grader.features["body_red"], grader.features["body_blue"]
    level = grader.features["body_level"] if grader.correction.gives_true_color else 0
    noise = NOISE_KNOWN if grader.light_is_known else NOISE_UNKNOWN
    dark = either(
        [
            shade(red + x, blue + y, level)
            for x, y in ((0, 0), (noise, 0), (-noise, 0), (0, noise), (0, -noise))
        ]
    )
    return Reading(
        "body_color",
        dark if "purple" in dark.value else grader.grade("body_color", "rated", {"dark": shares(dark)}),
    )
