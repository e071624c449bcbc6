"""The data's grades, in the networks' terms."""

from tonguescope.training.data import Example

RENAMED = {
    ("body_color", "light"): "pale",
    ("body_color", "regular"): "light_red",
    ("fissures", "light"): "mild",
    ("tooth_marks", "light"): "mild",
}


def rated_grade(example: Example, name: str) -> str:
    """A person's grade, or empty."""
    return RENAMED.get((name, example[name]), example[name])


def model_grade(example: Example, name: str) -> str:
    value = example[f"model_{name}"]
    return RENAMED.get((name, value), value)


def grade_of(example: Example, name: str) -> str:
    return rated_grade(example, name) or model_grade(example, name)
