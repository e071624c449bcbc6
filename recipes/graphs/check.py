"""The photo check for a device, with the limits and rules of tonguescope.quality.

Python keeps its own measures: OpenCV takes them faster, and they serve faces and corrected colour too.
tests/test_on_device.py holds the two to each other.
"""

import cv2
import ndonnx as ndx
import numpy as np
from ndonnx import Array

from recipes.graphs.arrays import (
    at,
    clip,
    constant,
    convolve,
    extent,
    floats,
    greatest,
    least,
    mean_pool,
    norm,
    product,
    sample,
    transform,
)
from recipes.graphs.outlines import fill
from tonguescope import quality
from tonguescope.calibration.reference import USUAL_SKIN_TINT, USUAL_TONGUE_TINT
from tonguescope.imaging.color_spaces import LINEAR_LEVELS, TINT_FLOOR
from tonguescope.language import PROBLEMS
from tonguescope.models.layout import FRAME_SIZE
from tonguescope.quality import framing, image, rules, shadow
from tonguescope.segmentation.tongue.crop import DARKEST_SURROUND

FAR = 1e6  # beyond any coordinate or level


def flags(**faults: Array) -> Array:
    """1 or 0 for each of PROBLEMS, in order."""
    return ndx.stack([floats(faults[code]) if code in faults else constant(0) for code in PROBLEMS])


def mean_within(values: Array, mask: Array) -> Array:
    """The mean of each plane; zeros for an empty mask."""
    return ndx.sum(values * mask, axis=(-2, -1)) / clip(ndx.sum(mask), 1, FAR)


def quantile_within(values: Array, mask: Array, share: float) -> Array:
    ordered = ndx.sort(ndx.reshape(ndx.where(mask > 0, values, FAR), (-1,)))
    return at(ordered, ndx.round(share * clip(ndx.sum(mask) - 1, 0, FAR)))


def extent_where(values: Array, chosen: Array) -> Array:
    """Negative if none is chosen."""
    return greatest(ndx.where(chosen, values, -FAR)) - least(ndx.where(chosen, values, FAR))


def separable(plane: Array, kernel: np.ndarray) -> Array:
    return convolve(convolve(plane, kernel.reshape(-1, 1)), kernel.reshape(1, -1))


def resized(plane: Array, side: int) -> Array:
    steps = (np.arange(side) + 0.5) * 2 / side - 1
    return sample(plane, constant(np.stack(np.meshgrid(steps, steps), -1)))


def sharpness(green: Array, subject: Array) -> Array:
    fine = separable(green, cv2.getGaussianKernel(*image.FINE_BLUR))
    coarse = separable(fine, cv2.getGaussianKernel(*image.COARSE_BLUR))
    ratios = []
    for bend in ([[1, -2, 1]], [[1], [-2], [1]]):
        small, large = (ndx.sum(subject * convolve(level, bend) ** 2) for level in (fine, coarse))
        ratios.append(clip(small - image.NOISE_FLOOR**2 * ndx.sum(subject), 0, np.inf) / (large + 1e-12))
    return ndx.sqrt(least(ndx.stack(ratios)))


def is_white(planes: Array) -> Array:
    return floats(least(planes - constant(image.WHITE)[:, None, None]) >= 0)


def colorfulness(planes: Array, area: Array) -> Array:
    """What a parabola in the level leaves of each channel, by Gram–Schmidt: ONNX has no linear solver."""
    step = image.COLOR_STEP
    planes, area = planes[:, ::step, ::step], area[::step, ::step]
    level = ndx.mean(planes, axis=0) / 255
    left, terms = planes, [area, level, level * level]
    while terms:
        term, *terms = terms
        unit = term / ndx.sqrt(mean_within(term * term, area) + 1e-9)
        left = left - mean_within(left * unit, area)[:, None, None] * unit
        terms = [other - mean_within(other * unit, area) * unit for other in terms]
    return ndx.sqrt(ndx.mean(mean_within(left * left, area))) / clip(mean_within(level, area), image.DARKEST_LEVEL, 1)


def cast_of(planes: Array, area: Array, usual_tint: np.ndarray) -> Array:
    stops = at(constant(np.log2(LINEAR_LEVELS + TINT_FLOOR)), ndx.round(mean_within(planes, area)))
    seen, usual = (stops[::2] - stops[1]) / constant(quality.STRONG_CAST), usual_tint / quality.STRONG_CAST
    return seen - clip(product(seen, constant(usual / (usual @ usual))), *quality.VIVIDNESS) * constant(usual)


def shadow_depth(planes: Array, subject: Array) -> Array:
    step = shadow.STEP
    inside = subject[step // 2 :: step, step // 2 :: step]
    stops = at(constant(shadow.LEVEL_STOPS), ndx.round(mean_pool(planes, step, step)))
    red, green = stops[0, ...], stops[1, ...]
    rows, shown = constant(np.arange(quality.TONGUE_PATCH // step)), greatest(inside.T) > 0
    front_starts = least(ndx.where(shown, rows, FAR)) + ndx.round(shadow.ROOT * (extent_where(rows, shown) + 1))
    front = inside * floats(rows >= front_starts)[:, None]
    reach = int(shadow.RIM)
    disc = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) < shadow.RIM
    rim = front * floats(convolve(1 - inside, disc) > 0.5)
    lit = quantile_within(red, inside, shadow.LIT)
    lit_redness = quantile_within(red - green, inside * floats(red >= lit), 0.5)
    rim_red = ndx.where(red - green > clip(shadow.KEPT_REDNESS * lit_redness, shadow.LEAST_REDNESS, FAR), red, lit)
    shaded = [quantile_within(rim_red, rim, shadow.SHADED), quantile_within(red, front, shadow.SHADED)]
    return ndx.where(ndx.sum(front) > 0, lit - greatest(ndx.stack(shaded)), 0.0)


def upright(points: Array, lean: Array) -> tuple[Array, Array]:
    """Each point's place across the tongue, and along it."""
    cos, sin = ndx.cos(lean), ndx.sin(lean)
    return points[:, 0] * cos + points[:, 1] * sin, points[:, 1] * cos - points[:, 0] * sin


def is_cut_off(outline: Array, lean: Array, bounds: Array) -> Array:
    points, size = outline - bounds[0, :], bounds[1, :] - bounds[0, :]
    reach = ndx.maximum(framing.AT_THE_EDGE * greatest(extent(points)), framing.AT_THE_PHOTOS_EDGE * greatest(size))
    across, along = upright(points, lean)
    front = (along > least(along) + framing.ROOT_SHARE * extent(along))[:, None]
    # A column for each edge: left, top, right and bottom.
    touching = ndx.concat([points < reach, points > size - 1 - reach], axis=1)
    sideways = ndx.concat([points[:, ::-1]] * 2, axis=1)
    front_contact, root_contact = (
        greatest(extent_where(sideways, touching & part) / (extent(sideways) + 1e-9)) for part in (front, ~front)
    )
    short = extent(along) < framing.SHORT * extent(across)
    return (front_contact > framing.LONGEST_CONTACT) | (short & (root_contact > framing.LONGEST_ROOT_CONTACT))


def tongue_problems(patch: Array, to_patch: Array, outline: Array, lean: Array, pose: Array, bounds: Array) -> Array:
    """`pose` has the probabilities that the tongue is not out and that it is raised."""
    planes = ndx.permute_dims(floats(patch), (2, 0, 1))
    red = planes[0, ...]
    # OpenCV also fills the pixels that the outline only touches.
    inside = floats(convolve(fill(transform(to_patch, outline), quality.TONGUE_PATCH), np.ones((1, 3))) > 0.5)
    inside = inside * floats(red > 0)
    subject = floats(separable(1 - inside, np.ones(quality.PATCH_EROSION)) < 0.5)
    surround = floats(red > DARKEST_SURROUND * mean_within(red, inside)) * (1 - inside)

    wrong_side = pose[1] > quality.SURELY_RAISED
    gray = colorfulness(planes, subject + surround) < quality.LEAST_COLORFULNESS
    tongue_cast, skin_cast = cast_of(planes, subject, USUAL_TONGUE_TINT), cast_of(planes, surround, USUAL_SKIN_TINT)
    tinted = (norm(skin_cast) > 1) & (product(tongue_cast, skin_cast) > quality.SHARED_CAST * norm(skin_cast))
    width, length = map(extent, upright(outline, lean))
    faults = rules.tongue_faults(
        shows_top=~wrong_side,
        cut_off=is_cut_off(outline, lean, bounds),
        not_out=pose[0],
        elongation=length / (width + 1e-9),
        span=greatest(extent(outline)),
        shrunk_by=1,
        photo_side=greatest(extent(bounds)),
        surround_share=ndx.sum(surround) / (ndx.sum(subject) + 1e-9),
        brightness=greatest(mean_within(planes, subject)),
        clipped_share=mean_within(floats(greatest(planes) > image.BRIGHTEST_UNCLIPPED), subject),
        white_share=mean_within(is_white(planes), subject),
        sharpness=sharpness(planes[1, ...], subject),
        shadow_depth=shadow_depth(planes, subject),
    )
    return flags(wrong_side=wrong_side, color_cast=tinted & ~gray, not_color=gray, **faults)


def empty_problems(frame: Array, shown: Array, face: Array) -> Array:
    """With no tongue. `shown` is 1 where the photo fills the frame, and `face` is the probability of a face."""
    step = FRAME_SIZE // quality.THUMBNAIL
    planes = ndx.permute_dims(floats(frame), (2, 0, 1))
    # Python's picture for this has the patch's size. Where the photo ends is no detail.
    green, within = (resized(plane, quality.TONGUE_PATCH) for plane in (planes[1, ...], shown))
    soft = sharpness(green, floats(separable(within, np.ones(11) / 11) > 0.999)) < quality.LEAST_FRAME_SHARPNESS
    planes = mean_pool(planes, step, step)
    shown = floats(mean_pool(shown[None, ...], step, step)[0, ...] > 0.999)
    # A box of five blurs about as much as Python's Gaussian.
    smooth = mean_pool(planes * shown, 5, 1, 2) / (mean_pool(shown[None, ...], 5, 1, 2) + 1e-9)
    level, detail = (ndx.mean(mean_within(values, shown)) for values in (planes, abs(planes - smooth)))
    someone = (face > quality.SOMEONE_ABOVE) & (detail / (level + image.STRUCTURE_FLOOR) > quality.LEAST_STRUCTURE)
    return flags(
        tongue_not_out=someone & ~soft,
        blurred=someone & soft,
        no_face=~someone,
        too_dark=greatest(ndx.reshape(planes, (-1,))) < rules.LEAST_BRIGHTNESS,
        too_bright=mean_within(is_white(planes), shown) > quality.BLANK_WHITE,
    )
