"""What a sign declares. Tables, words, the schema, the app and the docs all derive from these declarations."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeAlias, TypeVar

from tonguescope.language import PROBLEMS, Text
from tonguescope.signs.reading import Reading

Exam = TypeVar("Exam")
Part: TypeAlias = Literal["tongue", "underside", "face"]

# Kinds of problem with a photo, from which a sign names those that undermine it.
NO_TONGUE = frozenset({"tongue_not_out", "wrong_side", "several_tongues"})
NO_FACE = frozenset({"no_face", "several_faces"})
EXPOSURE = frozenset({"too_dark", "too_bright"})
LOST_DETAIL = frozenset({"too_small", "blurred"})
FALSE_COLOR = frozenset({"color_cast", "not_color"})
# All but the face's problems and a cast, which spoils only what is judged by its hue.
SPOILED_SURFACE = NO_TONGUE | EXPOSURE | LOST_DETAIL | {"tongue_cut_off", "glare", "not_color"}
SPOILED_TONGUE_COLOR = NO_TONGUE | EXPOSURE | FALSE_COLOR | {"glare", "shadow"}
SPOILED_FACE_COLOR = NO_FACE | EXPOSURE | FALSE_COLOR

SHARE, WIDTHS, COUNT = "share, 0 to 1", "tongue widths", "count"
NOTHING = Text("", "")
MARKED = Text("{value:.0f} marked", "标出 {value:.0f} 处")
INDEX = Text("index {value:.1f}", "指数 {value:.1f}")
REDNESS = Text("redness a* {value:.0f}", "红度 a* {value:.0f}")


@dataclass(frozen=True)
class Measure:
    unit: str
    meaning: str
    shown_as: Text | None = None  # beside its finding, around {value}


@dataclass(frozen=True)
class MarkKind:
    name: Text
    values: tuple[str, ...]  # of the finding, that go with this mark
    ink: str  # for drawing; chosen to stand out on red, and apart for the colour-blind
    measurements: tuple[str, ...] = ()  # those taken on these marks, which are 0 without them
    finding: str = ""  # filled in from the sign


@dataclass(frozen=True, kw_only=True)
class Sign(Generic[Exam]):
    """One thing to read from a photo. With no `values`, it gives measurements and no finding."""

    key: str
    name: Text
    part: Part
    order: int  # its place in results and tables
    undermined_by: frozenset[str]  # the problems that withhold it, with its marks and measurements
    read: Callable[[Exam], Reading]
    values: dict[str, Text] = field(default_factory=dict)
    ordinary: tuple[str, ...] = ()  # the values that call for no remark
    explanation: Text = NOTHING  # one plain sentence, for a patient
    # The values that are steps of one scale, from low to high. Candidates are neighbours on these.
    scales: tuple[tuple[str, ...], ...] = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)  # coarser classes that labels may use
    # Any value but an ordinary one makes sense only if each of these findings has one of these values.
    requires: dict[str, tuple[str, ...]] = field(default_factory=dict)
    measurements: dict[str, Measure] = field(default_factory=dict)
    measurement: str = ""  # the one shown beside the finding
    marks: dict[str, MarkKind] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := self.undermined_by - PROBLEMS.keys():
            raise ValueError(f"{self.key} names a problem that does not exist: {min(unknown)}")


def lab_measures(places: dict[str, str], shown: dict[str, Text] | None = None) -> dict[str, Measure]:
    """Declare the mean L*, a* and b* of each place. `shown` has the wording of any that stands beside a finding."""
    return {
        (key := f"{name}_lab_{axis}"): Measure("CIELAB, D65", f"Mean {symbol} of {place}.", (shown or {}).get(key))
        for name, place in places.items()
        for axis, symbol in zip("lab", ("L*", "a*", "b*"), strict=True)
    }
