"""The colour of the tongue's body, where no coating covers it."""

from tonguescope.calibration.reference import USUAL_SKIN_TINT
from tonguescope.imaging.color_spaces import tint
from tonguescope.language import Text
from tonguescope.language.terms import LIGHT_RED, PALE, PURPLE, RED
from tonguescope.models.layout import DARK_BODIES
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.outputs import color_stops
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SPOILED_TONGUE_COLOR, Measure, Sign

BLUE_PER_RED = 0.3  # the blue that redness brings with it, in stops against green
# This much of any blueness of the skin beside the tongue is put down to the lamp.
LAMP_SHARE = 0.6


def read_body_color(exam: TongueExam) -> Reading:
    surface = exam.surface
    _, red, blue = color_stops(surface.body_lab)
    if not exam.in_true_color:
        blue -= LAMP_SHARE * max(tint(surface.pixels, surface.surround)[1] - USUAL_SKIN_TINT[1], 0)
    return Reading(measurements={"purpleness": blue - BLUE_PER_RED * red})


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
        "dusky": Text("dusky", "暗"),
        "light_purple": Text("light purple", "淡紫"),
        "purple": PURPLE,
        "dark_purple": Text("dark purple", "黑紫"),
    },
    ordinary=("light_red",),
    explanation=Text(
        "The colour of the tongue itself, seen at its edges and tip. Light red is usual.",
        "舌头本身的颜色，主要看舌边和舌尖，常见为淡红色。",
    ),
    scales=(("pale", "light_red", "red", "crimson"), ("dusky", "light_purple", "purple", "dark_purple")),
    groups={"dark": DARK_BODIES},
    measurement="body_lab_a",
    measurements={
        "purpleness": Measure("stops", "The body's blue against green, beyond what its redness and the lamp explain.")
    },
)
