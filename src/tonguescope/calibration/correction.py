"""Choosing how to correct a photo's colour, from the best reference at hand."""

from dataclasses import dataclass, field, replace

import numpy as np

from tonguescope.calibration.chart_fit import fit_chart
from tonguescope.calibration.chart_search import Chart, find_chart
from tonguescope.calibration.mapping import Mapping
from tonguescope.calibration.profile import Profile
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import LINEAR_TO_RELATIVE_XYZ, to_linear
from tonguescope.imaging.geometry import resizing, shift, transform
from tonguescope.models.scene import Scene
from tonguescope.result import Color, Point, polygon_of

# A needless search costs time and a missed chart costs accuracy, so a faint hint is enough.
CHART_HINT = 0.15
CHART_IN_VIEW = 0.7
SEARCH_SIDE = 400  # pixels
CARD_SAMPLE = 0.02  # of the photo's longer side
# No lamp leaves one channel this many times another; a spot that does is not white or grey.
STRONGEST_CAST = 6.0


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
    chart = search_for_chart(photo, scene) if scene.presence["chart"] > CHART_HINT else None
    fit = fit_chart(chart.colors) if chart else None
    if fit and fit.usable:
        correction = Correction(Color("chart", round(fit.error, 2)), fit.mapping)
    elif white:
        correction = Correction(Color("white"), balance(card_color(photo, white)))
    elif gray_world and not profile:
        correction = Correction(
            Color("gray_world"), balance(to_linear(photo.window(photo.whole, 64)[0]).mean((0, 1)) + 1e-4)
        )
    else:
        correction = from_profile(profile)
    return (
        replace(correction, color=replace(correction.color, chart=polygon_of(chart.corners))) if chart else correction
    )


def from_profile(profile: Profile | None) -> Correction:
    return (
        Correction(Color("profile", profile.error, profile.estimated, profile.name), profile.mapping)
        if profile
        else Correction()
    )


def search_for_chart(photo: Photo, scene: Scene) -> Chart | None:
    """Around the place that the frame network suggests, then everywhere."""
    windows = [(photo.around(patch, 1.7), SEARCH_SIDE) for patch in scene.patches("chart")[:1]]
    for window, side in [*windows, (photo.whole, 2 * SEARCH_SIDE)]:
        pixels, matrix = photo.window(window, side)
        if chart := find_chart(pixels):
            return replace(chart, corners=transform(np.linalg.inv(matrix), chart.corners))
    return None


def card_color(photo: Photo, point: Point) -> Floats:
    x, y = point
    if not (0 <= x < photo.size[0] and 0 <= y < photo.size[1]):
        raise TonguescopeError(
            f"The white card's point ({x:g}, {y:g}) is outside the photo, which is {photo.size[0]} x {photo.size[1]}."
        )
    zoom = 16 / (CARD_SAMPLE * max(photo.size))
    color = np.median(
        photo.view(shift(8, 8) @ resizing(zoom, zoom) @ shift(-x, -y), (16, 16), extend_edges=True), (0, 1)
    )
    linear = to_linear(color)
    if color.max() > 252:
        raise TonguescopeError("The white card is overexposed, so its colour is lost. Use a grey card or less light.")
    if color.max() < 40 or linear.max() > STRONGEST_CAST * linear.min():
        raise TonguescopeError(
            f"The point ({x:g}, {y:g}) is too dark or too strongly coloured to be a white or grey card."
        )
    return linear


def balance(neutral: Floats) -> Mapping:
    """Gains that turn this linear colour grey at the same luminance: a card's own lightness is unknown."""
    return Mapping.of(np.diag(neutral @ LINEAR_TO_RELATIVE_XYZ[1] / neutral))
