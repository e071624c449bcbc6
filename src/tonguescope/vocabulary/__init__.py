"""Every term, in both languages, once."""

from tonguescope.vocabulary.findings import (
    EVIDENCE,
    FACE_REGIONS,
    FINDINGS,
    MARKS,
    TONGUE_REGIONS,
    finding_term,
    mark_term,
)
from tonguescope.vocabulary.problems import PROBLEMS
from tonguescope.vocabulary.text import Language, Text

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
