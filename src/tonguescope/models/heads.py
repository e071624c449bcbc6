"""Heads: what turns a network's scores into the probabilities of a finding's values."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from tonguescope.imaging.arrays import Floats

CUSTOM_NETWORK = "own"  # as its files and its version are named
# How far a photo's colours can be trusted: corrected to true colour, from the device that people graded, or neither.
Camera: TypeAlias = Literal["true_color", "rated", "unknown"]
LearnedEvidence: TypeAlias = Literal["rated", "agreement"]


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


def quick_scores(probabilities: Floats) -> Floats:
    """A classifier's probabilities as scores. A forest's vote can be unanimous, which is not certainty."""
    return np.asarray(np.log(probabilities + 0.01))


Head: TypeAlias = SoftmaxHead
