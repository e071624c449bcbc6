"""The colour of the coating, and where it is yellow."""

from tonguescope.imaging.geometry import share_of
from tonguescope.result import Finding
from tonguescope.segmentation.tongue.dark_coating import BLACK_ABOVE, GRAY_ABOVE
from tonguescope.signs.reading import Reading, measured, shares
from tonguescope.signs.tongue.grading import Grader
from tonguescope.signs.tongue.marking import likeliest, mark_patches

SCORCHED_BELOW = -0.3  # stops of blue; a black coating under this is brownish
NOISE = 0.1  # stops


def grade_color(grader: Grader) -> Finding:
    dark = grader.surface.dark_coating
    if dark.darkness > BLACK_ABOVE:
        return measured(("black_yellow", "gray_black"), dark.blueness, (SCORCHED_BELOW,), NOISE)
    whites = measured(("white", "gray_white"), dark.darkness, (GRAY_ABOVE,), NOISE)
    return grader.grade("coating_color", "rated", {"white": shares(whites)})


def read_coating_color(grader: Grader) -> Reading:
    surface, finding = grader.surface, grade_color(grader)
    chance = surface.view.chances["yellow_coating"]
    area = likeliest(chance, surface.view.mask) & ("yellow" in finding.value)
    measurements = {
        "coating_darkness": surface.dark_coating.darkness,
        "yellow_coverage": share_of(area, surface.view.mask),
    }
    return Reading("coating_color", finding, mark_patches(surface, "yellow_coating", area, chance, 0.02), measurements)
