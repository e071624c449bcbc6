"""The tongue's surface, pixel by pixel: body, coating, glare and shadow, under evened light."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats, Mask, Pixels
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, encode, to_lab
from tonguescope.imaging.geometry import Size, contours_of, mean_within, transform
from tonguescope.result import Polygon, Tongue, box_of, polygon_of
from tonguescope.segmentation.tongue.anatomy import Anatomy, map_anatomy
from tonguescope.segmentation.tongue.crop import surround_of
from tonguescope.segmentation.tongue.dark_coating import DarkCoating, find_dark_coating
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
SURELY = np.float32(8)  # log odds


@dataclass(frozen=True)
class Surface:
    view: TongueView
    anatomy: Anatomy
    pixels: Pixels
    neutral: Pixels  # with the light taken out, and not evened
    lab: Floats
    highlights: Floats
    dark_coating: DarkCoating
    shadow: Mask  # the mouth's, on the root
    clear: Mask  # the tongue without its rim, glare and shadow
    coated: Mask
    body: Mask  # clear and bare
    coating: Mask  # clear and coated

    @cached_property
    def thick(self) -> Mask:
        return np.asarray(self.coated & ~self.shadow & (self.view.logits["thick_coating"] > 0) | self.dark_coating.area)

    @cached_property
    def surround(self) -> Mask:
        return surround_of(self.neutral, self.view.mask)

    @cached_property
    def body_lab(self) -> Floats:
        return mean_within(self.lab, self.body)

    @cached_property
    def coating_lab(self) -> Floats:
        return mean_within(self.lab, self.coating)


def halve(crop: Pixels) -> Pixels:
    return cv2.resize(crop, (GRID, GRID), interpolation=cv2.INTER_AREA)


def map_surface(view: TongueView) -> Surface:
    anatomy = map_anatomy(view.mask)
    neutral = halve(view.neutral)
    highlights = highlight_strength(neutral)
    glare = cv2.dilate((highlights > MIN_HIGHLIGHT).view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    red = cv2.blur(neutral[..., 0], (5, 5))
    shadow = (anatomy.along < SHADOW_REACH) & (red < SHADOW_LEVEL * mean_within(red, anatomy.regions["center"])[0])
    clear = (anatomy.depth > RIM) & ~glare & ~shadow & neutral.any(2)
    if not clear.any():
        clear = view.mask
    dark = find_dark_coating(neutral, anatomy)
    coat = np.where(dark.area, SURELY, view.logits["coating"])
    barest, most_coated = np.quantile(coat[clear], [LEAST_SAMPLE, 1 - LEAST_SAMPLE])
    # The border between the two belongs to neither.
    body, coating = clear & (coat <= max(-1, barest)), clear & (coat >= min(1, most_coated))
    pixels = even_light(halve(view.crop), body, anatomy)
    return Surface(
        view,
        anatomy,
        pixels,
        neutral,
        to_lab(pixels),
        highlights,
        dark,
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
    planes = [plane - plane[body].mean() for plane in (sideways, anatomy.along)]
    design = np.stack([plane[body] for plane in planes], 1)
    stops = np.log2(linear[..., 0][body] + 1e-3)
    # The ridge keeps a narrow strip of body from setting a slope for the whole tongue.
    slopes = np.linalg.solve(design.T @ design + 0.002 * len(design) * np.eye(2), design.T @ (stops - stops.mean()))
    across, along = slopes.clip(-STEEPEST_FALLOFF, STEEPEST_FALLOFF).tolist()
    return encode(linear * np.exp2(-across * planes[0] - along * planes[1])[..., None])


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
