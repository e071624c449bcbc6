"""Calibration: fitting the card's heads on photos that the networks never trained on."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from recipes.cameras import Camera
from recipes.data import Example
from recipes.labels import grade_of, rated_grade
from tonguescope.calibrate import key_colors
from tonguescope.calibration.correction import Correction
from tonguescope.calibration.mapping import Mapping
from tonguescope.calibration.profile import summarize
from tonguescope.calibration.reference import TYPICAL_TONGUE_LAB
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import lab_to_linear, linear_to_lab, relight, to_linear
from tonguescope.imaging.geometry import contours_of, mean_within
from tonguescope.learning.augment import random_light
from tonguescope.learning.metrics.grades import COVERAGE, floor_for
from tonguescope.models.layout import GRADES, TINTS
from tonguescope.models.scene import Sighting
from tonguescope.models.sessions import Networks
from tonguescope.models.version1 import Card, Ellipsoid, Head
from tonguescope.segmentation.tongue.surface import Surface, map_surface
from tonguescope.segmentation.tongue.view import view_tongue
from tonguescope.signs.exam import features_of

Features = list[dict[str, float]]

# Real cameras differ in more ways than the simulated ones do, so those are held to more.
WARY_COVERAGE = 0.95
FOLDS = 5
TINTS_SEEN = ("body_red", "body_blue", "coating_red", "coating_blue")
COLORS_SEEN = (*TINTS_SEEN, "body_level", "coating_level")
# Measured tints tell more than the network can, but move with the lamp. This much relit weight keeps them modest.
RATED_DEVICE = {"plain": 1.0, "relit": 2.0, "camera 0": 1.0}
# Each photo goes through several cameras, so that the head cannot lean on what a camera changes.
CAMERAS = tuple(f"camera {number}" for number in range(4))
UNKNOWN_DEVICE = dict.fromkeys(CAMERAS, 1.0) | {"relit": 2.0}
RELATED_AMOUNTS = {
    "fissures": ("fissure_count", "fissure_max_height", "fissure_extent"),
    "tooth_marks": ("tooth_mark_count", "tooth_mark_extent"),
}


def surface_of(networks: Networks, example: Example, change: Callable[[Pixels], Pixels] = np.asarray) -> Surface:
    sighting = Sighting(contours_of(example.mask())[0], 0, 0)
    return map_surface(view_tongue(networks, read_photo(change(example.pixels())), sighting, Correction().apply))


def to_true_color(surfaces: list[Surface]) -> Mapping:
    """The rated device is bright and vivid, not true. This takes its mean tongue to the measured spectra's."""
    tongue = np.median([mean_within(surface.pixels, surface.clear) for surface in surfaces], 0)
    lab = linear_to_lab(to_linear(tongue))
    vividness = [np.hypot(a, b) / (lightness + 16) for lightness, a, b in (TYPICAL_TONGUE_LAB, lab)]
    saturation = float(vividness[0] / vividness[1])
    gains = lab_to_linear(TYPICAL_TONGUE_LAB) / Mapping.of(np.eye(3), saturation=saturation).linear(tongue)
    return Mapping.of(np.diag(gains), saturation=saturation)


@dataclass(frozen=True)
class Observations:
    examples: list[Example]
    features: dict[str, Features]  # by condition, one for each example
    typical_tongue: Floats


def observe(networks: Networks, examples: list[Example]) -> Observations:
    rng = np.random.default_rng(0)
    surfaces = [surface_of(networks, example) for example in examples]
    to_true = to_true_color(surfaces)
    conditions: dict[str, Callable[[Pixels], Pixels]] = {
        "relit": lambda pixels: relight(pixels, random_light(rng)),
        **dict.fromkeys(CAMERAS, lambda pixels: Camera.random(rng).shoot(pixels)),
        # What a chart leaves: it is never lit exactly as the tongue is.
        "true": lambda pixels: relight(to_true.apply(pixels), 2 ** (rng.normal(0, 0.25) + rng.normal(0, 0.025, 3))),
    }
    features = {
        name: [features_of(surface_of(networks, example, change)) for example in examples]
        for name, change in conditions.items()
    }
    features["plain"] = [features_of(surface) for surface in surfaces]
    typical = summarize(linear_to_lab(to_true.linear([key_colors(surface) for surface in surfaces])))
    return Observations(examples, features, typical)


def table(features: Features, inputs: tuple[str, ...]) -> Floats:
    return np.array([[row[name] for name in inputs] for row in features])


def example_weights(examples: list[Example], grade: str, truth: Floats) -> Floats:
    """People's grades count double. Class sizes are half evened out, as other clinics see other patients."""
    weights = np.array([2.0 if rated_grade(example, grade) else 1.0 for example in examples])
    weights /= np.sqrt(np.bincount(truth, weights))[truth]
    return np.asarray(weights / weights.mean())


def fit_head(seen: Observations, grade: str, inputs: tuple[str, ...], mix: dict[str, float]) -> Head:
    """`mix` weighs the conditions to fit on. The first sets the floor; or all the cameras do, if it is one."""
    truth = np.array([GRADES[grade].index(grade_of(example, grade)) for example in seen.examples])
    weights = example_weights(seen.examples, grade, truth)
    tables = {name: table(features, inputs) for name, features in seen.features.items()}
    usual = tables[next(iter(mix))]
    centre, spread = usual.mean(0), usual.std(0) + 1e-6

    def fit(rows: Floats, floor: float = 0) -> Head:
        model = LogisticRegression(C=0.5, max_iter=1000).fit(
            (np.vstack([tables[name][rows] for name in mix]) - centre) / spread,
            np.tile(truth[rows], len(mix)),
            np.concatenate([weights[rows] * share / sum(mix.values()) for share in mix.values()]),
        )
        slopes = model.coef_ / spread
        bias = model.intercept_ - slopes @ centre
        return Head(
            inputs,
            tuple(map(tuple, slopes.round(5).tolist())),
            tuple(bias.round(5).tolist()),
            floor,
        )

    # The floor comes from predictions for photos that each fold's head did not see.
    conditions, coverage = (CAMERAS, WARY_COVERAGE) if next(iter(mix)) in CAMERAS else ((next(iter(mix)),), COVERAGE)
    chances = np.zeros((len(conditions), len(truth), len(GRADES[grade])))
    for rows, unseen in StratifiedKFold(FOLDS).split(usual, truth):
        head = fit(rows)
        for index, condition in enumerate(conditions):
            chances[index, unseen] = [head.probabilities(seen.features[condition][row]) for row in unseen]
    floor = floor_for(chances.reshape(-1, len(GRADES[grade])), np.tile(truth, len(conditions)), coverage)
    return fit(np.arange(len(truth)), round(floor, 4))


def fit_card(seen: Observations) -> Card:
    heads = {}
    for grade, values in GRADES.items():
        scores = tuple(f"{grade}:{value}" for value in values)
        inputs = (*scores, *RELATED_AMOUNTS.get(grade, ()))
        if grade.endswith("_color"):
            inputs = (*scores, *TINTS, *TINTS_SEEN)
            heads[f"{grade}@true"] = fit_head(seen, grade, (*scores, *TINTS, *COLORS_SEEN), {"true": 1})
        heads[grade] = fit_head(seen, grade, inputs, RATED_DEVICE)
        heads[f"{grade}@unknown"] = fit_head(seen, grade, inputs, UNKNOWN_DEVICE)
    colors = table(seen.features["plain"], COLORS_SEEN)
    offsets, precision = colors - colors.mean(0), np.linalg.inv(np.cov(colors.T))
    precision /= np.quantile((offsets @ precision * offsets).sum(1), 0.95)
    device = Ellipsoid(
        COLORS_SEEN, tuple(colors.mean(0).round(4).tolist()), tuple(map(tuple, precision.round(4).tolist()))
    )
    return Card(heads, device, tuple(seen.typical_tongue.round(3).tolist()))


def calibrate(networks: Networks, examples: list[Example]) -> Card:
    graded = [example for example in examples if example["mask"] and all(grade_of(example, grade) for grade in GRADES)]
    for grade, values in GRADES.items():
        counts = Counter(grade_of(example, grade) for example in graded)
        if min(counts[value] for value in values) < 2:
            raise TonguescopeError(f"Too few photos to calibrate {grade}: each value needs two in the validation part.")
    return fit_card(observe(networks, graded))
