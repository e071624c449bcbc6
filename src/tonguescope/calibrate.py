"""Making a device profile."""

from collections.abc import Iterable

import numpy as np

from tonguescope.analyzer import Analyzer
from tonguescope.calibration.correction import Correction, read_chart
from tonguescope.calibration.profile import FEWEST_PHOTOS, Profile, estimate_mapping
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import PhotoSource, read_photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.backdrop import without_backdrop
from tonguescope.imaging.geometry import mean_within
from tonguescope.language import Text
from tonguescope.language.problems import UNUSED_CHART
from tonguescope.models.scene import locate
from tonguescope.quality import judge
from tonguescope.segmentation.tongue.surface import Surface, map_surface
from tonguescope.segmentation.tongue.view import view_tongue

# The profile is there to cure a cast, and colour does not need fine detail.
HARMLESS = {"color_cast", "blurred", "too_small"}


def profile_from_chart(source: PhotoSource, name: str, analyzer: Analyzer | None = None) -> Profile:
    """From one photo of a 24-patch chart, held where the tongue will be."""
    photo = read_photo(source)
    chart = read_chart(photo, locate((analyzer or Analyzer()).networks, photo))
    if chart is None:
        text = Text(
            "No 24-patch chart was found. Without one, give {count} or more photos of tongues.",
            "没有找到 24 色色卡。没有色卡时，请提供至少 {count} 张舌象照片。",
        )
        raise TonguescopeError(text.format(count=FEWEST_PHOTOS), "no_chart")
    if chart.fit is None:
        raise TonguescopeError(UNUSED_CHART[chart.fault or "poor_fit"], "unusable_chart")
    return Profile(name, "chart", chart.fit.mapping, round(chart.fit.error, 2))


def profile_from_photos(sources: Iterable[PhotoSource], name: str, analyzer: Analyzer | None = None) -> Profile:
    """Estimated from the device's photos of many people, on the assumption that their average tongue is typical."""
    networks = (analyzer or Analyzer()).networks
    colors = []
    for source in sources:
        photo = without_backdrop(read_photo(source))
        scene = locate(networks, photo)
        if scene.tongue and set(judge(photo, scene, None, Correction(), whole_face=False).codes) <= HARMLESS:
            colors.append(key_colors(map_surface(view_tongue(networks, photo, scene.tongue, Correction().apply))))
    distinct = np.unique(colors, axis=0)
    if len(distinct) < FEWEST_PHOTOS:
        text = Text(
            "A profile needs {needed} different usable photos of tongues, and there are {count}.",
            "生成配置文件需要 {needed} 张不同的可用舌象照片，现在只有 {count} 张。",
        )
        raise TonguescopeError(text.format(needed=FEWEST_PHOTOS, count=len(distinct)), "too_few_photos")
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
