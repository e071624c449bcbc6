"""Measured colour, for the whole tongue and region by region."""

from tonguescope.imaging.color_spaces import delta_e, to_lab
from tonguescope.imaging.geometry import mean_within
from tonguescope.segmentation.tongue.surface import halve
from tonguescope.signs.reading import Reading, lab_measurements
from tonguescope.signs.tongue.grading import Grader

# Midway between an ordinary tip (5.4 ΔE00 from the sides) and a red one (10.9), in published work.
RED_TIP_ABOVE = 8.0


def read_regional_color(grader: Grader) -> Reading:
    surface = grader.surface
    areas = {name: area & surface.clear for name, area in surface.anatomy.regions.items()}
    colors = {name: mean_within(surface.lab, area) for name, area in areas.items() if area.any()}
    colors |= {"tongue": mean_within(surface.lab, surface.clear), "body": surface.body_lab}
    if surface.surround.any():
        colors["surround"] = mean_within(to_lab(halve(surface.view.crop)), surface.surround)
    if surface.coated.any():
        colors["coating"] = surface.coating_lab
    measurements = {key: value for name, lab in colors.items() for key, value in lab_measurements(name, lab).items()}
    if {"tip", "left_edge", "right_edge"} <= colors.keys():
        sides = (colors["left_edge"] + colors["right_edge"]) / 2
        redness = float(delta_e(colors["tip"], sides)) * (1 if colors["tip"][1] > sides[1] else -1)
        measurements |= {"tip_redness": redness, "red_tip": redness > RED_TIP_ABOVE}
    return Reading(measurements=measurements)
