"""The colour of the tongue's body."""

from tonguescope.calibration.reference import USUAL_SKIN_TINT
from tonguescope.imaging.color_spaces import tint
from tonguescope.language import Text
from tonguescope.language.terms import LIGHT_RED, PALE, PURPLE, RED
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading, from_outcomes, shares
from tonguescope.signs.sign import SPOILED_TONGUE_COLOR, Measure, Sign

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


def read_body_color(exam: TongueExam) -> Reading:
    surface = exam.surface
    red, blue, level = (exam.features[f"body_{axis}"] for axis in ("red", "blue", "level"))
    if not exam.correction.gives_true_color:
        level = 0
        blue -= LAMP_SHARE * max(tint(surface.pixels, surface.surround)[1] - USUAL_SKIN_TINT[1], 0)
    noise = NOISE_KNOWN if exam.light_is_known else NOISE_UNKNOWN
    dark = from_outcomes(
        [shade(red + x, blue + y, level) for x, y in ((0, 0), (noise, 0), (-noise, 0), (0, noise), (0, -noise))]
    )
    graded = exam.grade("body_color", "rated", {"dark": shares(dark)})
    measurements = {"purpleness": blue - BLUE_PER_RED * red}
    if "purple" not in dark.value:
        return Reading(graded, (), measurements)
    # The graded photos hold almost no purple, so here the measure decides. Only a chart rules out a blue lamp.
    others = () if exam.light_is_known else (graded.value,)
    return Reading(from_outcomes([*dark.candidates, *others]), (), measurements)


SIGN = Sign(
    key="body_color",
    name=Text("Body colour", "舌色"),
    part="tongue",
    order=10,
    undermined_by=SPOILED_TONGUE_COLOR,
    read=read_body_color,
    values={
        "pale": PALE,
        "light_red": LIGHT_RED,
        "red": RED,
        "crimson": Text("crimson", "绛"),
        "light_purple": Text("light purple", "淡紫"),
        "purple": PURPLE,
        "dark_purple": Text("dark purple", "黑紫"),
    },
    ordinary=("light_red",),
    measurement="body_lab_a",
    measurements={
        "purpleness": Measure("stops", "The body's blue against green, beyond what its redness and the lamp explain.")
    },
)
