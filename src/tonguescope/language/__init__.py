"""The words that are not any one sign's, in every language."""

from tonguescope.language.problems import PROBLEMS
from tonguescope.language.tags import LANGUAGE_NAMES, Language, html_lang, language_of
from tonguescope.language.terms import EVIDENCE, FACE_REGIONS, TONGUE_REGIONS
from tonguescope.language.text import Text

__all__ = [
    "EVIDENCE",
    "FACE_REGIONS",
    "LANGUAGE_NAMES",
    "PROBLEMS",
    "TONGUE_REGIONS",
    "Language",
    "Text",
    "html_lang",
    "language_of",
]
