"""How much coating there is: its thickness, coverage and Winkel index."""

import numpy as np

from tonguescope.imaging.arrays import Mask
from tonguescope.imaging.geometry import share_of
from tonguescope.language import TONGUE_REGIONS, Text
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import first_nonempty, likeliest, mark_patches
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SHARE, SPOILED_SURFACE, MarkKind, Measure, Sign

WINKEL_SHARE = 1 / 3  # an area scores when more of it than this is covered
LEAST_THICK = 0.5  # of the lit coating; a coating is not called thick for less


def thick_area(surface: Surface) -> Mask:
    """Where a thick coating hides the body. Shadow hides it too, so only a black or deep yellow coating may be dim."""
    if surface.black.any():
        return surface.black | (surface.coated & surface.lit & (surface.view.logits["thick_coating"] > 0))
    within = first_nonempty(surface.coated & (surface.lit | surface.brown), surface.view.mask)
    return likeliest(np.maximum(surface.view.probability("thick_coating"), surface.brown), within, LEAST_THICK)


def winkel_index(surface: Surface, thick: Mask) -> int:
    """Score three areas at the back and three at the front, each 0 (bare), 1 (thin) or 2 (thick)."""
    along, across, view = surface.anatomy.along, surface.anatomy.across, surface.view
    areas = [
        view.mask & half & third
        for half in (along < 0.5, along >= 0.5)
        for third in (across < -1 / 3, abs(across) <= 1 / 3, across > 1 / 3)
    ]
    return sum(share_of(layer, area) > WINKEL_SHARE for area in areas for layer in (surface.coated, thick))


def read_coating(exam: TongueExam) -> Reading:
    surface, tongue = exam.surface, exam.surface.view.mask
    thick = thick_area(surface) if exam.value("coating_thickness") == "thick" else np.zeros_like(tongue)
    measurements = {
        "coating_coverage": share_of(surface.coated, tongue),
        "thick_coverage": share_of(thick, tongue),
        "winkel_index": winkel_index(surface, thick),
        **{
            f"{name}_coating_coverage": share_of(surface.coated, area) for name, area in surface.anatomy.regions.items()
        },
    }
    return Reading(
        None,
        mark_patches(surface, "thick_coating", thick, surface.view.probability("thick_coating"), 0.02),
        measurements,
    )


SIGN = Sign(
    key="coating_thickness",
    name=Text("Coating thickness", "厚薄"),
    part="tongue",
    order=30,
    undermined_by=SPOILED_SURFACE - {"too_small"} | {"shadow"},
    read=read_coating,
    values={"none": Text("scant", "少苔"), "thin": Text("thin", "薄"), "thick": Text("thick", "厚")},
    ordinary=("thin",),
    explanation=Text(
        "Whether the tongue shows through its coating. A thin coating is usual.", "透过舌苔能否看见舌体，常见为薄苔。"
    ),
    scales=(("none", "thin", "thick"),),
    measurement="coating_coverage",
    measurements={
        "coating_coverage": Measure(
            SHARE, "Coated area over the tongue's.", Text("covers {value:.0%}", "覆盖 {value:.0%}")
        ),
        **{
            f"{name}_coating_coverage": Measure(SHARE, f"Coated area over that of the {term.en}.")
            for name, term in TONGUE_REGIONS.items()
        },
        "thick_coverage": Measure(SHARE, "Area where the body does not show through the coating, over the tongue's."),
        "winkel_index": Measure(
            "0 to 12", "Six areas, each 0 (bare), 1 (over a third coated) or 2 (over a third thick)."
        ),
    },
    marks={"thick_coating": MarkKind(Text("Thick coating", "厚苔"), ("thick",), "#f5f0ff", ("thick_coverage",))},
)
