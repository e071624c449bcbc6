"""The dictionary of measurements, in Markdown. Measurements that differ only in a part of their name share a row."""

from collections.abc import Iterable

from tonguescope.language import TONGUE_REGIONS
from tonguescope.render.pages import markdown_table
from tonguescope.signs import MEASUREMENTS
from tonguescope.signs.research import (
    COLOR_SPACES,
    GABOR_ANGLES,
    GABOR_WAVELENGTHS,
    GLCM_LEVELS,
    GLCM_STATISTICS,
    STATISTICS,
    research_dictionary,
)

LAB_ENDINGS = ("_lab_l", "_lab_a", "_lab_b")


def choices(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def dictionary_markdown() -> str:
    regional = {f"{region}_coating_coverage" for region in TONGUE_REGIONS}
    single = [
        (f"`{name}`", measure.unit, measure.meaning)
        for name, measure in MEASUREMENTS.items()
        if name not in regional and not name.endswith(LAB_ENDINGS)
    ]
    places = [
        (f"`{name.removesuffix('_lab_l')}`", measure.meaning.removeprefix("Mean L* of ").removesuffix("."))
        for name, measure in MEASUREMENTS.items()
        if name.endswith("_lab_l")
    ]
    research = research_dictionary()
    spaces = [
        (f"`{space}`", choices(channels), research[f"{space}_{channels[0]}_mean"].unit)
        for space, channels in COLOR_SPACES.items()
    ]
    return f"""# Measurements

Look up a name from a result's `measurements` or a study's table. `tonguescope dictionary` prints this page.

A measurement is absent when its part is not in the photo, or when its finding is withheld. Colours are taken after
colour correction. Left and right are the person's own, in a photo that is not mirrored.

{markdown_table(("name", "unit", "meaning"), single)}

## Coating by region

`REGION_coating_coverage`, such as `root_coating_coverage`, is the coated share of a region's area, from 0 to 1.
`REGION` is one of {choices(TONGUE_REGIONS)}.

## Colour by place

`PLACE_lab_l`, `PLACE_lab_a` and `PLACE_lab_b`, such as `body_lab_a`, are a place's mean L\\*, a\\* and b\\* in CIELAB
under D65.

{markdown_table(("`PLACE`", "what is measured"), places)}

## Research measurements

`research=True` or `--research` adds {3 * len(research)} more. `PART` is `tongue`, `body` or `coating`.
They are taken on a grid where the tongue's longer side is about 134 cells.

`PART_SPACE_CHANNEL_STATISTIC`, such as `body_hsv_s_median`, describes one colour channel. `STATISTIC` is one of
{choices(STATISTICS)}; `std` is the standard deviation.

{markdown_table(("`SPACE`", "`CHANNEL`", "unit"), spaces)}

`PART_glcm_STATISTIC`, such as `coating_glcm_contrast`, describes the co-occurrence of L\\* in {GLCM_LEVELS} levels,
over touching cells, and has no unit. `STATISTIC` is one of {choices(GLCM_STATISTICS)}.

`PART_gabor_WAVELENGTH_ANGLE`, such as `tongue_gabor_6_90`, is the mean Gabor amplitude in L\\*.
`WAVELENGTH`, in cells, is one of {choices(GABOR_WAVELENGTHS)}.
`ANGLE`, in degrees from across the tongue, is one of {choices(GABOR_ANGLES)}.
"""
