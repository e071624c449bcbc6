"""Cached, labelled tongue crops, and the training samples made from them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from recipes.data import Example
from recipes.labels import grade_of, rated_grade
from recipes.subjects import shrink
from recipes.weak_labels import coating_maps, fissure_map, tooth_mark_map
from tonguescope.imaging.arrays import Affine, Floats, Mask, Pixels
from tonguescope.imaging.color_spaces import relight, tint
from tonguescope.imaging.geometry import blur, contours_of, fill, scale, shift, transform, turn, warp
from tonguescope.learning.augment import harsh_print, other_camera
from tonguescope.learning.crops import Crop
from tonguescope.models.layout import (
    AMOUNTS,
    CROP_MAPS,
    CROP_STRIDE,
    GRADES,
    TINT_SCALE,
    TINTS,
    USUAL_TINTS,
)
from tonguescope.phantom import Phantom
from tonguescope.phantom.canvas import Canvas
from tonguescope.phantom.signs import draw_fissure, draw_peeled, draw_tooth_marks
from tonguescope.segmentation.tongue.crop import CROP_FILL, CROP_SIZE, crop_matrix, neutralize

STORED_SIZE, STORED_FILL = 448, 0.72
PHANTOM_COUNT = 900
UNKNOWN = -1
TARGETS = ("trust", "grades", "amounts", "tints")
# How often each kind of crop is shown.
SHARES = {
    "tonguexpert": 0.58,
    "closeup": 0.07,
    "biohit": 0.04,
    "lowerface": 0.04,
    "wild": 0.11,
    "drawn_in": 0.07,
    "phantom": 0.09,
}
OTHER_SHARE = 0.05
WeightedCrop = tuple[str, float, Crop]  # with its kind, and its weight within that kind


def make_crop(
    kind: str,
    pixels: Pixels,
    layers: dict[str, Mask],
    grades: dict[str, str],
    amounts: dict[str, float],
    trust: float = 1,
    weight: float = 1,
) -> WeightedCrop:
    """Pack a crop. Its layers are CROP_MAPS, then "inside the photo"; a map's trust is 0 where it is unknown."""
    planes = [layers.get(name, np.zeros(pixels.shape[:2], bool)) for name in CROP_MAPS] + [pixels.any(2)]
    targets = {
        "trust": np.array([(name in layers) * (1 if name == "tongue" else trust) for name in CROP_MAPS], np.float32),
        "grades": np.array([GRADES[name].index(grades[name]) if grades.get(name) else UNKNOWN for name in GRADES]),
        "amounts": np.array([amounts[name] ** 0.5 if name in amounts else UNKNOWN for name in AMOUNTS], np.float32),
        "tints": true_tints(pixels, layers) if kind == "tonguexpert" else np.full(len(TINTS), np.nan, np.float32),
    }
    return kind, weight, Crop(pixels, np.packbits(np.stack(planes, 2), 2, bitorder="little")[..., 0], targets)


def true_tints(pixels: Pixels, layers: dict[str, Mask]) -> Floats:
    """Measure the body's and the coating's tints, which teach colour constancy sooner than three classes do."""
    parts = layers["tongue"] & ~layers["coating"], layers["coating"]
    return np.asarray(TINT_SCALE * (np.concatenate([tint(pixels, part) for part in parts]) - USUAL_TINTS), np.float32)


def cut_out(pixels: Pixels, tongue: Mask, rng: np.random.Generator) -> Canvas:
    matrix = crop_matrix(contours_of(tongue)[0], 0, STORED_SIZE, STORED_FILL)
    size = STORED_SIZE, STORED_SIZE
    inside = warp(tongue.view(np.uint8) * 255, matrix, size) > 127
    return Canvas(warp(pixels, matrix, size).astype(np.float32), fill(contours_of(inside)[0], size), rng)


def drawn_labels(canvas: Canvas) -> tuple[dict[str, str], dict[str, float]]:
    """Grades by the cut-offs that best part `mild` from `severe` in TonguExpert's counts and heights."""
    lengths = [sign.length / canvas.width for sign in canvas.signs if sign.kind == "fissure"]
    teeth = sum(sign.kind == "tooth_mark" for sign in canvas.signs)
    grades = {
        "fissures": "none" if not lengths else "severe" if sum(lengths) > 0.55 else "mild",
        "tooth_marks": "none" if not teeth else "severe" if teeth > 4 else "mild",
    }
    return grades, {"fissure_count": len(lengths), "tooth_mark_count": teeth}


def real_crops(example: Example, rng: np.random.Generator) -> Iterator[WeightedCrop]:
    """The photo's own crop, and sometimes a second with signs drawn into it."""
    canvas = cut_out(example.pixels(), example.mask(), rng)
    layers = {"tongue": canvas.tongue}
    amounts: dict[str, float] = {}
    grades = {name: grade_of(example, name) for name in GRADES}
    counted = bool(example["model_coating_share"])
    if example.source != "wild":
        layers["peeled"] = np.zeros_like(canvas.tongue)  # rare enough in the clinic sets to be taken as absent
    if counted:
        amounts = {name: float(example[f"model_{name}"] or 0) for name in AMOUNTS}
        layers["fissure"] = fissure_map(canvas, int(amounts["fissure_count"]), amounts["fissure_max_height"])
        layers["tooth_mark"] = tooth_mark_map(canvas, int(amounts["tooth_mark_count"]))
        layers |= coating_maps(
            canvas,
            float(example["model_coating_share"]),
            grades["greasy"] == "greasy_thick",
            grades["coating_color"],
        )
    rare = "severe" in grades.values() or grades["coating_color"] == "yellow"
    weight = 1 + 0.7 * any(rated_grade(example, name) for name in GRADES) + 0.3 * rare
    yield make_crop(example.source, canvas.pixels, layers, grades, amounts, 0.6, weight)

    if counted and grades["fissures"] == grades["tooth_marks"] == "none":
        draw_tooth_marks(canvas, int(rng.integers(1, 9)) * (rng.random() < 0.6))
        for _ in range(int(rng.integers(1, 6)) * (rng.random() < 0.5)):
            draw_fissure(canvas, rng.uniform(0.08, 0.4))
        grades, amounts = drawn_labels(canvas)
        known = ["fissure", "tooth_mark", "peeled"]
    elif rng.random() < (0.06 if counted else 0.35) and not example["model_peeled"]:
        grades, amounts, known = {}, {}, ["peeled"]
    else:
        return
    for _ in range(int(rng.integers(1, 4)) * (len(known) == 1 or rng.random() < 0.15)):
        draw_peeled(canvas, rng.uniform(0.05, 0.2))
    layers = {name: canvas.layers()[name] for name in known} | {"tongue": canvas.tongue}
    yield make_crop("drawn_in", canvas.pixels, layers, grades, amounts)


def phantom_crop(seed: int) -> WeightedCrop:
    phantom = Phantom.random(seed)
    # Drawn near the stored size, which is much quicker.
    canvas = replace(phantom, width=round(330 / max(phantom.length, 1)), frame=1.45 * max(phantom.length, 1)).draw()
    matrix = crop_matrix(canvas.outline, 0, STORED_SIZE, STORED_FILL)
    size = STORED_SIZE, STORED_SIZE
    drawn = canvas.layers()
    drawn["tongue"] = canvas.tongue
    layers = {name: warp(drawn[name].view(np.uint8) * 255, matrix, size) > 127 for name in CROP_MAPS}
    grades, amounts = drawn_labels(canvas)
    grades["coating_color"] = "yellow" if phantom.yellow_coating else "white"
    grades["greasy"] = "greasy_thick" if phantom.thick_coating else "greasy" if phantom.coating else "non_greasy"
    grades["body_color"] = "pale" if phantom.body[1] < 24 else "light_red" if phantom.body[1] < 34 else "dark"
    return make_crop("phantom", warp(canvas.pixels, matrix, size), layers, grades, amounts)


class Crops:
    """Samples crops from memory-mapped arrays in `cache`, which is filled first if it is not there."""

    def __init__(self, examples: list[Example], cache: Path, phantoms: int = PHANTOM_COUNT) -> None:
        if not cache.exists():
            crops = [
                crop
                for index, example in enumerate(examples)
                if example["mask"]
                for crop in real_crops(example, np.random.default_rng(index))
            ]
            crops += [phantom_crop(seed) for seed in range(phantoms)]
            unfinished = cache.with_suffix(".part")
            unfinished.mkdir(exist_ok=True)
            rows = [
                {"kind": kind, "weight": weight, "pixels": crop.pixels, "layers": crop.layers, **crop.targets}
                for kind, weight, crop in crops
            ]
            for name in rows[0]:
                np.save(unfinished / name, np.array([row[name] for row in rows]))
            unfinished.replace(cache)
        self.columns = {file.stem: np.load(file, mmap_mode="r") for file in cache.glob("*.npy")}
        kinds, probabilities = self.columns["kind"], np.array(self.columns["weight"], float)
        for kind in np.unique(kinds):
            probabilities[kinds == kind] *= SHARES.get(kind, OTHER_SHARE) / probabilities[kinds == kind].sum()
        self.probabilities = probabilities / probabilities.sum()

    def sample(self, rng: np.random.Generator) -> dict[str, Floats]:
        return self.sample_of(rng.choice(len(self.probabilities), p=self.probabilities), rng)[0]

    def sample_of(self, index: int, rng: np.random.Generator) -> tuple[dict[str, Floats], Affine]:
        """Augment one crop. Also give the map from the stored crop to the sample."""
        row = {name: np.array(column[index]) for name, column in self.columns.items()}
        crop, kind = Crop(row["pixels"], row["layers"], {name: row[name] for name in TARGETS}), row["kind"]
        zoom = CROP_SIZE * CROP_FILL / (STORED_SIZE * STORED_FILL) * np.exp(rng.normal(0, 0.045))
        stretch = np.exp(rng.normal(0, 0.05))
        matrix = (
            shift(*(CROP_SIZE / 2 + rng.normal(0, 5, 2)))
            @ turn(rng.normal(0, 0.09))
            @ scale(rng.choice([-1, 1]) * zoom * stretch, zoom / stretch)
            @ shift(-STORED_SIZE / 2, -STORED_SIZE / 2)
        )
        size = CROP_SIZE, CROP_SIZE
        bits: Pixels = cv2.warpAffine(crop.layers, matrix[:2], size, flags=cv2.INTER_NEAREST)
        if rng.random() < 0.25:
            bits *= tight_frame(crop.layers & 1, matrix, rng)
        pixels = warp(crop.pixels, matrix, size)
        maps = np.stack(
            [
                cv2.resize(((bits >> bit) & 1) * np.uint8(255), None, fx=1 / CROP_STRIDE, fy=1 / CROP_STRIDE)
                for bit in range(len(CROP_MAPS))
            ]
        ) / np.float32(255)
        if rng.random() < 0.8:
            pixels = other_skin(pixels, maps[0], rng)
        pixels = other_camera(pixels, rng, 0.55 if kind == "tonguexpert" else 0.8)
        if kind != "tonguexpert" and rng.random() < 0.1:
            pixels = harsh_print(pixels, rng)
        if rng.random() < 0.15:
            pixels = cv2.resize(shrink(pixels, int(rng.integers(150, 260))), size)
        pixels = cv2.bitwise_and(pixels, pixels, mask=bits >> len(CROP_MAPS))
        return {"image": neutralize(pixels), "maps": maps, **crop.targets}, matrix


def tight_frame(tongue: Mask, matrix: Floats, rng: np.random.Generator) -> Mask:
    """Mask a sample as if its photo had been cropped close around the tongue."""
    left, top, width, length = cv2.boundingRect(tongue)
    margins = rng.uniform(-0.015, 0.06, 4) * width
    x0, y0, x1, y1 = (left, top, left + width, top + length) + margins * (-1, -1, 1, 1)
    return fill(transform(matrix, np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])), (CROP_SIZE, CROP_SIZE))


def other_skin(pixels: Pixels, tongue: Floats, rng: np.random.Generator) -> Pixels:
    """Darken or lighten the surroundings, so that skin tone does not sway a grade."""
    tone = rng.triangular(-3.0, 0.2, 1.0)
    melanin = 1 + rng.uniform(0.04, 0.2) * np.array([-1, 0, 1])  # it takes more blue than red
    skin = relight(pixels, 2 ** (tone * melanin + rng.normal(0, 0.03, 3)))
    near = cv2.resize((2.2 * blur(tongue, rng.uniform(0.8, 3))).clip(0, 1), pixels.shape[:2])
    return cv2.blendLinear(pixels, skin, near, 1 - near)
