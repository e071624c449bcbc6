"""The learned grades: the network's scores and measured colour, through the card's calibrated heads."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tonguescope.calibration.correction import Correction
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import lab_to_linear
from tonguescope.models.card import Card, Head
from tonguescope.models.layout import GRADES
from tonguescope.result import Evidence, Finding
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.signs.reading import learned


def features_of(surface: Surface) -> dict[str, float]:
    """The network's scores, the extent of its marks, and colours in stops, which a lamp only shifts."""
    features = dict(surface.view.scores)
    features |= {f"{kind}_extent": float(surface.view.chances[kind].sum()) ** 0.5 for kind in ("fissure", "tooth_mark")}
    for part, lab in (("body", surface.body_lab), ("coating", surface.coating_lab)):
        red, green, blue = np.log2(lab_to_linear(lab).clip(1e-3)).tolist()
        features |= {f"{part}_level": green, f"{part}_red": red - green, f"{part}_blue": blue - green}
    return features


@dataclass(frozen=True)
class Grader:
    surface: Surface
    card: Card
    correction: Correction

    @cached_property
    def features(self) -> dict[str, float]:
        return features_of(self.surface)

    @property
    def light_is_known(self) -> bool:
        return self.correction.color.is_calibrated

    @cached_property
    def is_familiar(self) -> bool:
        """The colours are like those of the photos that people graded."""
        return not self.correction.gives_true_color and self.card.rated_device.holds(self.features)

    def head(self, grade: str) -> Head:
        if self.correction.gives_true_color:
            return self.card.heads.get(f"{grade}@true", self.card.heads[grade])
        return self.card.heads[grade if self.is_familiar else f"{grade}@unknown"]

    def probabilities(self, grade: str) -> tuple[Floats, Floats]:
        """For each of the grade's classes: its probability, and whether it cannot be ruled out."""
        head = self.head(grade)
        chances = head.probabilities(self.features)
        if self.correction.gives_true_color and not self.light_is_known:
            # An estimated profile improves the best guess, but rules nothing more out.
            wary = self.card.heads[f"{grade}@unknown"]
            return chances, wary.probabilities(self.features) >= wary.floor
        return chances, chances >= head.floor

    def grade(self, grade: str, evidence: Evidence, groups: dict[str, dict[str, float]] | None = None) -> Finding:
        """`groups` gives the values that a class stands for, where they are not the class itself."""
        return learned(
            [(groups or {}).get(name, {name: 1.0}) for name in GRADES[grade]],
            *self.probabilities(grade),
            evidence,
        )

    def presence(self, grade: str) -> Finding:
        """No rater ever said `none`, so only a model stands behind that value."""
        finding = self.grade(grade, "rated")
        return replace(finding, evidence="agreement") if finding.value == "none" else finding
