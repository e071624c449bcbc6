"""Training samples from a user's labelled photos."""

from dataclasses import dataclass

import numpy as np

from tonguescope.calibration.correction import choose_correction
from tonguescope.datasets.cases import Case
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import contours_of, corners_of, resizing, scale, shift, transform, turn, warp
from tonguescope.learning.augment import other_camera
from tonguescope.models.layout import CROP_STRIDE
from tonguescope.models.manifest import BOX_STRIDE, Manifest
from tonguescope.models.scene import locate
from tonguescope.models.sessions import Networks
from tonguescope.result import box_of
from tonguescope.segmentation.custom_view import custom_inputs, quarter_lean
from tonguescope.segmentation.tongue.crop import CROP_FILL, CROP_SIZE, crop_matrix

STORED_SIZE = 384  # pixels, at the crop's own scale, with a margin to move in
CELLS = CROP_SIZE // BOX_STRIDE
# A box's centre is a Gaussian with this share of its sides, as in TTFNet (Liu et al., 2020).
CENTRE_SPREAD = 0.09
LEAST_SPREAD = 0.55  # cells


@dataclass(frozen=True)
class Crop:
    case: Case
    jpeg: bytes  # thousands fit in memory this way
    tongue: Pixels | None  # packed bits
    boxes: dict[str, Floats]


def cut_out(case: Case, networks: Networks) -> Crop | None:
    """As `analyze` will cut it out. None if there is no tongue."""
    photo = read_photo(case.photo)
    scene, tongue = locate(networks, photo), case.tongue() if case.has_outline else None
    if scene.tongue:
        outline, lean = scene.tongue.outline, quarter_lean(scene.tongue.lean)
    elif tongue is not None:
        outline, lean = contours_of(tongue)[0], 0
    else:
        return None
    matrix, size = (
        crop_matrix(outline, lean, STORED_SIZE, CROP_FILL * CROP_SIZE / STORED_SIZE),
        (STORED_SIZE, STORED_SIZE),
    )
    pixels = choose_correction(photo, scene, case.profile).apply(photo.view(matrix, size))
    boxes = {
        kind: np.array([transform(matrix, corners_of(box)) for box in case.annotation.boxes(kind)])
        for kind in case.kinds
        if case.annotation
    }
    packed = None if tongue is None else np.packbits(warp(tongue.view(np.uint8) * 255, matrix, size) > 127, 1)
    return Crop(case, jpeg_of(pixels, 98), packed, boxes)


def box_targets(boxes: list[Floats]) -> tuple[Floats, Floats, Floats]:
    """For one kind, on the grid: how central each cell is, its box, and its weight in learning that box."""
    centres, weights = np.zeros((2, CELLS, CELLS), np.float32)
    targets = np.zeros((4, CELLS, CELLS), np.float32)
    cells = np.arange(CELLS)
    # Where boxes overlap, the smaller has the cells.
    for box in sorted(boxes, key=lambda box: -(box[2:] - box[:2]).prod()):
        middle, spread = (box[:2] + box[2:]) / 2, np.maximum(CENTRE_SPREAD * (box[2:] - box[:2]), LEAST_SPREAD)
        if (middle >= 0).all() and (middle <= CELLS - 1).all():
            across, down = np.exp(-0.5 * ((cells - middle[:, None]) / spread[:, None]) ** 2)
            bell = np.outer(down / down.max(), across / across.max())
            near = (bell > 0.1) & (bell >= centres)
            centres = np.maximum(centres, bell, dtype=np.float32)
            targets[:, near], weights[near] = box[:, None], bell[near] / bell[near].sum()
    return centres, targets, weights


class Samples:
    def __init__(self, crops: list[Crop], card: Manifest) -> None:
        self.crops, self.card = crops, card
        # Rare values are shown more often, half way to evenly.
        weights = np.ones(len(crops))
        for name in card.heads:
            grades = [crop.case.grade(name) for crop in crops]
            sizes = {value: grades.count(value) for value in set(grades) - {""}}
            weights = np.maximum(weights, [(max(sizes.values()) / sizes[g]) ** 0.5 if g else 1 for g in grades])
        self.chances = weights / weights.sum()

    def sample(self, rng: np.random.Generator) -> dict[str, Floats]:
        crop = self.crops[rng.choice(len(self.crops), p=self.chances)]
        zoom, stretch = np.exp(rng.normal(0, 0.05, 2))
        # Turning would loosen the boxes.
        lean = rng.normal(0, 0.09) * (not crop.boxes)
        matrix = shift(*rng.normal(0, 5, 2)) @ turn(lean) @ scale(rng.choice([-1, 1]) * zoom * stretch, zoom / stretch)
        return self.made(crop, matrix, rng)

    def made(self, crop: Crop, change: Floats, rng: np.random.Generator | None = None) -> dict[str, Floats]:
        """Without `rng`, in its own light."""
        matrix = shift(*[(CROP_SIZE - 1) / 2] * 2) @ change @ shift(*[(1 - STORED_SIZE) / 2] * 2)
        stored = read_photo(crop.jpeg).pixels()
        pixels = warp(stored, matrix, (CROP_SIZE, CROP_SIZE))
        sample = custom_inputs(pixels)
        if rng:
            # The colour is shaken only as one device's varies, since a user's question may turn on it.
            sample["image"] = custom_inputs(other_camera(pixels, rng, 0.45))["image"]
            sample["color"] = custom_inputs(relight(pixels, 2 ** (rng.normal(0, 0.2) + rng.normal(0, 0.03, 3))))[
                "color"
            ]
        side = CROP_SIZE // CROP_STRIDE
        tongue: Floats = np.full((side, side), -1, np.float32)
        if crop.tongue is not None and self.card.outline:
            tongue = warp(
                np.unpackbits(crop.tongue, 1) * 255, resizing(1 / CROP_STRIDE, 1 / CROP_STRIDE) @ matrix, (side, side)
            ) / np.float32(255)
        votes = [crop.case.tally(name, grade.values) for name, grade in self.card.heads.items()]
        sample |= {
            "tongue": tongue[None],
            "grades": np.concatenate([[], *(v / max(v.sum(), 1) for v in votes)], dtype=np.float32),
        }
        if self.card.detectors:
            to_cells = resizing(1 / BOX_STRIDE, 1 / BOX_STRIDE) @ matrix
            targets = [
                box_targets([np.array(box_of(transform(to_cells, corners))) for corners in crop.boxes.get(kind, ())])
                for kind in self.card.detectors
            ]
            sample |= dict(
                zip(("centres", "boxes", "box_weights"), map(np.stack, zip(*targets, strict=True)), strict=True)
            )
            sample["sought"] = np.array([kind in crop.boxes for kind in self.card.detectors], np.float32)
        return sample
