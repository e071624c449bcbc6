"""The card of a model made from a user's own labels. It lies in a model folder, beside the usual networks."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.language import FINDINGS
from tonguescope.stored import Stored

OWN_FILE = "own.json"
OWN_NETWORK = "own"
BOX_STRIDE = 4  # pixels of the crop to a cell of the `centres` and `extents` maps


@dataclass(frozen=True)
class OwnGrade:
    values: tuple[str, ...]
    # Its first score in the network's `grades`; or, on the quick route, the number of its own file.
    index: int
    evidence: Literal["rated", "agreement"] = "rated"
    # The quick route's inputs, each with the value that stands in where a photo lacks it.
    measurements: dict[str, float] = field(default_factory=dict)
    temperature: float = 1.0
    floor: float = 0.0  # a value whose probability reaches this is a candidate

    def __post_init__(self) -> None:
        if len(set(self.values)) < max(len(self.values), 2) or self.index < 0 or not 0.01 <= self.temperature <= 100:
            raise ValueError("a grade needs two values or more, an index and a temperature")

    @property
    def network(self) -> str:
        return f"{OWN_NETWORK}-{self.index}" if self.measurements else OWN_NETWORK

    def probabilities(self, scores: Floats) -> Floats:
        odds = np.exp((scores - scores.max(-1, keepdims=True)) / self.temperature)
        return np.asarray(odds / odds.sum(-1, keepdims=True))


@dataclass(frozen=True)
class OwnMark:
    index: int  # its channel in `centres`
    least_score: float = 0.05


@dataclass(frozen=True)
class OwnCard(Stored):
    FORMAT = "tonguescope own model"
    VERSION = 1

    grades: dict[str, OwnGrade] = field(default_factory=dict)
    marks: dict[str, OwnMark] = field(default_factory=dict)
    outline: bool = False
    seen: tuple[str, ...] = ()  # the start of each training photo's SHA-256, so that none is tested on

    def __post_init__(self) -> None:
        for name in self.grades.keys() & FINDINGS.keys():
            if not {*FINDINGS[name].values, *["dark"] * (name == "body_color")}.issuperset(self.grades[name].values):
                raise ValueError(f"{name} has a value that is not one of its own")

    @property
    def networks(self) -> list[str]:
        names = {grade.network for grade in self.grades.values()}
        return sorted(names | {OWN_NETWORK} if self.marks or self.outline else names)

    @property
    def needs_research(self) -> bool:
        return any(grade.measurements for grade in self.grades.values())
