"""The tongue at the working size, with what the crop network makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Affine, Floats, Mask, Pixels, Points
from tonguescope.imaging.geometry import blur, fill, resample, resizing, sigmoid, transform
from tonguescope.models.layout import CROP_MAPS, CROP_STRIDE, SCORES
from tonguescope.models.scene import Sighting
from tonguescope.models.sessions import Networks
from tonguescope.models.steps import run_step
from tonguescope.segmentation.tongue.crop import CROP_SIZE, crop_matrix, neutralize, refine_lean

GRID = CROP_SIZE // CROP_STRIDE
CROP_TO_GRID = resizing(1 / CROP_STRIDE, 1 / CROP_STRIDE)
OUTLINE_POINTS = 200
# The network leaves a fine chequer on gentle slopes, which would fray these areas' edges.
BROAD_MAPS = ("coating", "thick_coating", "yellow_coating", "peeled")


@dataclass(frozen=True)
class TongueView:
    """Maps and masks are on the grid, which is half the crop's size."""

    crop: Pixels  # colour-corrected
    neutral: Pixels  # the crop with the light taken out
    to_photo: Affine  # from the grid
    lean: float
    outline: Points
    mask: Mask
    logits: dict[str, Floats]
    score_maps: dict[str, Floats]
    embedding: Floats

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
    """Cut the tongue out and outline it; once more, if that outline sits badly in the crop."""
    view, misfit = view_at(networks, photo, sighting, refine_lean(sighting.outline, sighting.lean), correct)
    if misfit:
        better = replace(sighting, outline=transform(view.to_photo, view.outline))
        view, _ = view_at(networks, photo, better, view.lean, correct)
    return view


def trace_edge(logits: Floats) -> Points | None:
    """The tongue's outline in the crop's pixels, from its map. None if the map shows no tongue."""
    found, outline, _, _ = run_step("trace", logits=cv2.resize(logits, (GRID, GRID)))
    return transform(np.linalg.inv(CROP_TO_GRID), outline) if found else None


def view_at(
    networks: Networks, photo: Photo, sighting: Sighting, lean: float, correct: Callable[[Pixels], Pixels]
) -> tuple[TongueView, bool]:
    """The view that a sighting places, and whether the tongue sits badly in it."""
    matrix = crop_matrix(sighting.outline, lean)
    crop = correct(photo.view(matrix, (CROP_SIZE, CROP_SIZE)))
    neutral = neutralize(crop)
    maps, score_maps, embedding = (output[0] for output in networks.run("crop", image=neutral[None]))
    logits = {
        name: blur(plane, 1.6) if name in BROAD_MAPS else plane for name, plane in zip(CROP_MAPS, maps, strict=True)
    }
    found, outline, mask, misfit = run_step("trace", logits=logits["tongue"])
    traced = bool(found) and not sighting.exact
    if not traced:
        outline = transform(CROP_TO_GRID @ matrix, sighting.outline)
        outline = outline if sighting.exact else resample(outline, OUTLINE_POINTS)
        mask = fill(outline, (GRID, GRID))
    to_photo, scores = np.linalg.inv(CROP_TO_GRID @ matrix), dict(zip(SCORES, score_maps, strict=True))
    view = TongueView(crop, neutral, to_photo, lean, outline.astype(float), mask, logits, scores, embedding)
    return view, traced and bool(misfit)
