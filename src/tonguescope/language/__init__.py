"""The words that are not any one sign's, in every language."""

from tonguescope.language.problems import PROBLEMS
from tonguescope.language.terms import EVIDENCE, FACE_REGIONS, TONGUE_REGIONS
from tonguescope.language.text import Language, Text

__all__ = ["EVIDENCE", "FACE_REGIONS", "PROBLEMS", "TONGUE_REGIONS", "Language", "Text"]
