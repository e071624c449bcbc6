"""The tongue's build, and its deviation to one side."""

from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.tongue.grading import Grader

CUTOFFS, NOISE = (0.74, 1.35), 0.04  # width over length


def read_shape(grader: Grader) -> Reading:
    view = grader.surface.view
    ratio = view.width / view.length
    fullness = float(view.mask.sum() / (view.width * view.length))
    measurements = {
        "width_to_length": ratio,
        "fullness": fullness,
        "deviation": grader.surface.anatomy.deviation,
    }
    return Reading("shape", measured(("thin", "normal", "swollen"), ratio, CUTOFFS, NOISE), (), measurements)
