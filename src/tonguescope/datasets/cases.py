"""Labelled photos."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tonguescope.calibration.profile import Profile
from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.masks import read_mask
from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.imaging.geometry import Size, fill
from tonguescope.models.layout import CLASS_OF
from tonguescope.signs import FINDINGS


def coarser_values(finding: str, labelled: Collection[str]) -> dict[str, str]:
    """Our values that these labels do not tell apart, each with the one that stands for it."""
    coarse = {"body_color": "dark" in labelled, "coating_color": "gray_white" not in labelled}
    return (
        {value: CLASS_OF[value] for value in FINDINGS[finding].values if value in CLASS_OF}
        if coarse.get(finding)
        else {}
    )


@dataclass(eq=False)
class Case:
    photo: Path
    where: str  # the file and line that first named it
    patient: str = ""
    device: str = ""
    split: str = ""  # train, validation, test, or left to us
    mask: Path | None = None
    profile: Profile | None = None
    annotation: Annotation | None = None
    votes: dict[str, dict[str, str]] = field(default_factory=dict)  # by finding, then by rater
    # These come from the check.
    size: Size = (0, 0)
    sha256: str = ""
    group: int = 0  # shared by one patient's photos, and by copies of one photo

    @property
    def has_outline(self) -> bool:
        return bool(self.mask or (self.annotation and self.annotation.outline))

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.annotation.kinds if self.annotation else ()

    def tongue(self) -> Mask:
        if self.annotation and self.annotation.outline:
            return fill(np.array(self.annotation.outline), self.size)
        assert self.mask
        return read_mask(self.mask, self.size)

    def tally(self, finding: str, values: tuple[str, ...]) -> Floats:
        """The votes for each value."""
        votes = list(self.votes.get(finding, {}).values())
        return np.array([votes.count(value) for value in values])

    def grade(self, finding: str) -> str:
        """The value with most votes; empty if there are none, or if the raters tie."""
        votes = list(self.votes.get(finding, {}).values())
        best = {value for value in votes if votes.count(value) == max(map(votes.count, votes))}
        return best.pop() if len(best) == 1 else ""


@dataclass(frozen=True)
class Labels:
    cases: list[Case]
    values: dict[str, tuple[str, ...]]  # of each finding, as far as the labels have them
    by_model: frozenset[str] = frozenset()  # findings whose labels are a model's
    unused: tuple[str, ...] = ()  # columns that were not taken for findings

    @property
    def kinds(self) -> list[str]:
        """Of mark, as far as any is drawn."""
        drawn = {kind for case in self.cases if case.annotation for kind in case.kinds if case.annotation.boxes(kind)}
        return sorted(drawn)
