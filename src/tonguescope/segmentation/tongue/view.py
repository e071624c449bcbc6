"""The tongue at the working size, with what the crop network makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Mask, Pixels, Points
from tonguescope.imaging.geometry import (
    blur,
    contours_of,
    fill,
    inward_normals,
    resample,
    resizing,
    sigmoid,
    smooth_loop,
    transform,
)
from tonguescope.models.layout import CROP_MAPS, CROP_STRIDE, SCORES
from tonguescope.models.scene import Sighting
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.tongue.crop import CROP_FILL, CROP_SIZE, crop_matrix, neutralize, refine_lean

GRID = CROP_SIZE // CROP_STRIDE
CROP_TO_GRID = resizing(1 / CROP_STRIDE, 1 / CROP_STRIDE)
OUTLINE_POINTS = 200
# The network leaves a fine chequer on gentle slopes, which would fray these areas' edges.
BROAD_MAPS = ("coating", "thick_coating", "yellow_coating", "peeled")
# The network is trained on crops that are off by less than this share of their side.
MOST_MISFIT = 0.05


@dataclass(frozen=True)
class TongueView:
    """Maps and masks are on the grid, which is half the crop's size."""

    crop: Pixels  # colour-corrected
    neutral: Pixels  # the crop with the light taken out
    to_photo: Affine  # from the grid
    lean: float
    outline: Points
    logits: dict[str, Floats]
    score_maps: dict[str, Floats]
    embedding: Floats

    @cached_property
    def mask(self) -> Mask:
        return fill(self.outline, (GRID, GRID))

    @cached_property
    def width(self) -> float:
        return max(float(np.ptp(self.outline[:, 0])), 1)

    @cached_property
    def length(self) -> float:
        return max(float(np.ptp(self.outline[:, 1])), 1)

    def probability(self, area: str) -> Floats:
        """The probability of one of CROP_MAPS at each cell; 0 outside the tongue."""
        return np.asarray(sigmoid(self.logits[area]) * self.mask)


def view_tongue(
    networks: Networks, photo: Photo, sighting: Sighting, correct: Callable[[Pixels], Pixels]
) -> TongueView:
    lean = refine_lean(sighting.outline, sighting.lean)
    view = view_at(networks, photo, sighting.outline, lean, correct)
    if sighting.exact:
        return replace(view, outline=transform(np.linalg.inv(view.to_photo), sighting.outline))
    centre = (view.outline.min(0) + view.outline.max(0)) / 2 / GRID
    if max(abs(max(view.width, view.length) / GRID - CROP_FILL) / 1.5, *abs(centre - 0.5)) > MOST_MISFIT:
        return view_at(networks, photo, transform(view.to_photo, view.outline), lean, correct)
    return view


def trace_edge(logits: Floats) -> Points | None:
    """The tongue's outline in the crop's pixels, from its map. None if the map shows no tongue."""
    found = contours_of(cv2.resize(logits, (CROP_SIZE, CROP_SIZE)) > 0)
    if not found or len(found[0]) <= CROP_SIZE / 2:
        return None
    edge = smooth_loop(resample(found[0], OUTLINE_POINTS), 0.5)
    # A contour runs through the centres of the outermost pixels, half a pixel inside the true edge.
    return np.asarray(edge - 0.4 * inward_normals(edge))


def view_at(
    networks: Networks, photo: Photo, rough: Points, lean: float, correct: Callable[[Pixels], Pixels]
) -> TongueView:
    matrix = crop_matrix(rough, lean)
    crop = correct(photo.view(matrix, (CROP_SIZE, CROP_SIZE)))
    neutral = neutralize(crop)
    maps, score_maps, embedding = (output[0] for output in networks.run("crop", image=neutral[None]))
    logits = {
        name: blur(plane, 1.6) if name in BROAD_MAPS else plane for name, plane in zip(CROP_MAPS, maps, strict=True)
    }
    edge = trace_edge(logits["tongue"])
    if edge is None:
        edge = smooth_loop(resample(transform(matrix, rough), OUTLINE_POINTS), 0.5)
    to_photo = np.linalg.inv(CROP_TO_GRID @ matrix)
    outline = transform(CROP_TO_GRID, edge)
    return TongueView(
        crop, neutral, to_photo, lean, outline, logits, dict(zip(SCORES, score_maps, strict=True)), embedding
    )
