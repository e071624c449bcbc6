"""The networks' scores for held-out photos, as they were taken and as other light would show them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recipes.data import RATED, Example
from recipes.grades.crops import CUTOUT_SET, shows_tongue
from recipes.grades.labels import RATED_SET, example_targets, raters_targets
from recipes.grades.lighting import as_chart_leaves
from tonguescope.calibrate import key_colors
from tonguescope.calibration.correction import Correction
from tonguescope.calibration.mapping import Mapping
from tonguescope.calibration.profile import summarize
from tonguescope.calibration.reference import TYPICAL_TONGUE_LAB
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Floats, Pixels
from tonguescope.imaging.color_spaces import lab_to_linear, linear_to_lab, relight, to_linear
from tonguescope.imaging.geometry import contours_of, mean_within
from tonguescope.learning.augment import random_light
from tonguescope.models.scene import Sighting, locate
from tonguescope.models.sessions import Networks
from tonguescope.segmentation.tongue.surface import Surface, map_surface
from tonguescope.signs.outputs import TongueOutputs, run_networks

Change = Callable[[Pixels], Pixels]
Targets = Callable[[Example], dict[str, Floats]]
TYPICAL_FROM = 100  # photos


@dataclass(frozen=True)
class Observation:
    features: dict[str, float]
    labels: dict[str, Floats]
    on_rated_device: bool


@dataclass(frozen=True)
class Observations:
    plain: list[Observation]
    relit: list[Observation]  # the rated device's photos
    true_color: list[Observation]  # the same
    # The photos that a person graded, with only those grades. The networks trained on most of them.
    by_raters: list[Observation]
    by_raters_in_true_color: list[Observation]
    typical_tongue: tuple[float, ...]


def outputs_of(networks: Networks, example: Example, change: Change = np.asarray) -> TongueOutputs | None:
    photo = read_photo(change(example.pixels()))
    sighting = Sighting(contours_of(example.mask())[0], 0, 0) if example["mask"] else locate(networks, photo).tongue
    return run_networks(networks, photo, sighting, Correction()) if sighting else None


def surfaces_of(networks: Networks, examples: list[Example]) -> list[Surface]:
    return [map_surface(outputs.view) for example in examples if (outputs := outputs_of(networks, example))]


def to_true_color(surfaces: list[Surface]) -> Mapping:
    """Map the rated device, which is bright and vivid, so that its mean tongue is that of the measured spectra."""
    tongue = np.median([mean_within(surface.pixels, surface.clear) for surface in surfaces], 0)
    lab = linear_to_lab(to_linear(tongue))
    vividness = [np.hypot(a, b) / (lightness + 16) for lightness, a, b in (TYPICAL_TONGUE_LAB, lab)]
    saturation = float(vividness[0] / vividness[1])
    gains = lab_to_linear(TYPICAL_TONGUE_LAB) / Mapping.of(np.eye(3), saturation=saturation).linear(tongue)
    return Mapping.of(np.diag(gains), saturation=saturation)


def observe(networks: Networks, examples: list[Example]) -> Observations:
    """Run the networks on photos of `train`. Cut-outs are left out, as no camera gives a black surround."""
    examples = [example for example in examples if shows_tongue(example) and example.source != CUTOUT_SET]
    held_out, rng = [example for example in examples if example.part == "validation"], np.random.default_rng(0)
    rated = [example for example in held_out if example.source == RATED_SET]
    by_raters = [example for example in examples if any(example[name] for name in RATED)]

    def observed(chosen: list[Example], change: Change, targets: Targets = example_targets) -> list[Observation]:
        found = ((example, outputs_of(networks, example, change)) for example in chosen)
        return [
            Observation(dict(outputs.features), targets(e), e.source == RATED_SET) for e, outputs in found if outputs
        ]

    def charted(pixels: Pixels) -> Pixels:
        return as_chart_leaves(to_true.apply(pixels), rng)

    surfaces = surfaces_of(networks, rated[:TYPICAL_FROM])
    to_true = to_true_color(surfaces)
    typical = summarize(linear_to_lab(to_true.linear([key_colors(surface) for surface in surfaces])))
    return Observations(
        observed(held_out, np.asarray),
        observed(rated, lambda pixels: relight(pixels, random_light(rng))),
        observed(rated, charted),
        observed(by_raters, np.asarray, raters_targets),
        observed([e for e in by_raters if e["body_color"] or e["coating_color"]], charted, raters_targets),
        tuple(typical.round(3).tolist()),
    )
