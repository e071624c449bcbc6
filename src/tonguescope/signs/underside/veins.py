"""The veins on the tongue's underside. Experimental: it is tested on phantoms alone."""

import cv2
import numpy as np

from tonguescope.imaging.color_spaces import STOPS
from tonguescope.imaging.geometry import blur
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.tongue.marking import mark_lines

WIDEST_VEIN = 0.16  # tongue widths
LEAST_CONTRAST = 0.3  # stops of red
SHORTEST_VEIN = 0.12
# The textbook limit is 2.7 mm, and a raised tongue is about 45 mm wide.
DISTENDED_ABOVE, NOISE = 0.06, 0.012


def read_veins(surface: Surface) -> Reading:
    stops = blur(cv2.LUT(surface.view.neutral, STOPS), 2)
    across = np.ones((1, int(WIDEST_VEIN * 2 * surface.view.width) | 1), np.uint8)
    # A vein is darker in red and bluer than what lies on either side; a fold is only darker.
    darker = cv2.morphologyEx(stops[..., 0], cv2.MORPH_BLACKHAT, across)
    bluer = cv2.morphologyEx(stops[..., 2] - stops[..., 0], cv2.MORPH_TOPHAT, across)
    inside = cv2.resize((surface.anatomy.depth > 0.04).astype(np.float32), (CROP_SIZE, CROP_SIZE))
    contrast = np.sqrt(darker * bluer) * inside
    lines = mark_lines(surface, "vein", contrast, max(LEAST_CONTRAST, 0.3 * contrast.max()))
    veins = [line for line in lines if (line.length or 0) > SHORTEST_VEIN]
    width = max((vein.width or 0 for vein in veins[:2]), default=0)
    length = max((vein.length or 0 for vein in veins), default=0)
    finding = measured(("normal", "distended"), width, (DISTENDED_ABOVE,), NOISE)
    return Reading(
        "underside_veins",
        finding,
        veins,
        {"vein_count": len(veins), "vein_width": width, "vein_length": length},
    )
