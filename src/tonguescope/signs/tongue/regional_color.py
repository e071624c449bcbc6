"""Measured colour, for the whole tongue and region by region."""

from tonguescope.imaging.color_spaces import to_lab
from tonguescope.imaging.geometry import mean_within
from tonguescope.language import TONGUE_REGIONS, Text
from tonguescope.segmentation.tongue.surface import halve
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading, lab_measurements
from tonguescope.signs.sign import REDNESS, SPOILED_TONGUE_COLOR, Sign, lab_measures


def read_regional_color(exam: TongueExam) -> Reading:
    surface = exam.surface
    colors = surface.region_labs | {"tongue": mean_within(surface.lab, surface.clear), "body": surface.body_lab}
    if surface.surround.any():
        colors["surround"] = mean_within(to_lab(halve(surface.view.crop)), surface.surround)
    if surface.coated.any():
        colors["coating"] = surface.coating_lab
    return Reading(measurements=lab_measurements({**colors}))


SIGN = Sign(
    key="tongue_colors",
    name=Text("Measured colour", "测得的颜色"),
    part="tongue",
    order=5,
    undermined_by=SPOILED_TONGUE_COLOR,
    read=read_regional_color,
    measurements=lab_measures(
        {
            "tongue": "the tongue, without its rim, glare and the mouth's shadow",
            "body": "the tongue where it is bare",
            "coating": "the tongue where it is coated",
            "surround": "the lips and skin just around the tongue",
            **{name: f"the tongue's {term.en}" for name, term in TONGUE_REGIONS.items()},
        },
        {"body_lab_a": REDNESS, "coating_lab_b": Text("yellowness b* {value:.0f}", "黄度 b* {value:.0f}")},
    ),
)
