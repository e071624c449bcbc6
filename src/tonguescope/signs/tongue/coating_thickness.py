"""How much coating there is: its thickness, coverage and Winkel index."""

from tonguescope.imaging.geometry import share_of
from tonguescope.language import TONGUE_REGIONS, Text
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.exam import TongueExam
from tonguescope.signs.marking import mark_patches
from tonguescope.signs.reading import Reading, from_outcomes
from tonguescope.signs.sign import SHARE, SPOILED_SURFACE, MarkKind, Measure, Sign

# Shares of the tongue's area. Thick is where the body does not show through.
NONE_BELOW, THICK_ABOVE, NOISE = 0.08, 0.1, 0.03
WINKEL_SHARE = 1 / 3  # an area scores when more of it than this is covered


def thickness(coverage: float, thick: float) -> str:
    return "none" if coverage < NONE_BELOW else "thick" if thick > THICK_ABOVE else "thin"


def winkel_index(surface: Surface) -> int:
    """Three areas at the back and three at the front, each 0 (bare), 1 (thin) or 2 (thick)."""
    along, across, view = surface.anatomy.along, surface.anatomy.across, surface.view
    areas = [
        view.mask & half & third
        for half in (along < 0.5, along >= 0.5)
        for third in (across < -1 / 3, abs(across) <= 1 / 3, across > 1 / 3)
    ]
    return sum(share_of(layer, area) > WINKEL_SHARE for area in areas for layer in (surface.coated, surface.thick))


def read_coating(exam: TongueExam) -> Reading:
    surface = exam.surface
    tongue = surface.view.mask
    coverage, thick = share_of(surface.coated, tongue), share_of(surface.thick, tongue)
    finding = from_outcomes([thickness(coverage + error, thick + error) for error in (0, NOISE, -NOISE)])
    marks = (
        mark_patches(surface, "thick_coating", surface.thick, surface.view.probabilities["thick_coating"], 0.02)
        if finding.value == "thick"
        else []
    )
    by_region = {
        f"{name}_coating_coverage": share_of(surface.coated, area) for name, area in surface.anatomy.regions.items()
    }
    measurements = {
        "coating_coverage": coverage,
        "thick_coverage": thick,
        "winkel_index": winkel_index(surface),
        **by_region,
    }
    return Reading(finding, marks, measurements)


SIGN = Sign(
    key="coating_thickness",
    name=Text("Coating thickness", "苔厚"),
    part="tongue",
    order=30,
    undermined_by=SPOILED_SURFACE - {"too_small"} | {"shadow"},
    read=read_coating,
    values={"none": Text("none", "无苔"), "thin": Text("thin", "薄"), "thick": Text("thick", "厚")},
    ordinary=("thin",),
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
