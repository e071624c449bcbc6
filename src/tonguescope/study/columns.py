"""The table's columns, and a result's cells in them."""

from collections.abc import Collection

import numpy as np

from tonguescope import Analysis
from tonguescope.datasets.table_writers import Columns
from tonguescope.models.manifest import Manifest
from tonguescope.signs import FINDINGS, MARKS, MEASUREMENTS
from tonguescope.signs.research import research_dictionary

Row = dict[str, str | float | None]

FIRST: Columns = {
    "status": str,
    "reason": str,
    "duplicate_of": str,
    "corrected": str,
    "sureness": float,
    "width": float,
    "height": float,
    "color_method": str,
    "color_error": float,
    "color_profile": str,
}
LAST = ("mask_file", "picture_file", "sha256")
VERSIONS = ("tonguescope", "frame", "crop", "face", "card", "own")
GRADED = ("body_color", "coating_color", "fissures", "tooth_marks")


def column_of(finding: str) -> str:
    """A user may have given their finding the name of another column."""
    return f"own_{finding}" if finding in (*FIRST, *LAST, *MEASUREMENTS, "photo") else finding


def result_columns(own: Manifest, kinds: Collection[str], research: bool) -> Columns:
    """The same for every run with these models and options, whatever the photos show."""
    parts = {"": str, "_candidates": str, "_probability": float}
    numbers = [
        *MEASUREMENTS,
        *(f"{kind}_count" for kind in sorted({*own.detectors, *kinds} - MARKS.keys())),
        *(f"{part}_{name}" for part in ("tongue", "body", "coating") for name in research_dictionary() if research),
    ]
    return {
        **FIRST,
        **{column_of(name) + part: kind for name in (*FINDINGS, *own.heads) for part, kind in parts.items()},
        **dict.fromkeys(numbers, float),
        **dict.fromkeys((*LAST, *(f"{name}_version" for name in VERSIONS)), str),
    }


def sureness(result: Analysis, own: Manifest) -> float:
    """For ranking. A doubtful outline casts doubt on all else, so it counts for more than any one grade."""
    findings = [result.findings.get(name) for name in dict.fromkeys((*GRADED, *own.heads))]
    chances = [(f.probabilities[f.value] if f.probabilities else 1 / len(f.candidates)) if f else 0 for f in findings]
    return round(float(np.mean(chances) * result.measurements.get("outline_sureness", 0) ** 4), 4)


def cells_of(result: Analysis, own: Manifest) -> Row:
    row: Row = {
        "status": "usable" if result.quality.ok else "unusable",
        "reason": "|".join(result.quality.codes),
        "sureness": sureness(result, own) if result.tongue else None,
        "width": result.size[0],
        "height": result.size[1],
        "color_method": result.color.method,
        "color_error": result.color.error,
        "color_profile": result.color.profile,
        **result.measurements,
    }
    for name, finding in result.findings.items():
        row[column_of(name)] = finding.value
        row[f"{column_of(name)}_candidates"] = "|".join(finding.candidates)
        row[f"{column_of(name)}_probability"] = finding.probabilities[finding.value] if finding.probabilities else None
    return row
