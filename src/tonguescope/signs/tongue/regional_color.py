"""Measured colour, for the whole tongue and region by region."""

from tonguescope.imaging.color_spaces import delta_e, to_lab
from tonguescope.imaging.geometry import mean_within
from tonguescope.language import TONGUE_REGIONS, Text
from tonguescope.segmentation.tongue.surface import halve
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.reading import Reading, lab_measurements
from tonguescope.signs.sign import REDNESS, Measure, Sign, lab_measures

# Midway between an ordinary tip (5.4 ΔE00 from the sides) and a red one (10.9), in published work.
RED_TIP_ABOVE = 8.0


def read_regional_color(exam: TongueExam) -> Reading:
    surface = exam.surface
    areas = {name: area & surface.clear for name, area in surface.anatomy.regions.items()}
    colors = {name: mean_within(surface.lab, area) for name, area in areas.items() if area.any()}
    colors |= {"tongue": mean_within(surface.lab, surface.clear), "body": surface.body_lab}
    if surface.surround.any():
        colors["surround"] = mean_within(to_lab(halve(surface.view.crop)), surface.surround)
    if surface.coated.any():
        colors["coating"] = surface.coating_lab
    measurements = lab_measurements({**colors})
    if {"tip", "left_edge", "right_edge"} <= colors.keys():
        sides = (colors["left_edge"] + colors["right_edge"]) / 2
        redness = float(delta_e(colors["tip"], sides)) * (1 if colors["tip"][1] > sides[1] else -1)
        measurements |= {"tip_redness": redness, "red_tip": redness > RED_TIP_ABOVE}
    return Reading(measurements=measurements)


SIGN = Sign(
    key="tongue_colors",
    name=Text("Measured colour", "测得的颜色"),
    part="tongue",
    order=5,
    undermined_by=frozenset(),
    read=read_regional_color,
    measurements={
        **lab_measures(
            {
                "tongue": "the tongue, without its rim, glare and the mouth's shadow",
                "body": "the tongue where it is bare",
                "coating": "the tongue where it is coated",
                "surround": "the lips and skin just around the tongue",
                **{name: f"the tongue's {term.en}" for name, term in TONGUE_REGIONS.items()},
            },
            {"body_lab_a": REDNESS, "coating_lab_b": Text("yellowness b* {value:.0f}", "黄度 b* {value:.0f}")},
        ),
        "tip_redness": Measure("ΔE00", "The tip's difference from the edges; negative if the tip is the less red."),
        "red_tip": Measure("0 or 1", "Whether `tip_redness` is above 8."),
    },
)
