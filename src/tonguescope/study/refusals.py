"""Errors of `batch`, `export` and `grade`, by their codes."""

from tonguescope.errors import TonguescopeError
from tonguescope.language import grading, study_messages

REFUSALS = study_messages.REFUSALS | grading.REFUSALS


def refusal(code: str, **parts: object) -> TonguescopeError:
    return TonguescopeError(REFUSALS[code].format(**parts), code)
