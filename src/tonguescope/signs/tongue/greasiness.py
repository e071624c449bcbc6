"""A greasy coating: fine, dense and clinging."""

from tonguescope.imaging.geometry import share_of
from tonguescope.signs.reading import Reading, measured, shares
from tonguescope.signs.tongue.grading import Grader

# A thick greasy coating is severe when it also covers this much of the tongue.
SEVERE_ABOVE, NOISE = 0.64, 0.03


def read_greasiness(grader: Grader) -> Reading:
    coverage = share_of(grader.surface.coated, grader.surface.view.mask)
    heavy = measured(("moderate", "severe"), coverage, (SEVERE_ABOVE,), NOISE)
    groups = {"non_greasy": {"none": 1.0}, "greasy": {"mild": 1.0}, "greasy_thick": shares(heavy)}
    index = float(grader.probabilities("greasy")[0] @ (0, 1, 2))
    return Reading("greasiness", grader.grade("greasy", "agreement", groups), (), {"greasiness_index": index})
