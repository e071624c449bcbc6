"""The custom network's inputs and targets, from labelled photos."""

import numpy as np

from tonguescope.calibration.correction import choose_correction
from tonguescope.datasets.samples import Sample
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import relight
from tonguescope.imaging.geometry import contours_of, corners_of, resizing, scale, shift, transform, turn, warp
from tonguescope.learning.augment import other_camera
from tonguescope.learning.crops import Crop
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


def cut_out(sample: Sample, manifest: Manifest, networks: Networks) -> Crop | None:
    """Cut the tongue out as `analyze` will, and compress it. None if there is no tongue."""
    photo = read_photo(sample.path)
    scene, tongue = locate(networks, photo), sample.mask() if sample.has_outline else None
    if scene.tongue:
        outline, lean = scene.tongue.outline, quarter_lean(scene.tongue.lean)
    elif tongue is not None:
        outline, lean = contours_of(tongue)[0], 0
    else:
        return None
    size = STORED_SIZE, STORED_SIZE
    matrix = crop_matrix(outline, lean, STORED_SIZE, CROP_FILL * CROP_SIZE / STORED_SIZE)
    pixels = choose_correction(photo, scene, sample.profile).apply(photo.view(matrix, size))
    inside = np.zeros(size, bool) if tongue is None else warp(tongue.view(np.uint8) * 255, matrix, size) > 127
    shares = [sample.shares(name).get(value, 0) for name, head in manifest.heads.items() for value in head.values]
    targets = {"grades": np.array(shares, np.float32)}
    boxes = {k: np.array([transform(matrix, corners_of(box)) for box in sample.boxes(k)]) for k in sample.kinds}
    return Crop(pixels, inside.view(np.uint8), targets, boxes).compressed()


def box_targets(boxes: list[Floats]) -> tuple[Floats, Floats, Floats]:
    """Make one kind's targets on the grid: how central each cell is, its box, and its weight in learning that box."""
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


class CropSampler:
    """Draws augmented crops. Rare values are drawn more often, half way to evenly."""

    def __init__(self, crops: dict[Sample, Crop], manifest: Manifest) -> None:
        self.crops, self.manifest = list(crops.values()), manifest
        weights = np.ones(len(crops))
        for name in manifest.heads:
            grades = [sample.grade(name) for sample in crops]
            sizes = {value: grades.count(value) for value in set(grades) - {""}}
            weights = np.maximum(weights, [(max(sizes.values()) / sizes[g]) ** 0.5 if g else 1 for g in grades])
        self.probabilities = weights / weights.sum()

    def __call__(self, rng: np.random.Generator) -> dict[str, Floats]:
        crop = self.crops[rng.choice(len(self.crops), p=self.probabilities)]
        zoom, stretch = np.exp(rng.normal(0, 0.05, 2))
        # Turning would loosen the boxes.
        lean = rng.normal(0, 0.09) * (not crop.boxes)
        matrix = shift(*rng.normal(0, 5, 2)) @ turn(lean) @ scale(rng.choice([-1, 1]) * zoom * stretch, zoom / stretch)
        return tensors_of(crop, self.manifest, matrix, rng)


def tensors_of(
    crop: Crop, manifest: Manifest, change: Floats, rng: np.random.Generator | None = None
) -> dict[str, Floats]:
    """Make the inputs and targets of a compressed crop, moved by `change` and, with `rng`, relit."""
    crop, matrix = crop.decompressed(), shift(*[(CROP_SIZE - 1) / 2] * 2) @ change @ shift(*[(1 - STORED_SIZE) / 2] * 2)
    pixels = warp(crop.pixels, matrix, (CROP_SIZE, CROP_SIZE))
    tensors = custom_inputs(pixels) | crop.targets
    if rng:
        tensors["image"] = custom_inputs(other_camera(pixels, rng, 0.45))["image"]
        # The colour is shaken only as one device's varies, since a user's question may turn on it.
        gains = 2 ** (rng.normal(0, 0.2) + rng.normal(0, 0.03, 3))
        tensors["color"] = custom_inputs(relight(pixels, gains))["color"]
    size = (CROP_SIZE // CROP_STRIDE,) * 2
    tensors["tongue"] = np.full((1, *size), -1, np.float32)  # unknown
    if manifest.outline and crop.layers.any():
        to_map = resizing(1 / CROP_STRIDE, 1 / CROP_STRIDE) @ matrix
        tensors["tongue"] = warp(crop.layers * 255, to_map, size)[None] / np.float32(255)
    if manifest.detectors:
        to_cells = resizing(1 / BOX_STRIDE, 1 / BOX_STRIDE) @ matrix
        by_kind = [
            box_targets([np.array(box_of(transform(to_cells, corners))) for corners in crop.boxes.get(kind, ())])
            for kind in manifest.detectors
        ]
        tensors["centres"], tensors["boxes"], tensors["box_weights"] = map(np.stack, zip(*by_kind, strict=True))
        tensors["sought"] = np.array([kind in crop.boxes for kind in manifest.detectors], np.float32)
    return tensors
