"""What the signs are read from: a tongue with the models' outputs for it, and a face."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tonguescope.calibration.correction import Correction
from tonguescope.errors import FormatError
from tonguescope.imaging import Photo
from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import lab_to_linear
from tonguescope.imaging.geometry import transform
from tonguescope.models.heads import SoftmaxHead, quick_scores
from tonguescope.models.layout import DARK_BODIES, GRADES
from tonguescope.models.scene import Sighting
from tonguescope.models.sessions import Networks
from tonguescope.models.version1 import Head
from tonguescope.result import Analysis, Evidence, Finding, Mark
from tonguescope.segmentation.custom_view import CustomView, view_with_custom
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.segmentation.tongue.surface import Surface, map_surface
from tonguescope.segmentation.tongue.view import view_tongue
from tonguescope.signs.marking import mark
from tonguescope.signs.reading import learned
from tonguescope.signs.research import research_measurements


@dataclass(frozen=True)
class FaceExam:
    view: FaceView
    baseline: Analysis | None  # the same person's earlier result
    calibrated: bool


def features_of(surface: Surface) -> dict[str, float]:
    """The network's scores, the extent of its marks, and colours in stops, which a lamp only shifts."""
    features = dict(surface.view.scores)
    features |= {
        f"{kind}_extent": float(surface.view.probabilities[kind].sum()) ** 0.5 for kind in ("fissure", "tooth_mark")
    }
    for part, lab in (("body", surface.body_lab), ("coating", surface.coating_lab)):
        red, green, blue = np.log2(lab_to_linear(lab).clip(1e-3)).tolist()
        features |= {f"{part}_level": green, f"{part}_red": red - green, f"{part}_blue": blue - green}
    return features


def examine_tongue(networks: Networks, photo: Photo, sighting: Sighting, correction: Correction) -> "TongueExam":
    """Cut the tongue out, run the networks on it and map its surface."""
    custom = view_with_custom(networks, photo, sighting, correction.apply)
    if custom and networks.custom.outline:
        sighting = custom.outlined(sighting)
    return TongueExam(
        map_surface(view_tongue(networks, photo, sighting, correction.apply)), networks, correction, custom
    )


@dataclass(frozen=True)
class TongueExam:
    surface: Surface
    networks: Networks
    correction: Correction
    custom: CustomView | None

    @cached_property
    def features(self) -> dict[str, float]:
        return features_of(self.surface)

    @cached_property
    def research(self) -> dict[str, float]:
        return {name: round(float(value), 4) for name, value in research_measurements(self.surface).items()}

    def predictions(self, measurements: dict[str, float]) -> tuple[dict[str, Finding], list[Mark]]:
        """What each of the manifest's heads and detectors gives."""
        manifest, to_grid = self.networks.custom, np.linalg.inv(self.surface.view.to_photo)
        try:
            return {name: self.classify(name, head, measurements) for name, head in manifest.heads.items()}, [
                mark(self.surface, kind, transform(to_grid, corners), score)
                for kind, detector in manifest.detectors.items()
                for score, corners in (self.custom.boxes(detector) if self.custom else ())
            ]
        except (IndexError, ValueError) as error:
            raise FormatError(f"The files in {self.networks.folder} do not belong together.") from error

    def classify(self, name: str, head: SoftmaxHead, measurements: dict[str, float]) -> Finding:
        if self.custom and not head.measurements:
            scores = self.custom.grades[head.index : head.index + len(head.values)]
        else:
            known = measurements | self.research
            row = np.array([[known.get(key, usual) for key, usual in head.measurements.items()]], np.float32)
            scores = quick_scores(self.networks.run(head.network, measurements=row)[1][0])
        groups = [{DARK_BODIES[0] if (name, value) == ("body_color", "dark") else value: 1.0} for value in head.values]
        probabilities = head.probabilities(scores.astype(float))
        return learned(groups, probabilities, probabilities >= head.conformal_threshold, head.evidence)

    @property
    def light_is_known(self) -> bool:
        return self.correction.color.is_calibrated

    @cached_property
    def is_familiar(self) -> bool:
        """The colours are like those of the photos that people graded."""
        return not self.correction.gives_true_color and self.networks.card.rated_device.holds(self.features)

    def head(self, grade: str) -> Head:
        heads = self.networks.card.heads
        if self.correction.gives_true_color:
            return heads.get(f"{grade}@true", heads[grade])
        return heads[grade if self.is_familiar else f"{grade}@unknown"]

    def probabilities(self, grade: str) -> tuple[Floats, Floats]:
        """For each of the grade's classes: its probability, and whether it cannot be ruled out."""
        head = self.head(grade)
        chances = head.probabilities(self.features)
        if self.correction.gives_true_color and not self.light_is_known:
            # An estimated profile improves the best guess, but rules nothing more out.
            wary = self.networks.card.heads[f"{grade}@unknown"]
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
