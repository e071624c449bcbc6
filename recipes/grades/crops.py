"""Crops of every graded tongue, and the training samples made from them."""

import cv2
import numpy as np

from recipes.data import Example
from recipes.grades.labels import RATED_SET, example_targets, look_targets, panel_looks
from recipes.grades.lighting import reshoot
from recipes.grades.phantoms import graded_phantom
from tonguescope import Analyzer
from tonguescope.imaging.arrays import Affine, Floats, Pixels, Points
from tonguescope.imaging.color_spaces import relight, to_linear
from tonguescope.imaging.geometry import (
    blur,
    contours_of,
    ellipse,
    fill,
    mean_within,
    scale,
    shift,
    transform,
    turn,
    warp,
)
from tonguescope.segmentation.tongue.crop import CROP_FILL, crop_matrix, refine_lean

STORED_SIZE, STORED_FILL = 320, 0.72
STORED = STORED_SIZE, STORED_SIZE
CUTOUT_SET, PHANTOMS = "cutouts", "phantoms"
# Other tongues are pasted too, so that the seam is no sign of black coating.
PASTED_SHARE = 0.05
CUT_OUT_SHARE = 0.12  # shown on black, as a cut-out on white or on transparency reaches the network
MASK_STRIDE = 2


def shows_tongue(example: Example) -> bool:
    return bool(example["mask"] or panel_looks(example))


def outline_of(example: Example, analyzer: Analyzer) -> Points:
    """The data's outline; else ours; else the whole photo, which is cropped to the tongue."""
    if example["mask"]:
        return contours_of(example.mask())[0]
    result = analyzer.analyze(example.path)
    x, y = np.divide(result.size, 2)
    return np.array(result.tongue.outline) if result.tongue else ellipse(x, y, 0.96 * x, 0.96 * y, 64)


def cut_out(pixels: Pixels, outline: Points) -> Pixels:
    """The upright crop, with the tongue's mask as a fourth channel."""
    matrix = crop_matrix(outline, refine_lean(outline, 0), STORED_SIZE, STORED_FILL)
    return np.dstack([warp(pixels, matrix, STORED), fill(transform(matrix, outline), STORED) * np.uint8(255)])


def pasted(crop: Pixels, mouth: Pixels) -> Pixels:
    """The crop's tongue in place of another's, with that mouth brought to the same light."""
    (left, top, width, length), (x, y, across, down) = (cv2.boundingRect(c[..., 3].copy()) for c in (crop, mouth))
    onto = shift(left, top) @ scale(width / across, length / down) @ shift(-x, -y)
    reds = [to_linear(mean_within(c[..., :3].copy(), c[..., 3] > 0)[0]) + 0.02 for c in (crop, mouth)]
    surround = relight(warp(mouth[..., :3].copy(), onto, STORED), (reds[0] / reds[1]) ** 0.6)
    opacity = blur(cv2.erode(crop[..., 3], np.ones((5, 5), np.uint8)) / np.float32(255), 1.3)
    return np.dstack([cv2.blendLinear(crop[..., :3].copy(), surround, opacity, 1 - opacity), crop[..., 3]])


def cropped_close(crop: Pixels, rng: np.random.Generator) -> Pixels:
    """As a photo that ends just outside the tongue."""
    left, top, width, length = cv2.boundingRect(crop[..., 3].copy())
    box = (left, top, left + width, top + length) + rng.uniform(-0.015, 0.06, 4) * width * (-1, -1, 1, 1)
    x0, y0, x1, y1 = box.clip(0).astype(int)
    kept = np.zeros_like(crop)
    kept[y0:y1, x0:x1] = crop[y0:y1, x0:x1]
    return kept


def to_input(size: int, jitter: Affine) -> Affine:
    zoom = size * CROP_FILL / (STORED_SIZE * STORED_FILL)
    return np.asarray(shift(*[(size - 1) / 2] * 2) @ jitter @ scale(zoom, zoom) @ shift(*[(1 - STORED_SIZE) / 2] * 2))


def network_inputs(pixels: Pixels, tongue: Floats) -> dict[str, Floats]:
    return {"image": pixels, "mask": cv2.resize(tongue, None, fx=1 / MASK_STRIDE, fy=1 / MASK_STRIDE)[None]}


class GradedCrops:
    """Crops, each with its source and its targets. They are kept in memory, at 0.4 MB each."""

    def __init__(self) -> None:
        self.crops: list[Pixels] = []
        self.labels: list[dict[str, Floats]] = []
        self.sources: list[str] = []
        self.on_panel: list[bool] = []
        self.mouths: list[Pixels] = []  # for cut-outs to be pasted into

    def add(self, crop: Pixels, labels: dict[str, Floats], source: str, on_panel: bool = False) -> None:
        self.crops.append(crop)
        self.labels.append(labels)
        self.sources.append(source)
        self.on_panel.append(on_panel)

    def add_examples(self, examples: list[Example], analyzer: Analyzer) -> None:
        for example in filter(shows_tongue, examples):
            crop = cut_out(example.pixels(), outline_of(example, analyzer))
            self.add(crop, example_targets(example), example.source, bool(panel_looks(example)))
            if example["mask"] and example.source not in (RATED_SET, CUTOUT_SET):
                self.mouths.append(crop)

    def add_phantoms(self, count: int) -> None:
        for pixels, tongue, grades, amounts in map(graded_phantom, range(count)):
            self.add(cut_out(pixels, contours_of(tongue)[0]), look_targets(grades, amounts), PHANTOMS)

    @property
    def prevalence(self) -> Floats:
        """The share of the grades above each cut-off."""
        targets, known = (np.array([labels[part] for labels in self.labels]) for part in ("targets", "known"))
        return np.asarray((targets * known).sum(0) / (known.sum(0) + 1e-6))

    def shares(self, rated: float, phantoms: float = 0, ungraded: float = 0) -> Floats:
        """How often to draw each crop, for these shares of each kind. The panel's other photos take the rest."""
        on_panel, on_rated, drawn = np.array(self.on_panel), *(np.equal(self.sources, s) for s in (RATED_SET, PHANTOMS))
        kinds = on_panel & ~on_rated, on_rated * (1 + 2 * on_panel), drawn, ~(on_panel | on_rated | drawn)
        shares = 1 - rated - phantoms - ungraded, rated, phantoms, ungraded
        weights = np.sum([kind * share / max(kind.sum(), 1) for kind, share in zip(kinds, shares, strict=True)], 0)
        return np.asarray(weights / weights.sum())

    def sample(self, shares: Floats, size: int, rng: np.random.Generator) -> dict[str, Floats]:
        return self.augmented(rng.choice(len(shares), p=shares), size, rng)[0]

    def plain(self, index: int, size: int) -> dict[str, Floats]:
        crop = self.crops[index]
        if self.sources[index] == CUTOUT_SET:
            crop = pasted(crop, self.mouths[index % len(self.mouths)])
        crop = warp(crop, to_input(size, np.eye(3)), (size, size))
        return network_inputs(crop[..., :3].copy(), crop[..., 3] / np.float32(255)) | self.labels[index]

    def augmented(
        self, index: int, size: int, rng: np.random.Generator, reshot: float = 1
    ) -> tuple[dict[str, Floats], Affine]:
        """A crop as another camera might have taken it, and the map to it from the stored crop.

        All but a share `reshot` keep their own light.
        """
        crop = self.crops[index]
        if self.sources[index] == CUTOUT_SET or rng.random() < PASTED_SHARE:
            crop = pasted(crop, self.mouths[rng.integers(len(self.mouths))])
        if rng.random() < 0.2:
            crop = cropped_close(crop, rng)
        elif rng.random() < CUT_OUT_SHARE:
            crop = crop * (cv2.dilate(crop[..., 3], np.ones((rng.integers(1, 8),) * 2, np.uint8)) > 0)[..., None]
        zoom, stretch = np.exp(rng.normal(0, (0.05, 0.012)))
        sized = scale(rng.choice([-1, 1]) * zoom * stretch, zoom / stretch)
        jitter = shift(*rng.normal(0, 0.018 * size, 2)) @ turn(rng.normal(0, 0.09)) @ sized
        matrix = to_input(size, jitter)
        crop = warp(crop, matrix, (size, size))
        tongue = crop[..., 3] / np.float32(255)
        pixels = crop[..., :3].copy()
        if rng.random() < reshot:
            # The rated device is the brightest, so it has the furthest to fall.
            pixels = reshoot(pixels, tongue, rng, -1.7 if self.sources[index] == RATED_SET else -0.9)
        return network_inputs(pixels, tongue) | self.labels[index], matrix
