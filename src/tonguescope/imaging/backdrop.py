"""Setting aside what surrounds a photo: the bars and page of a screenshot, or the white around a cut-out."""

import math
from dataclasses import replace

import cv2
import numpy as np

from tonguescope.imaging.arrays import Mask, Pixels
from tonguescope.imaging.geometry import corners, shift, transform
from tonguescope.imaging.photo import Decoding, Photo

Color = tuple[int, ...]

SKETCH_SIDE = 128  # pixels; the backdrop is found on a sketch, and its edge in the photo itself
# No camera gives one exact colour along this much of an edge, unless it is burnt out or black.
FLAT_SHARE = 0.5
TOLERANCE = 6  # sRGB levels, for JPEG's ringing
LETTERING = np.ones((5, 5), np.uint8)  # in the sketch; anything thinner is a caption or an icon
SMALLEST_PART = 0.05  # of the largest, by area
STRAIGHT = 0.5  # a side is the photo's own edge if the picture runs along this much of it
WHITE = 245


def without_backdrop(photo: Photo) -> Photo:
    """The photo with its backdrop black, as everything outside a photo is, and with `content` set."""
    pixels = photo.decoding.pixels
    colors = edge_colors(pixels)
    if not colors or photo.content is not None:
        return photo
    step = math.ceil(max(pixels.shape[:2]) / SKETCH_SIDE)
    box = rough_box(~is_backdrop(pixels[::step, ::step], colors))
    if box is None:
        return photo
    left, top, right, bottom = (edge * step for edge in box)
    rows, columns = pixels[:, left:right:step], pixels[top:bottom:step].swapaxes(0, 1)
    top, bottom = straight_edges(rows, top, bottom, step, colors)
    left, right = straight_edges(columns, left, right, step, colors)
    inner = whiteless(pixels[top:bottom, left:right])
    decoding = Decoding(inner, photo.decoding.to_upright @ shift(left, top))
    reach = transform(decoding.to_upright, corners((right - left, bottom - top))) + 0.5
    return replace(photo, decoding=decoding, content=np.array([reach.min(0), reach.max(0)]).clip(0, photo.size))


def edge_colors(pixels: Pixels) -> set[Color]:
    """The colour of each edge that is mostly of one exact colour."""
    rows, columns = (np.arange(32) * (side - 1) // 31 for side in pixels.shape[:2])
    edges = np.stack([pixels[0, columns], pixels[-1, columns], pixels[rows, 0], pixels[rows, -1]])
    medians = np.sort(edges, 1)[:, 16]
    flat = (edges == medians[:, None]).all(2).sum(1) > 32 * FLAT_SHARE
    return {tuple(color) for color in medians[flat].tolist()}


def is_backdrop(pixels: Pixels, colors: set[Color]) -> Mask:
    pixels = np.ascontiguousarray(pixels)
    near = [cv2.inRange(pixels, np.subtract(color, TOLERANCE), np.add(color, TOLERANCE)) for color in colors]
    return np.asarray(np.any(near, 0))


def rough_box(picture: Mask) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of every large part. Two photos side by side are both kept."""
    solid = cv2.morphologyEx(picture.view(np.uint8), cv2.MORPH_OPEN, LETTERING)
    parts = np.asarray(cv2.connectedComponentsWithStats(solid)[2])[1:]
    if not len(parts):
        return None
    parts = parts[parts[:, cv2.CC_STAT_AREA] >= SMALLEST_PART * parts[:, cv2.CC_STAT_AREA].max()]
    (left, top), (right, bottom) = parts[:, :2].min(0).tolist(), (parts[:, :2] + parts[:, 2:4]).max(0).tolist()
    return left, top, right, bottom


def straight_edges(lines: Pixels, start: int, end: int, step: int, colors: set[Color]) -> tuple[int, int]:
    """Where the picture starts and ends among the lines. A side that is not straight keeps its margin."""

    def margin(inward: Pixels, rough: int) -> int:
        first = max(rough - step - 1, 0)
        filled = 1 - is_backdrop(inward[first : rough + step + 1], colors).mean(1)
        # A rounded shape or a darkening background fills the lines by degrees, and an edge at once.
        jumps = np.flatnonzero(filled - np.concatenate([[0, 0], filled])[:-2] > STRAIGHT)
        return first + int(jumps[0]) if len(jumps) and (jumps[0] or not first) else 0

    return margin(lines, start), len(lines) - margin(lines[::-1], max(len(lines) - end, 0))


def whiteless(pixels: Pixels) -> Pixels:
    """A cut-out on white, on black instead. Any other picture is left as it is."""
    white_corners = [(x, y) for x in (0, -1) for y in (0, -1) if pixels[y, x].min() >= WHITE]
    if len(white_corners) < 2:
        return pixels
    white = cv2.inRange(pixels, (WHITE - TOLERANCE,) * 3, (255, 255, 255))
    white = cv2.copyMakeBorder(white, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=255)
    cv2.floodFill(white, None, (0, 0), 1)
    # Its outermost pixels are mixed with the white.
    outside = cv2.dilate((white[1:-1, 1:-1] == 1).view(np.uint8), np.ones((3, 3), np.uint8))
    return cv2.bitwise_and(pixels, pixels, mask=1 - outside)
