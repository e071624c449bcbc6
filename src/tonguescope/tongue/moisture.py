"""Moisture, from the highlights that saliva throws back."""

from tonguescope.geometry import mean_within, ramp
from tonguescope.reading import Reading, measured
from tonguescope.tongue.glare import MIN_HIGHLIGHT
from tonguescope.tongue.grading import Grader

CUTOFFS = (0.001, 0.04)  # shares of the front of the tongue
NOISE = 0.35  # of the measure itself


def read_moisture(grader: Grader) -> Reading:
    surface = grader.surface
    # Teeth and lips at the edge are bright too, and the root lies in shadow.
    front = (surface.anatomy.depth > 0.04) & (surface.anatomy.along > 0.3)
    coverage = float(
        mean_within(ramp(surface.highlights, 0.75 * MIN_HIGHLIGHT, 1.5 * MIN_HIGHLIGHT), front)[0]
    )
    finding = measured(("dry", "moist", "watery"), coverage, CUTOFFS, NOISE * coverage + CUTOFFS[0] / 3)
    return Reading("moisture", finding, (), {"highlight_coverage": coverage})
