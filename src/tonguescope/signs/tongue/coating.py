"""How much coating there is: its thickness, coverage and Winkel index."""

from tonguescope.imaging.geometry import share_of
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.reading import Reading, either
from tonguescope.signs.tongue.grading import Grader
from tonguescope.signs.tongue.marking import mark_patches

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


def read_coating(grader: Grader) -> Reading:
    surface = grader.surface
    tongue = surface.view.mask
    coverage, thick = share_of(surface.coated, tongue), share_of(surface.thick, tongue)
    finding = either([thickness(coverage + error, thick + error) for error in (0, NOISE, -NOISE)])
    marks = (
        mark_patches(surface, "thick_coating", surface.thick, surface.view.chances["thick_coating"], 0.02)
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
    return Reading("coating_thickness", finding, marks, measurements)
