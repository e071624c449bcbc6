"""Every source's grades, as targets on shared scales. Each source has its own cut-offs on a scale."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from recipes.data import Example
from tonguescope.datasets.tables import read_table
from tonguescope.imaging.arrays import Floats
from tonguescope.models.layout import SHARE_GAIN

RATED_SET = "tonguexpert"
PANEL, PEOPLE = "panel", "people"


@dataclass(frozen=True)
class Rubric:
    """How one source grades one scale: the label's column, and the values of each step from low to high."""

    source: str
    scale: str
    column: str
    steps: tuple[str, ...]  # a step's values are parted by spaces; a value in no step says nothing of this scale
    weight: float = 1.0

    def step_of(self, value: str) -> int | None:
        return next((index for index, step in enumerate(self.steps) if value in step.split()), None)


YES_NO, SEVERITY, RATED_SEVERITY = ("no", "yes"), ("none", "mild", "severe"), ("none", "light", "severe")
YELLOWS = ("white", "light_yellow", "yellow")
RUBRICS = (
    Rubric(PANEL, "redness", "body_color", ("pale", "light_red", "red", "crimson"), 1.3),
    Rubric(PANEL, "duskiness", "body_color", ("pale light_red red crimson", "dusky", "purple"), 1.3),
    Rubric(PANEL, "yellowness", "coating_color", YELLOWS),
    Rubric(PANEL, "blackness", "coating_color", (" ".join(YELLOWS), "gray_black"), 1.5),
    Rubric(PANEL, "coating_thickness", "coating_thickness", ("none", "thin", "thick")),
    Rubric(PANEL, "greasiness", "greasy", YES_NO),
    Rubric(PANEL, "peeling", "peeled", YES_NO, 1.5),
    Rubric(PANEL, "moisture", "moisture", ("dry", "moist", "watery"), 0.7),
    Rubric(PANEL, "fissures", "fissures", SEVERITY),
    Rubric(PANEL, "tooth_marks", "tooth_marks", SEVERITY, 0.6),
    Rubric(PANEL, "spots", "spots", YES_NO, 1.3),
    Rubric(PANEL, "petechiae", "petechiae", YES_NO),
    Rubric(PANEL, "shape", "shape", ("thin", "normal", "swollen")),
    Rubric(PANEL, "red_tip", "red_tip", YES_NO, 1.2),
    Rubric(PEOPLE, "redness", "body_color", ("light", "regular", "dark"), 0.6),
    Rubric(PEOPLE, "yellowness", "coating_color", YELLOWS, 0.6),
    Rubric(PEOPLE, "fissures", "fissures", RATED_SEVERITY, 0.7),
    Rubric(PEOPLE, "tooth_marks", "tooth_marks", RATED_SEVERITY),
    Rubric(PEOPLE, "greasiness", "greasy", ("non_greasy", "greasy", "greasy_thick"), 0.3),
    Rubric(PEOPLE, "rated_device", "device", ("other", RATED_SET), 0.15),
)
# Each cut-off, as its rubric and the step that it lies above.
CUTOFFS = tuple((rubric, step) for rubric in RUBRICS for step in range(len(rubric.steps) - 1))
AMOUNTS = ("coating_share", "fissure_count", "tooth_mark_count")


def columns_of(source: str, scale: str) -> list[int]:
    """Where one source's cut-offs on a scale lie among CUTOFFS."""
    return [index for index, (rubric, _) in enumerate(CUTOFFS) if (rubric.source, rubric.scale) == (source, scale)]


@cache
def read_panel(folder: Path) -> dict[str, list[dict[str, str]]]:
    looks = defaultdict(list)
    if (table := folder / "model_panel.csv").exists():
        for _, cells in read_table(table, "utf-8"):
            looks[cells["photo"]].append(cells)
    return dict(looks)


def panel_looks(example: Example) -> list[dict[str, str]]:
    """The model panel's grades of a photo, a row for each look."""
    return read_panel(example.folder).get(example["photo"], [])


def grades_of(example: Example, rubric: Rubric) -> list[str]:
    if rubric.source == PANEL:
        return [look[rubric.column] for look in panel_looks(example)]
    if rubric.column == "device":
        return [RATED_SET if example.source == RATED_SET else "other"]
    # The authors' model was fitted to their raters, and ranks tongues as they do.
    return [example[rubric.column] or example[f"model_{rubric.column}"]]


def targets_of(grades: dict[Rubric, list[str]], amounts: Sequence[float] | None) -> dict[str, Floats]:
    """What a network should give for these grades and amounts.

    For each cut-off, `targets` is the share of the grades that lie above it, and `known` the share that say
    anything of it. Unknown amounts are NaN.
    """
    targets, known = np.zeros((2, len(CUTOFFS)), np.float32)
    for index, (rubric, cutoff) in enumerate(CUTOFFS):
        given = grades.get(rubric, [])
        if steps := [step for grade in given if (step := rubric.step_of(grade)) is not None]:
            targets[index], known[index] = np.mean(np.greater(steps, cutoff)), len(steps) / len(given)
    share, *counts = amounts or [np.nan] * len(AMOUNTS)
    return {"targets": targets, "known": known, "amounts": np.array([SHARE_GAIN * share, *np.sqrt(counts)], np.float32)}


def example_targets(example: Example) -> dict[str, Floats]:
    amounts = [float(example[f"model_{name}"] or 0) for name in AMOUNTS] if example["model_coating_share"] else None
    return targets_of({rubric: grades_of(example, rubric) for rubric in RUBRICS}, amounts)


def raters_targets(example: Example) -> dict[str, Floats]:
    """The targets of only the grades that a person gave."""
    return targets_of({rubric: [example[rubric.column]] for rubric in RUBRICS if rubric.source == PEOPLE}, None)


def look_targets(look: dict[str, str], amounts: Sequence[float]) -> dict[str, Floats]:
    """The targets of one set of grades in the panel's words."""
    return targets_of({rubric: [look[rubric.column]] for rubric in RUBRICS if rubric.source == PANEL}, amounts)
