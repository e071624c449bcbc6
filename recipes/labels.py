"""The data's grades, in the networks' terms."""

from recipes.data import Example
from tonguescope.models.layout import CLASS_OF

UNGRADED = {"gray_black", "black_yellow"}  # measured, not learned
RENAMED = {
    ("body_color", "light"): "pale",
    ("body_color", "regular"): "light_red",
    ("fissures", "light"): "mild",
    ("tooth_marks", "light"): "mild",
}


def class_of(value: str) -> str:
    return CLASS_OF.get(value, value)


def grade_in(example: Example, column: str, name: str) -> str:
    value = example[column]
    return "" if value in UNGRADED else class_of(RENAMED.get((name, value), value))


def rated_grade(example: Example, name: str) -> str:
    """A person's grade, or empty."""
    return grade_in(example, name, name)


def model_grade(example: Example, name: str) -> str:
    return grade_in(example, f"model_{name}", name)


def grade_of(example: Example, name: str) -> str:
    return rated_grade(example, name) or model_grade(example, name)
