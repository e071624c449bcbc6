"""What every measurement means, and its unit."""

from dataclasses import dataclass

from tonguescope.language import research
from tonguescope.language.findings import FACE_REGIONS, TONGUE_REGIONS
from tonguescope.language.text import Text

SHARE, WIDTHS, COUNT = "share, 0 to 1", "tongue widths", "count"


@dataclass(frozen=True)
class Measure:
    unit: str
    meaning: str
    shown_as: Text | None = None  # beside its finding, around {value}


def colors() -> dict[str, Measure]:
    places = {
        "tongue": "the tongue, without its rim, glare and the mouth's shadow",
        "body": "the tongue where it is bare",
        "coating": "the tongue where it is coated",
        "surround": "the lips and skin just around the tongue",
        **{name: f"the tongue's {term.en}" for name, term in TONGUE_REGIONS.items()},
        **{name: f"the face: {term.en}" for name, term in FACE_REGIONS.items()},
        "skin": "the forehead, nose and cheeks together",
        "eye_white": "the whites of the eyes",
    }
    shown = {
        "body_lab_a": Text("redness a* {value:.0f}", "红度 a* {value:.0f}"),
        "coating_lab_b": Text("yellowness b* {value:.0f}", "黄度 b* {value:.0f}"),
        "lips_lab_a": Text("redness a* {value:.0f}", "红度 a* {value:.0f}"),
    }
    return {
        (key := f"{name}_lab_{axis}"): Measure("CIELAB, D65", f"Mean {symbol} of {place}.", shown.get(key))
        for name, place in places.items()
        for axis, symbol in zip("lab", ("L*", "a*", "b*"), strict=True)
    }


MARKED = Text("{value:.0f} marked", "标出 {value:.0f} 处")
INDEX = Text("index {value:.1f}", "指数 {value:.1f}")
MEASUREMENTS = {
    **colors(),
    "outline_sureness": Measure(SHARE, "The overlap of the outline with the network's soft map of the tongue."),
    "purpleness": Measure("stops", "The body's blue against green, beyond what its redness and the lamp explain."),
    "tip_redness": Measure("ΔE00", "The tip's difference from the edges; negative if the tip is the less red."),
    "red_tip": Measure("0 or 1", "Whether `tip_redness` is above 8."),
    "coating_coverage": Measure(
        SHARE, "Coated area over the tongue's.", Text("covers {value:.0%}", "覆盖 {value:.0%}")
    ),
    **{
        f"{name}_coating_coverage": Measure(SHARE, f"Coated area over that of the {term.en}.")
        for name, term in TONGUE_REGIONS.items()
    },
    "thick_coverage": Measure(SHARE, "Area where the body does not show through the coating, over the tongue's."),
    "yellow_coverage": Measure(SHARE, "Area marked as yellow coating, over the tongue's."),
    "winkel_index": Measure("0 to 12", "Six areas, each 0 (bare), 1 (over a third coated) or 2 (over a third thick)."),
    "coating_darkness": Measure(
        "stops", "How far the darkest part of the middle falls below the sides and tip, in red."
    ),
    "greasiness_index": Measure("0 to 2", "The expected grade among not greasy, greasy, and thick greasy.", INDEX),
    "peeled_coverage": Measure(
        SHARE, "Peeled area over the tongue's.", Text("{value:.0%} of the surface", "占舌面 {value:.0%}")
    ),
    "highlight_coverage": Measure(
        SHARE,
        "Wet highlights' area over that of the front 70% of the tongue.",
        Text("highlights {value:.1%}", "反光 {value:.1%}"),
    ),
    "fissure_count": Measure(
        COUNT,
        "Fissures marked; those that touch count as one.",
        Text("{value:.0f} marked", "标出 {value:.0f} 条"),
    ),
    "fissure_total_length": Measure(WIDTHS, "The marked fissures' lengths added up."),
    "fissure_max_length": Measure(WIDTHS, "The longest fissure's length along its curve."),
    "fissure_max_width": Measure(WIDTHS, "The widest fissure's mean width."),
    "tooth_mark_count": Measure(COUNT, "Tooth marks marked.", MARKED),
    "hull_deficit": Measure(SHARE, "How far the outline's area falls short of its convex hull's."),
    "spot_count": Measure(COUNT, "Red spots marked.", MARKED),
    "petechia_count": Measure(COUNT, "Petechiae marked.", MARKED),
    "width_to_length": Measure(
        "ratio",
        "The tongue's width over its visible length.",
        Text("width to length {value:.2f}", "宽长比 {value:.2f}"),
    ),
    "fullness": Measure(SHARE, "The tongue's area over its upright box's."),
    "deviation": Measure("degrees", "The axis's angle from square to the mouth; positive toward the person's left."),
    "vein_count": Measure(COUNT, "Veins marked on the underside."),
    "vein_width": Measure(
        WIDTHS,
        "Mean width of the wider main vein.",
        Text("{value:.0%} of the tongue's width", "为舌宽的 {value:.0%}"),
    ),
    "vein_length": Measure(WIDTHS, "The longest vein's length."),
    "complexion_shift": Measure(
        "ΔE76, L* weighted 0.6",
        "The skin's change from the baseline result.",
        Text("change {value:.1f}", "变化 {value:.1f}"),
    ),
    "lip_redness": Measure("stops", "The lips' red against green, less half of the skin's."),
    "gloss_index": Measure("L*", "The 95th percentile of the skin's lightness above its surroundings.", INDEX),
}


def research_dictionary() -> dict[str, Measure]:
    """By the name that follows `tongue_`, `body_` or `coating_`."""
    units = {
        "lab": "CIELAB",
        "luv": "CIELUV",
        "yiq": "Y 0 to 1; I and Q about ±0.6",
        "hsv": "H in degrees, −180 to 180; S and V 0 to 1",
    }
    return {
        **{
            f"{space}_{channel}_{key}": Measure(
                units.get(space, "0 to 1"), f"The {name} of {channel.upper()} in {space.upper()}."
            )
            for space, channels in research.COLOR_SPACES.items()
            for channel in channels
            for key, name in research.STATISTICS.items()
        },
        **{
            f"glcm_{name}": Measure(
                "none",
                f"Co-occurrence {name} of L* in {research.GLCM_LEVELS} levels, over touching cells.",
            )
            for name in research.GLCM_STATISTICS
        },
        **{
            f"gabor_{wavelength}_{angle}": Measure(
                "L*",
                f"Mean Gabor amplitude, for {wavelength}-cell waves {angle}° from across the tongue.",
            )
            for wavelength in research.GABOR_WAVELENGTHS
            for angle in research.GABOR_ANGLES
        },
    }


def dictionary_markdown() -> str:
    def rows(measures: dict[str, Measure]) -> str:
        lines = [
            f"| `{name}` | {measure.unit} | {measure.meaning} |".replace("*", r"\*")
            for name, measure in measures.items()
        ]
        return "\n".join(["| name | unit | meaning |", "|---|---|---|", *lines])

    return f"""# Measurements

Printed by `tonguescope dictionary`. A measurement is absent when its part is not in the photo, or when its
finding is withheld. Colours are taken after colour correction. Left and right are the person's own, in a
photo that is not mirrored.

{rows(MEASUREMENTS)}

## Research measurements

With `research=True` or `--research`. Each name follows `tongue_`, `body_` or `coating_`. They are taken on
a grid where the tongue's longer side is about 134 cells.

{rows(research_dictionary())}
"""
