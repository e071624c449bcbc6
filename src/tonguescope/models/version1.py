"""The card in a model folder: what turns the crop network's scores into calibrated grades."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.models.heads import LearnedEvidence, SoftmaxHead
from tonguescope.models.manifest import Detector, Manifest
from tonguescope.stored import Stored

CARD_FILE, OWN_FILE = "card.json", "own.json"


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


@dataclass(frozen=True)
class OwnGrade:
    values: tuple[str, ...]
    index: int
    evidence: LearnedEvidence = "rated"
    measurements: dict[str, float] = field(default_factory=dict)
    temperature: float = 1.0
    floor: float = 0.0

    def migrated(self) -> SoftmaxHead:
        return SoftmaxHead(self.values, self.index, self.evidence, self.measurements, self.temperature, self.floor)

    def __post_init__(self) -> None:
        self.migrated()


@dataclass(frozen=True)
class OwnCard(Stored):
    FORMAT = "tonguescope own model"
    VERSION = 1

    grades: dict[str, OwnGrade] = field(default_factory=dict)
    marks: dict[str, Detector] = field(default_factory=dict)
    outline: bool = False
    seen: tuple[str, ...] = ()


def read_version1(folder: Path) -> Manifest:
    """Make a manifest from a version 1 folder's `own.json`."""
    own = OwnCard.load(folder / OWN_FILE) if (folder / OWN_FILE).exists() else OwnCard()
    return Manifest({name: grade.migrated() for name, grade in own.grades.items()}, own.marks, own.outline, own.seen)
