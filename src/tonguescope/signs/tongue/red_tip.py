"""A tip that is clearly redder than the rest of the bare body."""

from tonguescope.imaging.color_spaces import delta_e
from tonguescope.imaging.geometry import blur_within, ramp
from tonguescope.imaging.quantiles import quantiles
from tonguescope.language import Text
from tonguescope.language.terms import PRESENCE
from tonguescope.result import Mark
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import first_nonempty, mark_patches
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SPOILED_TONGUE_COLOR, MarkKind, Measure, Sign

FRONT_STARTS = 0.7  # of the length
SMOOTHING = 3  # grid cells; wider than a red spot


def tip_redness(surface: Surface) -> float | None:
    tip, left, right = map(surface.region_labs.get, ("tip", "left_edge", "right_edge"))
    if tip is None or left is None or right is None:
        return None
    sides = (left + right) / 2
    return float(delta_e(tip, sides)) * (1 if tip[1] > sides[1] else -1)


def mark_tip(surface: Surface) -> list[Mark]:
    """Mark the part of the front that is nearer to its reddest than to the tongue's usual colour."""
    tongue = surface.view.mask
    redness = blur_within(surface.lab[..., 1], surface.clear, SMOOTHING)
    front = first_nonempty(tongue & (surface.anatomy.along > FRONT_STARTS), tongue)
    (reddest,), (usual,) = quantiles(redness[front], 0.95), quantiles(redness[tongue], 0.5)
    score = ramp(redness, min(usual, reddest - 1), reddest)
    return mark_patches(surface, "red_tip", front & (score > 0.6), score, 1)


def read_red_tip(exam: TongueExam) -> Reading:
    redness = tip_redness(exam.surface)
    marks = mark_tip(exam.surface) if exam.value("red_tip") == "present" else []
    return Reading(None, marks, {} if redness is None else {"tip_redness": redness})


SIGN = Sign(
    key="red_tip",
    name=Text("Red tip", "舌尖红"),
    part="tongue",
    order=15,
    undermined_by=SPOILED_TONGUE_COLOR | {"tongue_cut_off"},
    read=read_red_tip,
    values=PRESENCE,
    ordinary=("none",),
    explanation=Text("Whether the tip is redder than the rest of the tongue.", "舌尖是否比舌的其余部分更红。"),
    scales=(tuple(PRESENCE),),
    measurement="tip_redness",
    measurements={
        "tip_redness": Measure("ΔE00", "The tip's difference from the edges; negative if the tip is the less red.")
    },
    marks={"red_tip": MarkKind(Text("Red tip", "舌尖红"), ("present",), "#ff4fd8")},
)
