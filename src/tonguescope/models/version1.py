"""Opening model folders of version 1, which have `card.json` and `own.json` in place of a manifest."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from tonguescope.migrations import renamed_since_version1
from tonguescope.models.heads import Camera, Head, LearnedEvidence, LinearFit, LinearHead, SoftmaxHead
from tonguescope.models.manifest import Detector, Ellipsoid, Manifest
from tonguescope.stored import Stored

CARD_FILE, OWN_FILE = "card.json", "own.json"
# Every version 1 folder got copies of the files that it did not train. These are the starts of their SHA-256.
RELEASED_FILES = {
    "card.json": "a8245c893473",
    "crop.onnx": "282e9d3cc1d2",
    "face.onnx": "2be9840a6d2e",
    "frame.onnx": "859839996d32",
}
# For each finding: its name in the card, the value of each class, and those that people graded.
CARD_GRADES = {
    "body_color": ("body_color", ("pale", "light_red", "dark"), ("pale", "light_red", "dark")),
    "coating_color": ("coating_color", ("white", "light_yellow", "yellow"), ("white", "light_yellow", "yellow")),
    "fissures": ("fissures", ("none", "mild", "severe"), ("mild", "severe")),
    "tooth_marks": ("tooth_marks", ("none", "mild", "severe"), ("mild", "severe")),
    "greasiness": ("greasy", ("none", "none", "moderate"), ()),
}
CARD_SUFFIXES: dict[Camera, str] = {"true_color": "@true", "rated": "", "unknown": "@unknown"}


def is_released_copy(file: Path) -> bool:
    """Whether a file is only a copy of what was shipped then, and so stands for what is shipped now."""
    return (
        file.name in RELEASED_FILES and hashlib.sha256(file.read_bytes()).hexdigest()[:12] == RELEASED_FILES[file.name]
    )


@dataclass(frozen=True)
class CardHead:
    inputs: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]
    bias: tuple[float, ...]
    floor: float


@dataclass(frozen=True)
class Card(Stored):
    FORMAT = "tonguescope model card"
    VERSION = 1

    heads: dict[str, CardHead]
    rated_device: Ellipsoid
    typical_tongue: tuple[float, ...]

    def __post_init__(self) -> None:
        if any(grade not in self.heads for grade, _, _ in CARD_GRADES.values()):
            raise ValueError("a grade has no head")

    def migrated(self) -> Manifest:
        def fit(grade: str, suffix: str) -> LinearFit:
            head = self.heads.get(grade + suffix, self.heads[grade])
            return LinearFit(head.inputs, head.weights, head.bias, head.floor)

        heads: dict[str, Head] = {
            name: LinearHead(values, {camera: fit(grade, suffix) for camera, suffix in CARD_SUFFIXES.items()}, rated)
            for name, (grade, values, rated) in CARD_GRADES.items()
        }
        return Manifest(heads, rated_device=self.rated_device, typical_tongue=self.typical_tongue)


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
    """Make a manifest of what the user trained: their own findings, over the grades of a rebuilt crop network."""
    own = OwnCard.load(folder / OWN_FILE) if (folder / OWN_FILE).exists() else OwnCard()
    manifest = Manifest(
        {renamed_since_version1(name): grade.migrated() for name, grade in own.grades.items()},
        {renamed_since_version1(kind): detector for kind, detector in own.marks.items()},
        own.outline,
        own.seen,
    )
    return manifest if is_released_copy(folder / CARD_FILE) else manifest.over(Card.load(folder / CARD_FILE).migrated())
