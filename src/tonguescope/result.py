"""What an analysis gives. Every position is in the upright photo's pixels."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask, Points
from tonguescope.imaging.geometry import fill
from tonguescope.language import PROBLEMS, Text
from tonguescope.migrations import result_since_version1
from tonguescope.stored import Stored

Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]
Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom
Evidence: TypeAlias = Literal["rated", "agreement", "measured", "practitioner"]  # the last only in the app
ColorMethod: TypeAlias = Literal["chart", "white", "profile", "gray_world", "none"]


def polygon_of(points: Points) -> Polygon:
    return tuple(map(tuple, points.round(2).tolist()))


def box_of(points: Points) -> Box:
    left, top, right, bottom = np.concatenate([points.min(0), points.max(0)]).round(2).tolist()
    return left, top, right, bottom


@dataclass(frozen=True)
class Problem:
    code: str
    advice: Text  # .en and .zh


@dataclass(frozen=True)
class Quality(Stored):
    FORMAT = "tonguescope check"
    VERSION = 1

    ok: bool
    problems: tuple[Problem, ...]

    @classmethod
    def of(cls, codes: set[str]) -> "Quality":
        """The problems come in the order in which to put them right."""
        return cls(not codes, tuple(Problem(code, term.advice) for code, term in PROBLEMS.items() if code in codes))

    @property
    def codes(self) -> list[str]:
        return [problem.code for problem in self.problems]


@dataclass(frozen=True)
class Color:
    """How the photo's colour was corrected."""

    method: ColorMethod = "none"
    error: float | None = None  # mean ΔE00 on chart patches that were left out of the fit
    estimated: bool = False  # the profile was made from photos of tongues, not from a chart
    profile: str | None = None  # its name
    chart: Polygon | None = None  # the corners of a chart that was found, used or not
    # Why a chart in view was not applied.
    unused_chart: Literal["unknown_kind", "unreadable", "exposure", "poor_fit"] | None = None

    @property
    def is_calibrated(self) -> bool:
        """Whether a chart stands behind the colours, so that they can be compared with another photo's."""
        return self.method in ("chart", "profile") and not self.estimated


@dataclass(frozen=True)
class Tongue:
    outline: Polygon
    box: Box
    lean: float  # degrees clockwise from hanging straight down
    photo_size: tuple[int, int]
    regions: dict[str, Polygon] = field(default_factory=dict)

    @cached_property
    def mask(self) -> Mask:
        return fill(np.array(self.outline), self.photo_size)


@dataclass(frozen=True)
class Face:
    box: Box
    eyes_open: bool
    smiling: bool
    regions: dict[str, Polygon] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    value: str
    candidates: tuple[str, ...]  # the values that cannot be ruled out, best first
    probabilities: dict[str, float] | None
    evidence: Evidence


@dataclass(frozen=True)
class Mark:
    kind: str
    box: Box
    shape: Polygon
    score: float  # ranks the marks of one kind; it is not a probability
    region: str | None = None
    length: float | None = None  # in tongue widths, for fissures and veins
    width: float | None = None


@dataclass(frozen=True)
class HeatMap:
    """Each cell's part in the lead of a grade's value over the others, in log odds."""

    corners: Polygon  # of the grid: its top left first, then clockwise
    cells: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Burst:
    """Which frames stand behind a pooled result. They are numbered from 0, in the order given."""

    count: int
    used: tuple[int, ...]
    shown: int  # every position in the result is in this frame


@dataclass(frozen=True)
class Analysis(Stored):
    FORMAT = "tonguescope result"
    VERSION = 2
    MIGRATIONS = (result_since_version1,)

    size: tuple[int, int]  # the upright photo's width and height
    quality: Quality
    color: Color
    tongue: Tongue | None
    face: Face | None
    findings: dict[str, Finding]
    marks: tuple[Mark, ...]
    measurements: dict[str, float]
    heat_maps: dict[str, HeatMap]
    models: dict[str, str]  # what made this result, and the version of each
    burst: Burst | None = None  # set by `analyze_frames`

    def lab(self, place: str) -> Floats | None:
        """The measured L*, a* and b* of a part or region, such as "body" or "tip"; None if it did not show."""
        keys = [f"{place}_lab_{axis}" for axis in "lab"]
        return np.array([self.measurements[key] for key in keys]) if keys[0] in self.measurements else None

    def _repr_png_(self) -> bytes | None:
        """Show in a notebook as a sketch of the outline and the marks."""
        from tonguescope.render import sketch  # the one import against the flow, since a notebook asks the result

        return sketch(self)._repr_png_()
