"""Patches where the coating has come away."""

from tonguescope.imaging.geometry import share_of
from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.tongue.grading import Grader
from tonguescope.signs.tongue.marking import mark_patches

CUTOFFS, NOISE = (0.03, 0.12), 0.015  # shares of the tongue's area
LEAST_CHANCE = 0.5


def read_peeling(grader: Grader) -> Reading:
    surface = grader.surface
    chance = surface.view.chances["peeled"]
    area = chance > LEAST_CHANCE
    coverage = share_of(area, surface.view.mask)
    finding = measured(("none", "mild", "moderate"), coverage, CUTOFFS, NOISE)
    marks = [] if finding.value == "none" else mark_patches(surface, "peeled", area, chance, 0.003)
    return Reading("peeling", finding, marks, {"peeled_coverage": coverage})
