"""Labelled photos: the one type that every reader gives, and that training and evaluation take."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tonguescope.calibration.profile import Profile
from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.masks import read_mask
from tonguescope.datasets.text import fault_at
from tonguescope.errors import FormatError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Floats, Mask, Pixels
from tonguescope.imaging.geometry import Size, fill
from tonguescope.language import Text
from tonguescope.result import Box

CONSENSUS = "consensus"  # the rater whose grade settles a dispute
# A photo has at most one of each.
SINGLE_FACTS = {
    "patient": Text("patient", "患者"),
    "device": Text("device", "设备"),
    "split": Text("split", "划分"),
    "mask_file": Text("mask", "掩膜"),
    "profile": Text("profile", "设备配置"),
    "annotation": Text("annotation", "标注"),
}
CONFLICT = Text("{photo} already has another {fact}, from {where}.", "{photo} 已有不同的{fact}，来自 {where}。")
SECOND_VOTE = Text(
    "{photo} has a second {finding}. Say whose each is, in a rater column.",
    "{photo} 有两个不同的 {finding}。请加一列 rater（评分者），注明各是谁评的。",
)


@dataclass(eq=False)
class Sample:
    """A photo and what is known of it. Empty means unknown."""

    path: Path
    where: Text  # the file and line that first named it
    patient: str = ""
    device: str = ""
    split: str = ""  # train, validation or test
    mask_file: Path | None = None
    profile: Profile | None = None
    annotation: Annotation | None = None
    votes: dict[str, dict[str, str]] = field(default_factory=dict)  # by finding, then by rater
    # Findings whose table lists only photos that the shipped model got wrong, which cannot judge it.
    corrections_only: frozenset[str] = frozenset()
    # `check_labels` fills these in.
    size: Size | None = None
    sha256: str = ""
    group: int = 0  # shared by one patient's photos, and by copies of one photo

    @property
    def has_outline(self) -> bool:
        return bool(self.mask_file or (self.annotation and self.annotation.outline))

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of mark that were looked for in it."""
        return self.annotation.kinds if self.annotation else ()

    def pixels(self) -> Pixels:
        return read_photo(self.path).pixels()

    def mask(self) -> Mask:
        """The tongue's mask, from the drawn outline or else from the mask file."""
        if self.annotation and self.annotation.outline:
            return fill(np.array(self.annotation.outline), self.annotation.size)
        assert self.mask_file
        return read_mask(self.mask_file, self.size)

    def boxes(self, kind: str) -> list[Box]:
        return self.annotation.boxes(kind) if self.annotation else []

    def add_vote(self, finding: str, rater: str, value: str, where: Text) -> None:
        """Record a rater's grade. Raise if they already gave another."""
        if self.votes.setdefault(finding, {}).setdefault(rater, value) != value:
            raise FormatError(fault_at(where, SECOND_VOTE.format(photo=self.path.name, finding=finding)))

    def merge(self, other: "Sample") -> None:
        """Add what another row or file tells of the same photo. Raise if they disagree."""
        for name, word in SINGLE_FACTS.items():
            known, told = getattr(self, name), getattr(other, name)
            if known and told and known != told:
                fault = CONFLICT.format(photo=self.path.name, fact=word, where=self.where)
                raise FormatError(fault_at(other.where, fault))
            setattr(self, name, known or told)
        for finding, votes in other.votes.items():
            for rater, value in votes.items():
                self.add_vote(finding, rater, value, other.where)

    def tally(self, finding: str, values: tuple[str, ...]) -> Floats:
        """Count the raters' votes for each value, leaving out any consensus."""
        counts = Counter(value for rater, value in self.votes.get(finding, {}).items() if rater != CONSENSUS)
        return np.array([counts[value] for value in values])

    def shares(self, finding: str) -> dict[str, float]:
        """Each value's share of the votes. A consensus has all of them."""
        votes = self.votes.get(finding, {})
        counted = [votes[CONSENSUS]] if CONSENSUS in votes else list(votes.values())
        return {value: counted.count(value) / len(counted) for value in counted}

    def grade(self, finding: str) -> str:
        """The value with the largest share; empty if there is none, or if the raters tie."""
        shares = self.shares(finding)
        best = [value for value, share in shares.items() if share == max(shares.values())]
        return best[0] if len(best) == 1 else ""


@dataclass(frozen=True)
class Labels:
    """A data set."""

    samples: list[Sample]
    values: dict[str, tuple[str, ...]]  # of each finding, as far as the labels have them
    named: frozenset[str] = frozenset()  # findings that the user asked for by name
    model_labelled: frozenset[str] = frozenset()  # findings whose labels a model made
    unused: tuple[str, ...] = ()  # columns that were not taken for findings

    @property
    def kinds(self) -> list[str]:
        """The kinds of mark of which any is drawn."""
        return sorted({kind for sample in self.samples for kind in sample.kinds if sample.boxes(kind)})
