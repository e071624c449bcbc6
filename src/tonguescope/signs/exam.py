"""What the signs are read from."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.result import Analysis, Finding
from tonguescope.segmentation.face.regions import FaceView
from tonguescope.segmentation.tongue.surface import Surface
from tonguescope.segmentation.tongue.view import GRID


@dataclass(frozen=True)
class TongueExam:
    surface: Surface
    # What the models' heads say. A learned sign marks and measures what its finding speaks of.
    findings: dict[str, Finding] = field(default_factory=dict)
    score_maps: dict[str, Floats] = field(default_factory=dict)
    in_true_color: bool = False

    def value(self, finding: str) -> str:
        return self.findings[finding].value

    def expected_count(self, *scores: str) -> int:
        """How many of a sign the networks expect, given that there are some. Each score is a count's square root."""
        return max(1, round(max(float(np.mean([self.score_maps[name].sum() for name in scores])), 0) ** 2))

    def saliency(self, scale: str) -> Floats:
        """Where on the grid a scale's score comes from: 1 where it is raised most, and 0 where it is not raised."""
        cells = self.score_maps[scale]
        cells = cv2.GaussianBlur(np.maximum(cells - np.median(cells), 0), (3, 3), 0.8)
        return np.asarray(cv2.resize(cells / max(cells.max(), 1e-9), (GRID, GRID)))


@dataclass(frozen=True)
class FaceExam:
    view: FaceView
    baseline: Analysis | None  # the same person's earlier result
    calibrated: bool
