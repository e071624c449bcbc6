"""Fitting the manifest's heads on photos that the networks never trained on."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx
from scipy.optimize import minimize

from recipes.grades.labels import CUTOFFS, PANEL, PEOPLE, columns_of
from recipes.grades.observing import Observation, Observations
from tonguescope.imaging.arrays import Floats
from tonguescope.models.heads import Camera, Head, OrdinalFit, OrdinalHead, Scale
from tonguescope.models.manifest import Manifest
from tonguescope.signs import FINDINGS

# A rare sign has few held-out cases, so each fit is drawn toward what training learned. These are the priors' spreads.
CUTOFF_SPREAD, SLOPE_SPREAD, EXTRA_SPREAD = 0.4, 0.15, 1.5
RATERS_LEEWAY = 0.02  # of their grades; lines this near to the best fit them as well as can be told
# No source grades beyond "yes", so each further step of such a scale starts this many log odds higher.
FURTHER_STEP = 2.5
CRIMSON_SHARE = 0.005  # of the rated device's tongues, as the panel saw them; its raters had no such grade
COVERAGE = 0.92  # of held-out grades among the candidates, which leaves room for nine in ten on new photos
HIGHEST_THRESHOLD = 0.35  # a value this likely is never ruled out
SURELY_RATED = 1.0  # log odds
BLACK_LEFT_OUT = 1.1  # log odds; two black coatings in three are cut-outs, which calibration does not see
# The colorimeter can trust this device's colour. The crop network sees finer detail and no lamp sways it, but elsewhere
# it over-calls, and skin tone sways its body colour.
RATED_INPUTS = {
    "redness": ("rated_redness",),
    "yellowness": ("rated_yellowness", "coating_color:white"),
    "fissures": ("fissures:none", "fissures:severe", "fissure_max_height"),
    "tooth_marks": ("tooth_marks:none", "tooth_marks:severe", "tooth_mark_count"),
}
SECOND_SCALES = {"body_color": "duskiness", "coating_color": "blackness"}
RATED_VALUES = {
    "body_color": ("pale", "light_red", "red"),
    "coating_color": ("white", "light_yellow", "yellow"),
    # No rater ever said `none`, so only a model stands behind that value.
    "fissures": ("mild", "severe"),
    "tooth_marks": ("mild", "severe"),
}


@dataclass(frozen=True)
class Trained:
    """What training learned for each of CUTOFFS."""

    slopes: Floats
    cutoffs: Floats


def read_trained(network: Path) -> Trained:
    """Read the cut-offs that a grade network was trained with, from its file's metadata."""
    metadata = {entry.key: entry.value for entry in onnx.load(network).metadata_props}
    return Trained(*(np.array(json.loads(metadata[name])) for name in ("slopes", "cutoffs")))


def fit_scale(seen: list[Observation], trained: Trained, source: str, scale: str, extra: tuple[str, ...] = ()) -> Scale:
    """Fit one source's cut-offs on a scale, and the weights of the scale's score and of any extra features."""
    columns, inputs = columns_of(source, scale), (scale, *extra)
    targets, known = (np.array([one.labels[part][columns] for one in seen]) for part in ("targets", "known"))
    table = np.array([[one.features[name] for name in inputs] for one in seen])
    centre, spread = table.mean(0), table.std(0) + 1e-6
    centre[0], spread[0] = 0, 1
    table = (table - centre) / spread
    prior = np.r_[trained.slopes[columns[0]], np.zeros(len(extra)), trained.cutoffs[columns]]
    # Extra features take over part of the score's work, so its weight and the cut-offs must be free to move.
    loose = 4 if extra else 1
    spreads = np.r_[loose * SLOPE_SPREAD, [EXTRA_SPREAD] * len(extra), [loose * CUTOFF_SPREAD] * len(columns)]

    def loss(guess: Floats) -> float:
        logits = (table @ guess[: len(inputs)])[:, None] - guess[len(inputs) :]
        # A gentler slope only makes a grade less sure. It must not carry a line away from where training drew it.
        expected = np.r_[prior[: len(inputs)], prior[len(inputs) :] * (1 if extra else guess[0] / prior[0])]
        entropy = ((np.logaddexp(0, logits) - targets * logits) * known).sum()
        return float(entropy + (((guess - expected) / spreads) ** 2).sum() / 2)

    weights, cutoffs = np.split(minimize(loss, prior).x, [len(inputs)])
    weights = weights / spread
    by_name = dict(zip(inputs, weights.round(5).tolist(), strict=True))
    return Scale(by_name, tuple(np.sort(cutoffs + weights @ centre).round(4).tolist()))


def scores_of(scale: Scale, seen: list[Observation]) -> Floats:
    return np.array([sum(weight * one.features[name] for name, weight in scale.weights.items()) for one in seen])


def at_raters_lines(scale: Scale, seen: list[Observation], columns: list[int], toward: Floats | None) -> Scale:
    """Move the cut-offs from where the authors' model draws them to where their raters do.

    The raters graded mostly clear cases, so a line fits them anywhere in a gap. It goes to the gap's middle, or as far
    `toward` another line as the gap allows. Too few of their photos are held out, so all are used: having trained on
    a photo makes a network surer of it, but hardly moves a line.
    """
    scores, cutoffs = scores_of(scale, seen), list(scale.cutoffs)
    for step, column in enumerate(columns):
        above, known = (np.array([one.labels[part][column] for one in seen]) > 0 for part in ("targets", "known"))
        if len(set(above[known])) < 2:  # no rater ever said `none`
            continue
        lines = np.linspace(scores.min(), scores.max(), 1000)
        right = ((scores[known] > lines[:, None]) == above[known]).mean(1)
        low, high = lines[right >= right.max() - RATERS_LEEWAY][[0, -1]]
        cutoffs[step] = round(float((low + high) / 2 if toward is None else np.clip(toward[step], low, high)), 4)
    return replace(scale, cutoffs=tuple(sorted(cutoffs)))


def half_evened(seen: list[Observation], columns: list[int]) -> list[Observation]:
    """Weigh the grades half way to evenly. Most of this crowd has no sign, and other clinics see other patients."""
    steps = np.array([one.labels["targets"][columns].sum() for one in seen]).round().astype(int)
    weights = np.bincount(steps)[steps] ** -0.5
    return [
        replace(one, labels=one.labels | {"known": one.labels["known"] * weight})
        for one, weight in zip(seen, weights / weights.mean(), strict=True)
    ]


def lowered(scale: Scale, log_odds: float) -> Scale:
    return replace(scale, cutoffs=tuple(round(cutoff - log_odds, 4) for cutoff in scale.cutoffs))


def extended(scale: Scale, count: int) -> Scale:
    further = [round(scale.cutoffs[-1] + FURTHER_STEP * step, 4) for step in range(1, count - len(scale.cutoffs) + 1)]
    return replace(scale, cutoffs=(*scale.cutoffs, *further))


def with_crimson(scale: Scale, seen: list[Observation]) -> Scale:
    cutoff = max(float(np.quantile(scores_of(scale, seen), 1 - CRIMSON_SHARE)), scale.cutoffs[-1] + FURTHER_STEP)
    return replace(scale, cutoffs=(*scale.cutoffs, round(cutoff, 4)))


def conformal_threshold(head: OrdinalHead, seen: list[Observation], columns: list[list[int]]) -> float:
    """The probability from which a value must be a candidate, for the candidates to hold COVERAGE of the grades.

    `columns` has the source's cut-offs on each of the head's scales.
    """
    needed, shares = [], []
    for one in seen:
        by_value = head.predict(one.features, "unknown").probabilities
        for values, cutoffs in zip(head.steps, columns, strict=False):
            given = -np.diff([1, *one.labels["targets"][cutoffs], 0]) * one.labels["known"][cutoffs[0]]
            # A second scale's lowest step is counted on the first.
            given = given if values is head.steps[0] else given[1:]
            probabilities, top = [by_value[value] for value in values], len(given) - 1
            # The source's top step stands for every value from there up.
            steps = np.array([*probabilities[:top], max(probabilities[top:])])
            needed += np.where(steps == max(by_value.values()), 1, steps).tolist()
            shares += given.tolist()
    if not np.sum(shares):
        return 0.0
    threshold = np.quantile(needed, 1 - COVERAGE, weights=np.maximum(shares, 0), method="inverted_cdf")
    return round(min(float(threshold), HIGHEST_THRESHOLD), 4)


def fit_head(name: str, observations: Observations, trained: Trained) -> OrdinalHead:
    """People's cut-offs are shipped where there are any, but for body colour on an unknown camera."""
    steps, scale = FINDINGS[name].scales, {"body_color": "redness", "coating_color": "yellowness"}.get(name, name)
    plain = observations.plain
    panels = fit_scale(plain, trained, PANEL, scale)
    second = [extended(fit_scale(plain, trained, PANEL, SECOND_SCALES[name]), len(more)) for more in steps[1:]]
    second = [lowered(black, BLACK_LEFT_OUT) for black in second] if name == "coating_color" else second

    def completed(first: Scale, seen: list[Observation], source: str) -> OrdinalFit:
        first = with_crimson(first, seen) if (scale, source) == ("redness", PEOPLE) else first
        trial = OrdinalFit(
            (extended(first, len(steps[0]) - 1), *second), 0, RATED_VALUES[name] if source == PEOPLE else ()
        )
        graded = [columns for each in (scale, SECOND_SCALES.get(name, "")) if (columns := columns_of(source, each))]
        threshold = conformal_threshold(OrdinalHead(steps, {"unknown": trial}), seen, graded)
        return replace(trial, conformal_threshold=threshold)

    def peoples(seen: list[Observation], by_raters: list[Observation], *extra: str) -> OrdinalFit:
        first = fit_scale(seen, trained, PEOPLE, scale, extra)
        # Only the panel has seen other cameras.
        toward = None if extra else np.multiply(panels.cutoffs, first.weights[scale] / panels.weights[scale])
        return completed(at_raters_lines(first, by_raters, columns_of(PEOPLE, scale), toward), seen, PEOPLE)

    if name not in RATED_VALUES:
        return OrdinalHead(steps, {"unknown": completed(panels, plain, PANEL)})
    rated, by_raters = [one for one in plain if one.on_rated_device] + observations.relit, observations.by_raters
    evened = rated if name in SECOND_SCALES else half_evened(rated, columns_of(PEOPLE, scale))
    fits: dict[Camera, OrdinalFit] = {
        "unknown": completed(panels, plain, PANEL) if name == "body_color" else peoples(rated, by_raters),
        "rated": peoples(evened, by_raters, *RATED_INPUTS[scale]),
    }
    if name in SECOND_SCALES:
        fits["true_color"] = peoples(observations.true_color, observations.by_raters_in_true_color, f"true_{scale}")
    return OrdinalHead(steps, fits)


def fit_manifest(observations: Observations, trained: Trained) -> Manifest:
    learned = {rubric.scale for rubric, _ in CUTOFFS} | SECOND_SCALES.keys()
    heads: dict[str, Head] = {name: fit_head(name, observations, trained) for name in FINDINGS if name in learned}
    device = fit_scale(observations.plain + observations.relit, trained, PEOPLE, "rated_device")
    return Manifest(heads, rated_device=lowered(device, -SURELY_RATED), typical_tongue=observations.typical_tongue)
