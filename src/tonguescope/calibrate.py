"""Making a device profile."""

from collections.abc import Iterable

import numpy as np

from tonguescope.analyzer import Analyzer
from tonguescope.calibration.chart_fit import fit_chart
from tonguescope.calibration.correction import Correction, search_for_chart
from tonguescope.calibration.profile import FEWEST_PHOTOS, Profile, estimate_mapping
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import PhotoSource, read_photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.geometry import mean_within
from tonguescope.models.scene import locate
from tonguescope.quality import judge
from tonguescope.segmentation.tongue.surface import Surface, map_surface
from tonguescope.segmentation.tongue.view import view_tongue

# The profile is there to cure a cast, and colour does not need fine detail.
HARMLESS = {"color_cast", "blurred", "too_small"}


def profile_from_chart(source: PhotoSource, name: str, analyzer: Analyzer | None = None) -> Profile:
    """From one photo of a 24-patch chart, held where the tongue will be."""
    photo = read_photo(source)
    chart = search_for_chart(photo, locate((analyzer or Analyzer()).networks, photo))
    if chart is None:
        raise TonguescopeError(
            f"No 24-patch chart was found. Without one, give {FEWEST_PHOTOS} or more photos of tongues."
        )
    fit = fit_chart(chart.colors)
    if fit is None:
        raise TonguescopeError(
            "Too many of the chart's patches are burnt out or black. Change the exposure and try again."
        )
    if not fit.usable:
        raise TonguescopeError(f"The chart's colours fit badly (error {fit.error:.1f}). Keep shadows and glare off it.")
    return Profile(name, "chart", fit.mapping, round(fit.error, 2))


def profile_from_photos(sources: Iterable[PhotoSource], name: str, analyzer: Analyzer | None = None) -> Profile:
    """Estimated from the device's photos of many people, on the assumption that their average tongue is typical."""
    networks = (analyzer or Analyzer()).networks
    colors = []
    for source in sources:
        photo = read_photo(source)
        scene = locate(networks, photo)
        if scene.tongue and set(judge(photo, scene, None, Correction(), whole_face=False).codes) <= HARMLESS:
            colors.append(key_colors(map_surface(view_tongue(networks, photo, scene.tongue, Correction().apply))))
    distinct = np.unique(colors, axis=0)
    if len(distinct) < FEWEST_PHOTOS:
        raise TonguescopeError(
            f"A profile needs {FEWEST_PHOTOS} different usable photos of tongues, and there are {len(distinct)}."
        )
    return Profile(
        name,
        "photos",
        estimate_mapping(distinct, np.array(networks.manifest.typical_tongue)),
        photos=len(distinct),
    )


def key_colors(surface: Surface) -> Floats:
    """The sRGB of the body, the coating, and the dimmer and brighter halves of the tongue."""
    bright = surface.lab[..., 0] >= np.median(surface.lab[..., 0][surface.clear])
    areas = surface.body, surface.coating, surface.clear & ~bright, surface.clear & bright
    return np.array([mean_within(surface.pixels, area) for area in areas])
