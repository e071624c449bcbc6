"""The tongue's surface, pixel by pixel: body, coating, glare and shadow, under evened light."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask, Pixels
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, encode, to_lab
from tonguescope.imaging.geometry import Size, contours_of, mean_within, transform
from tonguescope.imaging.quantiles import quantiles
from tonguescope.result import Polygon, Tongue, box_of, polygon_of
from tonguescope.segmentation.tongue.anatomy import Anatomy, map_anatomy
from tonguescope.segmentation.tongue.crop import surround_of
from tonguescope.segmentation.tongue.dark_coating import black_area, brown_area
from tonguescope.segmentation.tongue.glare import MIN_HIGHLIGHT, highlight_strength
from tonguescope.segmentation.tongue.view import GRID, TongueView

# The rim curves away from the light and mixes with the lips.
RIM = 0.025  # of the width
# The mouth's shadow: this far from the root, and this much darker than the tongue's middle in sRGB red.
SHADOW_REACH, SHADOW_LEVEL = 0.3, 0.62
# Even a fully coated tongue shows some body, and a bare one has a place where coating would be.
LEAST_SAMPLE = 0.06  # of the clear surface
# A steeper slope than this, in stops from side to side or root to tip, is the tongue's and not the lamp's.
STEEPEST_FALLOFF = 2.0
LIT_LEVEL = 0.82  # of the tongue's median, in sRGB red
# How far the coating's map may be shifted to cover the expected share, in log odds.
MOST_SHIFT, SHIFT_SHARE = 2.5, 0.85
# A coating with a sharp edge leaves few cells within these log odds, and its map stays as it is.
UNSURE, DOUBTFUL_SHARES = 2, (0.07, 0.15)
SCANT_SHARE = 0.05
SURELY = np.float32(8)  # log odds


@dataclass(frozen=True)
class GradedCoating:
    """What the grade network says of the coating, with which the surface's map must agree."""

    share: float | None = None
    scant: bool = False
    black: bool = False
    yellow: bool = False


UNGRADED = GradedCoating()


@dataclass(frozen=True)
class Surface:
    view: TongueView
    anatomy: Anatomy
    pixels: Pixels
    neutral: Pixels  # with the light taken out, and not evened
    lab: Floats
    highlights: Floats
    black: Mask  # black coating
    brown: Mask  # deep yellow or brown coating
    shadow: Mask  # the mouth's, on the root
    clear: Mask  # the tongue without its rim, glare and shadow
    coated: Mask
    body: Mask  # clear and bare
    coating: Mask  # clear and coated

    @cached_property
    def lit(self) -> Mask:
        """The tongue outside any shadow. Coating is paler than the body, so what is dim in red is not pale coating."""
        red = cv2.blur(self.neutral[..., 0], (7, 7))
        return np.asarray(self.view.mask & ~self.shadow & (red >= LIT_LEVEL * quantiles(red[self.clear], 0.5)[0]))

    @cached_property
    def surround(self) -> Mask:
        return surround_of(self.neutral, self.view.mask)

    @cached_property
    def region_labs(self) -> dict[str, Floats]:
        areas = {name: area & self.clear for name, area in self.anatomy.regions.items()}
        return {name: mean_within(self.lab, area) for name, area in areas.items() if area.any()}

    @cached_property
    def body_lab(self) -> Floats:
        return mean_within(self.lab, self.body)

    @cached_property
    def coating_lab(self) -> Floats:
        return mean_within(self.lab, self.coating)


def halve(crop: Pixels) -> Pixels:
    return cv2.resize(crop, (GRID, GRID), interpolation=cv2.INTER_AREA)


def paler_share(pixels: Pixels, tongue: Mask) -> float:
    """The share of the tongue in the less red of two K-means clusters of a* and b*."""
    sample = pixels[::3, ::3][tongue[::3, ::3]]
    if len(sample) < 2:
        return 0.5
    colors = to_lab(sample[None])[0, :, 1:].copy()
    start = (colors[:, :1] > quantiles(colors[:, 0], 0.5)[0]).astype(np.int32)
    stop = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 15, 0.05
    _, clusters, centres = cv2.kmeans(colors, 2, start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return float(np.mean(clusters == centres[:, 0].argmin()))


def expected_share(graded: GradedCoating, pixels: Pixels, tongue: Mask) -> float:
    """How much of the tongue is coated, by its colours and by the grade network."""
    if graded.scant:
        return SCANT_SHARE
    by_color = paler_share(pixels, tongue)
    return by_color if graded.share is None else (by_color + min(max(graded.share, 0), 1)) / 2


def shifted_toward(coating: Floats, tongue: Mask, share: float) -> Floats:
    """The coating's map, moved toward covering this share. The map knows where coating lies better than how much."""
    logits = coating[tongue]
    doubt = np.interp(np.count_nonzero(abs(logits) < UNSURE) / len(logits), DOUBTFUL_SHARES, (0, SHIFT_SHARE))
    return coating - float(doubt) * min(max(quantiles(logits, 1 - share)[0], -MOST_SHIFT), MOST_SHIFT)


def map_surface(view: TongueView, graded: GradedCoating = UNGRADED) -> Surface:
    """Part body from coating."""
    anatomy = map_anatomy(view.mask)
    neutral = halve(view.neutral)
    highlights = highlight_strength(neutral)
    glare = cv2.dilate((highlights > MIN_HIGHLIGHT).view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    red = cv2.blur(neutral[..., 0], (5, 5))
    shadow = (anatomy.along < SHADOW_REACH) & (red < SHADOW_LEVEL * mean_within(red, anatomy.regions["center"])[0])
    in_photo = cv2.inRange(neutral, (0, 0, 0), (0, 0, 0)) == 0
    clear = (anatomy.depth > RIM) & ~glare & ~shadow & in_photo
    if not clear.any():
        clear = view.mask
    unlevelled = halve(view.crop)
    coat = shifted_toward(view.logits["coating"], view.mask, expected_share(graded, unlevelled, view.mask))
    black = black_area(neutral, anatomy) if graded.black else np.zeros_like(clear)
    brown = brown_area(unlevelled, anatomy) if graded.yellow else np.zeros_like(clear)
    coat = np.where(black | brown, SURELY, coat)
    barest, most_coated = quantiles(coat[clear], LEAST_SAMPLE, 1 - LEAST_SAMPLE)
    # The border between the two belongs to neither.
    body, coating = clear & (coat <= max(-1, barest)), clear & (coat >= min(1, most_coated))
    pixels = even_light(unlevelled, body, anatomy)
    return Surface(
        view,
        anatomy,
        pixels,
        neutral,
        to_lab(pixels),
        highlights,
        black,
        brown,
        shadow,
        clear,
        (coat > 0) & view.mask,
        body,
        coating,
    )


def even_light(pixels: Pixels, body: Mask, anatomy: Anatomy) -> Pixels:
    """Level a slope of light, judged by the body's red, which blood hardly absorbs. Its mean is kept."""
    linear = cv2.LUT(pixels, LINEAR_LEVELS)
    sideways = np.broadcast_to(np.linspace(-0.5, 0.5, GRID, dtype=np.float32), body.shape)
    design = np.stack([sideways[body], anatomy.along[body]], 1)
    middle = design.mean(0)
    design -= middle
    stops = np.log2(cv2.extractChannel(linear, 0)[body] + 1e-3)
    # The ridge keeps a narrow strip of body from setting a slope for the whole tongue.
    slopes = np.linalg.solve(design.T @ design + 0.002 * len(design) * np.eye(2), design.T @ (stops - stops.mean()))
    across, along = slopes.clip(-STEEPEST_FALLOFF, STEEPEST_FALLOFF).tolist()
    gain = np.exp2(-across * (sideways - middle[0]) - along * (anatomy.along - middle[1]), dtype=np.float32)
    return encode(cv2.multiply(linear, cv2.merge([gain] * 3)))


def outline_tongue(surface: Surface, size: Size, with_regions: bool) -> Tongue:
    """The tongue's outline and regions, in the photo."""
    view = surface.view
    outline = transform(view.to_photo, view.outline).clip(0, np.subtract(size, 1))
    regions: dict[str, Polygon] = {}
    for name, area in surface.anatomy.regions.items():
        if with_regions and area.any():
            shape = cv2.approxPolyDP(contours_of(area)[0].astype(np.int32), 0.7, closed=True)[:, 0]
            regions[name] = polygon_of(transform(view.to_photo, shape))
    return Tongue(polygon_of(outline), box_of(outline), round(math.degrees(view.lean), 1), size, regions)
