"""Every term, in both languages, once."""

from tonguescope.language.findings import (
    EVIDENCE,
    FACE_REGIONS,
    FINDINGS,
    MARKS,
    TONGUE_REGIONS,
    finding_term,
    mark_term,
)
from tonguescope.language.problems import PROBLEMS
from tonguescope.language.text import Language, Text

__all__ = [
    "EVIDENCE",
    "FACE_REGIONS",
    "FINDINGS",
    "MARKS",
    "PROBLEMS",
    "TONGUE_REGIONS",
    "Language",
    "Text",
    "finding_term",
    "mark_term",
]
