"""The card in a model folder: what turns the crop network's scores into calibrated grades."""

from dataclasses import dataclass

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.stored import Stored

CARD_FILE = "card.json"


@dataclass(frozen=True)
class Head:
    """A multinomial logistic model. A class whose probability reaches the floor is a candidate."""

    inputs: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]  # a row for each value
    bias: tuple[float, ...]
    floor: float

    def probabilities(self, features: dict[str, float]) -> Floats:
        logits = np.array(self.weights) @ [features[name] for name in self.inputs] + self.bias
        odds = np.exp(logits - logits.max())
        return np.asarray(odds / odds.sum())


@dataclass(frozen=True)
class Ellipsoid:
    """The range of some features on one device."""

    inputs: tuple[str, ...]
    centre: tuple[float, ...]
    precision: tuple[tuple[float, ...], ...]

    def holds(self, features: dict[str, float]) -> bool:
        offset = np.array([features[name] for name in self.inputs]) - self.centre
        return bool(offset @ np.array(self.precision) @ offset <= 1)


@dataclass(frozen=True)
class Card(Stored):
    FORMAT = "tonguescope model card"
    VERSION = 1

    heads: dict[str, Head]  # by grade; `grade@true` is for true colour, and `grade@unknown` for other cameras
    rated_device: Ellipsoid  # the colours of the photos that people graded
    typical_tongue: tuple[float, ...]  # those photos' summary in true colour, which estimated profiles aim at
