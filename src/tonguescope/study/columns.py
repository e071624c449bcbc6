"""The table's columns, what each means, and a result's cells in them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tonguescope import Analysis
from tonguescope.language import Text
from tonguescope.language.codebook import COLUMN_MEANINGS, COUNT_OF, FINDING_PARTS, VERSION_OF, measure_name
from tonguescope.models.manifest import Manifest
from tonguescope.signs import FINDINGS, MARKS, MEASUREMENTS, mark_kind, sign_of
from tonguescope.signs.research import research_dictionary
from tonguescope.signs.sign import COUNT, Measure, Sign

Row = dict[str, Any]

FIRST: dict[str, type[str] | type[float]] = {
    "status": str,
    "reason": str,
    "duplicate_of": str,
    "corrected": str,
    "description": str,
    "sureness": float,
    "width": float,
    "height": float,
    "camera_model": str,
    "color_method": str,
    "color_error": float,
    "color_profile": str,
}
LAST = ("mask_file", "picture_file", "sha256")
# Programs rely on these version columns, so they stay even where there is no such model.
RELEASED_VERSIONS = ("tonguescope", "frame", "crop", "face", "card", "own")


@dataclass(frozen=True)
class Column:
    kind: type[str] | type[float]
    name: Text
    values: dict[str, Text] | None = None  # of a finding
    measure: Measure | None = None


def column_of(finding: str) -> str:
    """A finding's column. A user may have given a custom finding the name of another column."""
    return f"own_{finding}" if finding in FIRST or finding in MEASUREMENTS or finding in (*LAST, "photo") else finding


def signs_in(custom: Manifest) -> dict[str, Sign[Any]]:
    """Every finding that these models can give, by its column."""
    added = {name: sign_of(name, head.values) for name, head in custom.heads.items()}
    return {column_of(name): sign for name, sign in (FINDINGS | added).items()}


def finding_columns(column: str, sign: Sign[Any]) -> dict[str, Column]:
    names = {part: text.format(finding=sign.name) for part, text in FINDING_PARTS.items() if part != "value"}
    return {
        column: Column(str, sign.name, sign.values),
        f"{column}_candidates": Column(str, names["candidates"]),
        f"{column}_probability": Column(float, names["probability"]),
        **{
            f"{column}_probability_{value}": Column(float, FINDING_PARTS["value"].format(finding=sign.name, value=text))
            for value, text in sign.values.items()
        },
    }


def measure_columns(kinds: Collection[str], research: bool) -> dict[str, Column]:
    counts = {f"{kind}_count": COUNT_OF.format(mark=mark_kind(kind).name) for kind in (*MARKS, *sorted(kinds))}
    measures = MEASUREMENTS | {
        f"{kind}_count": Measure(COUNT, counts[f"{kind}_count"].en) for kind in sorted(kinds) if kind not in MARKS
    }
    if research:
        parts = ("tongue", "body", "coating")
        measures |= {f"{part}_{name}": measure for part in parts for name, measure in research_dictionary().items()}
    return {
        name: Column(float, counts.get(name) or measure_name(name), measure=measure)
        for name, measure in measures.items()
    }


def result_columns(
    custom: Manifest, kinds: Collection[str], research: bool, models: Iterable[str]
) -> dict[str, Column]:
    """Our columns. They depend on the models and options, and never on what the photos show."""
    columns = {name: Column(kind, COLUMN_MEANINGS[name]) for name, kind in FIRST.items()}
    for column, sign in signs_in(custom).items():
        columns |= finding_columns(column, sign)
    return {
        **columns,
        **measure_columns({*custom.detectors, *kinds}, research),
        **{name: Column(str, COLUMN_MEANINGS[name]) for name in LAST},
        **{f"{name}_version": Column(str, VERSION_OF.format(name=name)) for name in (*RELEASED_VERSIONS, *models)},
    }


def carried_name(name: str, ours: Collection[str], listed: Collection[str]) -> str:
    """The table's name for a list's own column. A list's grade must not be mistaken for ours."""
    carried = name
    while carried in ours or (carried != name and carried in listed):
        carried = f"listed_{carried}"
    return carried


def listed_column(name: str) -> Column:
    return Column(str, COLUMN_MEANINGS["listed"].format(name=name))


def sureness(result: Analysis, custom: Manifest) -> float:
    """A score for ranking photos. A doubtful outline casts doubt on all else, so it weighs more than any one grade."""
    names = {name for name, sign in FINDINGS.items() if sign.part == "tongue"} | custom.heads.keys()
    probabilities = [
        (found.probabilities[found.value] if found.probabilities else 1 / len(found.candidates)) if found else 0
        for found in map(result.findings.get, sorted(names))
    ]
    return round(float(np.mean(probabilities) * result.measurements.get("outline_sureness", 0) ** 4), 4)


def cells_of(result: Analysis, custom: Manifest) -> Row:
    row: Row = {
        "status": "usable" if result.quality.ok else "unusable",
        "reason": "|".join(result.quality.codes),
        "sureness": sureness(result, custom) if result.tongue else None,
        "width": result.size[0],
        "height": result.size[1],
        "color_method": result.color.method,
        "color_error": result.color.error,
        "color_profile": result.color.profile,
        **result.measurements,
    }
    for name, finding in result.findings.items():
        column, probabilities = column_of(name), finding.probabilities or {}
        row[column] = finding.value
        row[f"{column}_candidates"] = "|".join(finding.candidates)
        row[f"{column}_probability"] = probabilities.get(finding.value)
        row |= {f"{column}_probability_{value}": probability for value, probability in probabilities.items()}
    return row
