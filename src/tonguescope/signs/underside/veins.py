"""The veins on the tongue's underside. Experimental: it is tested on phantoms alone."""

import cv2
import numpy as np

from tonguescope.imaging.color_spaces import STOPS
from tonguescope.imaging.geometry import blur
from tonguescope.language import Text
from tonguescope.language.terms import NORMAL
from tonguescope.segmentation.tongue.crop import CROP_SIZE
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import mark_lines
from tonguescope.signs.reading import Reading, measured
from tonguescope.signs.sign import COUNT, SPOILED_SURFACE, WIDTHS, MarkKind, Measure, Sign

WIDEST_VEIN = 0.16  # tongue widths
LEAST_CONTRAST = 0.3  # stops of red
SHORTEST_VEIN = 0.12
# The textbook limit is 2.7 mm, and a raised tongue is about 45 mm wide.
DISTENDED_ABOVE, NOISE = 0.06, 0.012


def read_veins(exam: TongueExam) -> Reading:
    surface = exam.surface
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
        finding,
        veins,
        {"vein_count": len(veins), "vein_width": width, "vein_length": length},
    )


SIGN = Sign(
    key="underside_veins",
    name=Text("Underside veins", "舌下络脉"),
    part="underside",
    order=200,
    undermined_by=SPOILED_SURFACE,
    read=read_veins,
    values={"normal": NORMAL, "distended": Text("distended", "怒张")},
    ordinary=("normal",),
    explanation=Text("The two veins under the tongue, and whether they are swollen.", "舌下的两条络脉是否增粗。"),
    scales=(("normal", "distended"),),
    measurement="vein_width",
    measurements={
        "vein_count": Measure(COUNT, "Veins marked on the underside."),
        "vein_width": Measure(
            WIDTHS,
            "Mean width of the wider main vein.",
            Text("{value:.0%} of the tongue's width", "为舌宽的 {value:.0%}"),
        ),
        "vein_length": Measure(WIDTHS, "The longest vein's length."),
    },
    marks={
        "vein": MarkKind(
            Text("Vein", "络脉"), ("normal", "distended"), "#00d9ff", ("vein_count", "vein_width", "vein_length")
        )
    },
)
