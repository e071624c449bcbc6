"""Choosing how to correct a photo's colour, from the best reference at hand."""

from dataclasses import dataclass, field, replace

import numpy as np

from tonguescope.calibration.card import card_color
from tonguescope.calibration.chart_fit import ChartFit, fit_chart
from tonguescope.calibration.chart_search import Chart, find_chart
from tonguescope.calibration.mapping import Mapping
from tonguescope.calibration.profile import Profile
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats, Pixels, Points
from tonguescope.imaging.backdrop import without_backdrop
from tonguescope.imaging.color_spaces import LINEAR_TO_RELATIVE_XYZ, to_linear
from tonguescope.imaging.geometry import corners_of, transform
from tonguescope.language.problems import UnusedChart
from tonguescope.models.scene import Scene
from tonguescope.result import Color, Point, box_of, polygon_of

# A needless search costs time and a missed chart costs accuracy, so a faint hint is enough.
CHART_HINT = 0.15
CHART_IN_VIEW = 0.95
SEARCH_SIDE = 400  # pixels


@dataclass(frozen=True)
class Correction:
    color: Color = field(default_factory=Color)
    mapping: Mapping | None = None

    @property
    def gives_true_color(self) -> bool:
        """Lightness and saturation are set as well as the cast."""
        return self.color.method in ("chart", "profile")

    def apply(self, pixels: Pixels) -> Pixels:
        return self.mapping.apply(pixels) if self.mapping else pixels


def choose_correction(
    photo: Photo, scene: Scene, profile: Profile | None, white: Point | None = None, gray_world: bool = False
) -> Correction:
    """A chart in the photo, else the card that the user points to, else the profile, else grey world if asked."""
    chart = read_chart(photo, scene) if scene.presence["chart"] > CHART_HINT else None
    if chart and chart.fit:
        correction = Correction(Color("chart", round(chart.fit.error, 2)), chart.fit.mapping)
    elif white is not None:
        correction = Correction(Color("white"), balance(card_color(photo, scene, white)))
    elif gray_world and not profile:
        content = without_backdrop(photo)
        mean = to_linear(content.window(content.whole, 64)[0]).mean((0, 1))
        correction = Correction(Color("gray_world"), balance(mean + 1e-4))
    else:
        correction = from_profile(profile)
    if chart is None:
        return correction
    color = replace(correction.color, chart=polygon_of(chart.corners), unused_chart=chart.fault)
    return replace(correction, color=color)


@dataclass(frozen=True)
class ChartReading:
    """A chart in view, with either a usable fit or the reason why there is none."""

    corners: Points
    fit: ChartFit | None = None
    fault: UnusedChart | None = None


def read_chart(photo: Photo, scene: Scene) -> ChartReading | None:
    chart = search_for_chart(photo, scene)
    if chart is None:
        patches = scene.patches("chart") if scene.presence["chart"] > CHART_IN_VIEW else []
        return ChartReading(corners_of(box_of(patches[0])), fault="unreadable") if patches else None
    if chart.kind is None:
        return ChartReading(chart.corners, fault="unknown_kind")
    fit = fit_chart(chart.colors, chart.kind)
    if fit and fit.usable:
        return ChartReading(chart.corners, fit)
    return ChartReading(chart.corners, fault="poor_fit" if fit else "exposure")


def from_profile(profile: Profile | None) -> Correction:
    return (
        Correction(Color("profile", profile.error, profile.estimated, profile.name), profile.mapping)
        if profile
        else Correction()
    )


def search_for_chart(photo: Photo, scene: Scene) -> Chart | None:
    """Around the place that the frame network suggests, then everywhere."""
    windows = [(photo.around(patch, 1.7), SEARCH_SIDE) for patch in scene.patches("chart")[:1]]
    found = None
    for window, side in [*windows, (photo.whole, 2 * SEARCH_SIDE)]:
        pixels, matrix = photo.window(window, side)
        if chart := find_chart(pixels):
            found = replace(chart, corners=transform(np.linalg.inv(matrix), chart.corners))
            if found.kind:
                break
    return found


def balance(neutral: Floats) -> Mapping:
    """Gains that turn this linear colour grey at the same luminance: a card's own lightness is unknown."""
    return Mapping.of(np.diag(neutral @ LINEAR_TO_RELATIVE_XYZ[1] / neutral))
