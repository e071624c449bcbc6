"""Telling a shadow on the tongue from a dark coating."""

import cv2
import numpy as np

from tonguescope.imaging.color_spaces import LINEAR_LEVELS
from tonguescope.imaging.geometry import depth_inside
from tonguescope.imaging.quantiles import quantiles
from tonguescope.quality.image import Patch

STEP = 4  # pixels of the patch to a cell
RIM = 3.2  # cells, inside the patch's own margin
ROOT = 0.33  # of the length; the mouth always shades this much
LIT, SHADED = 0.85, 0.2  # quantiles, so that neither a highlight nor a crack counts
# Red against green that the body keeps in any shadow: in stops, and as a share of the lit part's.
LEAST_REDNESS, KEPT_REDNESS = 0.35, 0.55
LEVEL_STOPS = np.log2(LINEAR_LEVELS + np.float32(0.004))


def shadow_depth(patch: Patch) -> float:
    """How many stops darker than the lit part a fifth of the tongue's front is.

    A shadow darkens the rim too, and leaves it red. A black coating spares the rim, and a rounded edge spares the
    middle. Red is used, since body and coating differ least in it.
    """
    inside = np.ascontiguousarray(patch.subject[STEP // 2 :: STEP, STEP // 2 :: STEP])
    stops = cv2.LUT(cv2.resize(patch.pixels, inside.shape, interpolation=cv2.INTER_AREA), LEVEL_STOPS)
    _, top, _, length = cv2.boundingRect(inside.view(np.uint8))
    front = inside.copy()
    front[: top + round(ROOT * length)] = False
    if not front.any():
        return 0.0
    red, rim = stops[..., 0], front & (depth_inside(inside) < RIM)
    (lit,) = quantiles(red[inside], LIT)
    redness = red - stops[..., 1]
    least_redness = max(LEAST_REDNESS, KEPT_REDNESS * quantiles(redness[inside & (red >= lit)], 0.5)[0])
    rim_red = np.where(redness > least_redness, red, lit)[rim]
    return lit - max(*quantiles(rim_red, SHADED), *quantiles(red[front], SHADED))
