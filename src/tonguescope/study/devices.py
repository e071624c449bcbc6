"""Whether a study's devices differ, and whether the camera explains it."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.color_spaces import delta_e, lab_to_linear, linear_to_lab
from tonguescope.statistics.significance import cramers_v, independence_test, marginal_homogeneity_test
from tonguescope.study.factors import MISSING, Factor, natural_order
from tonguescope.study.observations import LAB_COLUMNS, PLACES, Observations, renumbered

Verdict = Literal["alike", "same_patients", "follows_skin", "patients", "unclear", "one_camera", "unknown_camera"]
Basis = Literal["by_device", "by_folder", "by_camera"]
Cameras = Literal["different", "one_camera", "unknown_camera"]

FEWEST_PHOTOS = 10
MOST_DEVICES = 12  # more groups than this are people or days
SMALL_EFFECT = 0.15  # Cramér's V
ALPHA = 0.01  # strict, since a dozen findings are compared
FEWEST_PAIRS = 20
VISIBLE_GAP = 2.0  # ΔE00


@dataclass(frozen=True)
class Colors:
    """Mean L*, a* and b*, by device and place."""

    seen: Floats
    levelled: Floats  # relit so that every device's surround has one colour

    def gaps(self, place: str) -> tuple[float, float]:
        """The mean ΔE00 between two devices, as seen and levelled."""
        seen, levelled = (
            float(np.mean([delta_e(*pair) for pair in combinations(labs[:, PLACES.index(place)], 2)]))
            for labs in (self.seen, self.levelled)
        )
        return seen, levelled

    def follows_skin(self, place: str) -> bool:
        """Whether a visible gap closes when the skin is made alike. A camera moves the skin with the tongue."""
        seen, levelled = self.gaps(place)
        return min(seen, self.gaps("surround")[0]) > VISIBLE_GAP and levelled < seen / 2


@dataclass(frozen=True)
class FindingByDevice:
    counts: list[list[int]]  # of patients, by device and value
    cramers_v: float
    verdict: Verdict


@dataclass(frozen=True)
class Devices:
    basis: Basis
    cameras: Cameras
    names: list[str]
    photos: list[int]
    left_out: int  # photos with no device, or from one with too few
    colors: Colors
    findings: dict[str, FindingByDevice]


def compare_devices(observations: Observations) -> Devices | None:
    """Compare the list's devices; or else the folders, or the cameras that the photos record. None if too few."""
    labs = np.array([[observations[name] for name in LAB_COLUMNS[place]] for place in PLACES]).transpose(2, 0, 1)
    measured = ~np.isnan(labs).any((1, 2))
    choices: dict[Basis, Factor] = {"by_folder": observations.folder, "by_camera": observations.camera}
    if observations.device.known:
        choices = {"by_device": observations.device}
    orders = {basis: large_levels(factor, measured) for basis, factor in choices.items()}
    basis = next((basis for basis, order in orders.items() if 2 <= len(order) <= MOST_DEVICES), None)
    if basis is None:
        return None
    factor, order = choices[basis], orders[basis]
    levels = renumbered(factor.codes(), order)
    colors = mean_colors(np.array([labs[measured & (levels == level)].mean(0) for level in range(len(order))]))
    cameras = cameras_of(observations.camera.codes(), levels) if basis == "by_folder" else "different"
    findings = {
        name: judge_finding(observations, name, observations.by_patient(name, levels, len(order)), cameras, colors)
        for name in observations.signs
        if not np.isnan(observations[name][levels != MISSING]).all()
    }
    names = [factor.levels[code] for code in order]
    photos = np.bincount(levels[levels != MISSING]).tolist()
    shown = distinct_parts(names) if basis == "by_folder" else names
    return Devices(basis, cameras, shown, photos, len(observations) - sum(photos), colors, findings)


def large_levels(factor: Factor, measured: Mask) -> list[int]:
    """The levels that have enough measured photos, in the order of their names."""
    codes = factor.codes()
    large = np.flatnonzero(np.bincount(codes[measured & (codes != MISSING)]) >= FEWEST_PHOTOS)
    return sorted(large.tolist(), key=lambda code: natural_order(factor.levels[code]))


def distinct_parts(folders: list[str]) -> list[str]:
    """Folders' paths without the start and the end that they all share."""
    parts = [folder.split("/") for folder in folders]
    for end in (0, -1):
        while min(map(len, parts)) > 1 and len({path[end] for path in parts}) == 1:
            for path in parts:
                del path[end]
    return ["/".join(path) for path in parts]


def mean_colors(seen: Floats) -> Colors:
    linear = lab_to_linear(seen).clip(1e-3)
    surround = linear[:, [PLACES.index("surround")]]
    return Colors(seen, linear_to_lab(linear / surround * np.exp(np.log(surround).mean(0))))


def cameras_of(cameras: Floats, folders: Floats) -> Cameras:
    """What the photos' own records say of the folders' cameras."""
    recorded = [set(cameras[folders == folder].tolist()) for folder in range(folders.max() + 1)]
    every = set().union(*recorded)
    if MISSING in every:
        return "unknown_camera"
    if len(every) == 1:
        return "one_camera"
    return "different" if len(every) == sum(map(len, recorded)) else "unknown_camera"


def judge_finding(
    observations: Observations, name: str, values: Floats, cameras: Cameras, colors: Colors
) -> FindingByDevice:
    """Say whether a finding differs between devices, and why. `values` has one for each device and patient."""
    counts = [observations.counts(name, device) for device in values]
    strength, tested = cramers_v(np.array(counts)), independence_test(np.array(counts))
    verdict: Verdict
    if not tested or tested.p > ALPHA or strength <= SMALL_EFFECT:
        verdict = "alike"
    elif cameras != "different":
        verdict = cameras
    else:
        shared = [differs_in_shared_patients(first, second) for first, second in combinations(values, 2)]
        places = [place for place in PLACES if observations.signs[name].measurement in LAB_COLUMNS[place]]
        if any(shared):
            verdict = "same_patients"
        elif None not in shared:
            verdict = "patients"
        else:
            verdict = "follows_skin" if any(map(colors.follows_skin, places)) else "unclear"
    return FindingByDevice(counts, strength, verdict)


def differs_in_shared_patients(first: Floats, second: Floats) -> bool | None:
    """Whether two devices' values differ in the patients seen on both. None if there are too few of them."""
    both = ~np.isnan(first + second)
    if both.sum() < FEWEST_PAIRS:
        return None
    tested = marginal_homogeneity_test([first[both], second[both]])
    return bool(tested and tested.p < ALPHA)
