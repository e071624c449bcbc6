"""The data's grades, in the networks' terms."""

from recipes.data import RATED, Example
from tonguescope.models.layout import CLASS_OF

UNGRADED = {"gray_black", "black_yellow"}  # measured, not learned


def class_of(value: str) -> str:
    return CLASS_OF.get(value, value)


def class_in(example: Example, column: str) -> str:
    value = example.grade(column)
    return "" if value in UNGRADED else class_of(value)


def rated_grade(example: Example, name: str) -> str:
    """A person's grade, or empty."""
    return class_in(example, name)


def model_grade(example: Example, name: str) -> str:
    """A model's grade, or empty. Greasiness keeps the data's own scale."""
    return class_in(example, f"model_{name}") if name in RATED else example[f"model_{name}"]


def grade_of(example: Example, name: str) -> str:
    return rated_grade(example, name) or model_grade(example, name)
