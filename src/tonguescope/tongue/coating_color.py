"""The colour of the coating, and where it is yellow."""

import numpy as np

from tonguescope.color.spaces import to_linear
from tonguescope.geometry import mean_within, share_of
from tonguescope.reading import Reading, measured, shares
from tonguescope.result import Finding
from tonguescope.tongue.grading import Grader
from tonguescope.tongue.marking import likeliest, mark_patches
from tonguescope.tongue.surface import Surface

# Darkness is how many stops the middle of the tongue falls below its sides and tip, in red.
GRAY_ABOVE, BLACK_ABOVE, DARKNESS_NOISE = 0.6, 0.95, 0.1
# Stops of blue against green, from the body to a dark coating; below this it is brownish.
SCORCHED_BELOW, BLUE_NOISE = -0.55, 0.1


def darkness(surface: Surface) -> tuple[float, float]:
    """How much darker and how much bluer the darkest part of the middle is than the sides and tip."""
    along, across = surface.anatomy.along, abs(surface.anatomy.across)
    front = (surface.anatomy.depth > 0.03) & (along > 0.25)
    middle, rim = front & (across < 0.5) & (along < 0.7), front & ((across > 0.6) | (along > 0.8))
    if not middle.any() or not rim.any():
        return 0.0, 0.0
    red = surface.neutral[..., 0]
    darkest = middle & (red <= np.quantile(red[middle], 0.4))
    step = np.log2(
        (to_linear(mean_within(surface.neutral, darkest)) + 1e-3)
        / (to_linear(mean_within(surface.neutral, rim)) + 1e-3)
    )
    return float(-step[0]), float(step[2] - step[1])


def grade_color(grader: Grader, dark: float, blue: float) -> Finding:
    blackness = measured(("white", "gray_white", "black"), dark, (GRAY_ABOVE, BLACK_ABOVE), DARKNESS_NOISE)
    if blackness.value == "black":
        return measured(("black_yellow", "gray_black"), blue, (SCORCHED_BELOW,), BLUE_NOISE)
    return grader.grade(
        "coating_color",
        "rated",
        {"white": shares(measured(("white", "gray_white"), dark, (GRAY_ABOVE,), DARKNESS_NOISE))},
    )


def read_coating_color(grader: Grader) -> Reading:
    surface = grader.surface
    dark, blue = darkness(surface)
    finding = grade_color(grader, dark, blue)
    chance = surface.view.chance("yellow_coating")
    area = likeliest(chance, surface.view.mask) & ("yellow" in finding.value)
    measurements = {"coating_darkness": dark, "yellow_coverage": share_of(area, surface.view.mask)}
    return Reading(
        "coating_color", finding, mark_patches(surface, "yellow_coating", area, chance, 0.02), measurements
    )
