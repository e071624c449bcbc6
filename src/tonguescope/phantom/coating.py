"""The phantom's coating."""

import numpy as np

from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.color_spaces import lab_to_srgb
from tonguescope.imaging.geometry import blur
from tonguescope.phantom.canvas import Canvas, Sign
from tonguescope.phantom.mouth import Lab
from tonguescope.phantom.signs import patch

THIN_OPACITY = 0.5  # the body shows through
THICK_OPACITY = 0.95


def draw_coating(canvas: Canvas, color: Lab, coverage: float, thick: float, yellow: float) -> None:
    """A coating spreading from the root. The three shares are of the whole tongue's area."""
    rng = canvas.rng
    centre = canvas.point(rng.normal(0, 0.06), rng.uniform(0.15, 0.3))
    spread = patch(canvas, centre, (0.4, 0.55 * canvas.length / canvas.width), 0.04)
    spread += 1.5 * np.exp(-canvas.depth / 0.04) * (canvas.along > 0.1) * canvas.along.clip(0, 0.4) / 0.4

    def nearest(share: float) -> Mask:
        return np.asarray((spread < np.quantile(spread[canvas.tongue], min(share, coverage))) & canvas.tongue)

    coated, dense, stained = nearest(coverage), nearest(thick), nearest(yellow)
    softness = rng.uniform(0.004, 0.014) * canvas.width
    opacity = THIN_OPACITY * blur(coated, softness) + (THICK_OPACITY - THIN_OPACITY) * blur(dense, softness)
    grain = 1 + 0.22 * canvas.noise(0.009) * (1 - opacity)
    canvas.paint(lab_to_srgb(color), (opacity * grain).clip(0, 1) * canvas.tongue)
    canvas.tint((0.99, 0.97, 0.66), blur(stained, softness) * canvas.tongue * rng.uniform(0.65, 1))
    drawn = {"coating": coated, "thick_coating": dense, "yellow_coating": stained}
    canvas.signs += [Sign(kind, mask) for kind, mask in drawn.items() if mask.any()]
