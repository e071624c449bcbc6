"""Heads: what turns a network's scores into the probabilities of a finding's values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from tonguescope.imaging.arrays import Floats

CUSTOM_NETWORK = "own"  # as its files and its version are named
# How far a photo's colours can be trusted: corrected to true colour, from the device that people graded, or neither.
Camera: TypeAlias = Literal["true_color", "rated", "unknown"]
LearnedEvidence: TypeAlias = Literal["rated", "agreement"]


Features: TypeAlias = Mapping[str, float]  # the networks' named scores, and measured colours


@dataclass(frozen=True)
class Prediction:
    probabilities: dict[str, float]
    conformal_threshold: float  # a value whose probability reaches this is a candidate
    rated: tuple[str, ...]  # the values that people's grades stand behind

    @property
    def plausible(self) -> set[str]:
        return {value for value, probability in self.probabilities.items() if probability >= self.conformal_threshold}


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


@dataclass(frozen=True)
class SoftmaxHead:
    """A finding from a custom network's scores, or from a classifier of the measurements (the quick route)."""

    values: tuple[str, ...]
    # Its first score in the network's `grades`; or, on the quick route, the number of its own file.
    index: int
    evidence: LearnedEvidence = "rated"
    # The quick route's inputs, each with the value that stands in where a photo lacks it.
    measurements: dict[str, float] = field(default_factory=dict)
    temperature: float = 1.0
    conformal_threshold: float = 0.0  # a value whose probability reaches this is a candidate
    kind: Literal["softmax"] = "softmax"

    def __post_init__(self) -> None:
        if len(set(self.values)) < max(len(self.values), 2) or self.index < 0 or not 0.01 <= self.temperature <= 100:
            raise ValueError("a head needs two values or more, an index and a temperature")

    @property
    def network(self) -> str:
        return f"{CUSTOM_NETWORK}-{self.index}" if self.measurements else CUSTOM_NETWORK

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(scores / self.temperature)

    def predict(self, scores: Floats) -> Prediction:
        by_value = dict(zip(self.values, self.probabilities(scores).tolist(), strict=True))
        return Prediction(by_value, self.conformal_threshold, self.values if self.evidence == "rated" else ())


def quick_scores(probabilities: Floats) -> Floats:
    """A classifier's probabilities as scores. A forest's vote can be unanimous, which is not certainty."""
    return np.asarray(np.log(probabilities + 0.01))


@dataclass(frozen=True)
class Scale:
    """A cumulative logit model: one score, and the cut-offs between a scale's steps."""

    weights: dict[str, float]
    cutoffs: tuple[float, ...]

    def __post_init__(self) -> None:
        if any(low > high for low, high in pairwise(self.cutoffs)):
            raise ValueError("cut-offs must rise")

    def probabilities(self, features: Features) -> list[float]:
        """The probability of each step."""
        score = sum(weight * features[name] for name, weight in self.weights.items())
        above = [0.5 + 0.5 * math.tanh((score - cutoff) / 2) for cutoff in self.cutoffs]
        return [low - high for low, high in pairwise([1, *above, 0])]

    def holds(self, features: Features) -> bool:
        """Whether the score is above the first cut-off."""
        return self.probabilities(features)[0] < 0.5


@dataclass(frozen=True)
class OrdinalFit:
    scales: tuple[Scale, ...]
    conformal_threshold: float
    rated: tuple[str, ...] = ()


@dataclass(frozen=True)
class OrdinalHead:
    """A finding whose values are steps on a scale, with cut-offs for each kind of camera.

    A second scale, such as duskiness beside redness, overrules the first above its lowest cut-off.
    """

    steps: tuple[tuple[str, ...], ...]  # for each scale; a second scale's lowest step has no value
    fits: dict[Camera, OrdinalFit]  # `unknown` serves any camera that has none
    kind: Literal["ordinal"] = "ordinal"

    def __post_init__(self) -> None:
        cutoffs = [len(self.steps[0]) - 1, *map(len, self.steps[1:])] if self.steps else None
        if "unknown" not in self.fits or any([len(s.cutoffs) for s in f.scales] != cutoffs for f in self.fits.values()):
            raise ValueError("a head needs a fit for unknown cameras, and a cut-off between each two steps")

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(value for steps in self.steps for value in steps)

    def fit(self, camera: Camera) -> OrdinalFit:
        return self.fits.get(camera, self.fits["unknown"])

    def predict(self, features: Features, camera: Camera) -> Prediction:
        fit = self.fit(camera)
        probabilities = fit.scales[0].probabilities(features)
        for scale in fit.scales[1:]:
            below, *above = scale.probabilities(features)
            probabilities = [*(below * probability for probability in probabilities), *above]
        return Prediction(dict(zip(self.values, probabilities, strict=True)), fit.conformal_threshold, fit.rated)

    def lead(self, features: Features, camera: Camera, value: str) -> dict[str, float]:
        """Each feature's weight toward a value: up its scale, or down it for the lowest step."""
        steps, scale = next(pair for pair in zip(self.steps, self.fit(camera).scales, strict=True) if value in pair[0])
        sign = -1 if steps is self.steps[0] and value == steps[0] else 1
        return {name: sign * weight for name, weight in scale.weights.items()}


@dataclass(frozen=True)
class LinearFit:
    inputs: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]  # a row for each class
    bias: tuple[float, ...]
    conformal_threshold: float

    def probabilities(self, features: Features) -> Floats:
        return softmax(np.array(self.weights) @ [features[name] for name in self.inputs] + self.bias)


@dataclass(frozen=True)
class LinearHead:
    """A multinomial logistic model for each kind of camera. Networks rebuilt with version 1 have these."""

    values: tuple[str, ...]  # one for each class; two classes may give the same value
    fits: dict[Camera, LinearFit]
    rated: tuple[str, ...] = ()
    kind: Literal["linear"] = "linear"

    def predict(self, features: Features, camera: Camera) -> Prediction:
        by_value = dict.fromkeys(self.values, 0.0)
        for value, probability in zip(self.values, self.fits[camera].probabilities(features).tolist(), strict=True):
            by_value[value] += probability
        return Prediction(by_value, self.fits[camera].conformal_threshold, self.rated)

    def lead(self, features: Features, camera: Camera, value: str) -> dict[str, float]:
        """Each feature's weight toward the likeliest class, against the mean of the others."""
        fit = self.fits[camera]
        weights, best = np.array(fit.weights), fit.probabilities(features).argmax()
        return dict(zip(fit.inputs, (weights[best] - np.delete(weights, best, 0).mean(0)).tolist(), strict=True))


Head: TypeAlias = SoftmaxHead | OrdinalHead | LinearHead
