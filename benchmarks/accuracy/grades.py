"""The four rated grades."""

from collections.abc import Callable, Sequence

from benchmarks.accuracy.study import Study, relit, value_of
from benchmarks.figures import mean, mean_of_means, rate, table
from recipes.data import Example
from recipes.labels import class_of, model_grade, rated_grade
from tonguescope import Analysis

RATED = ("body_color", "coating_color", "fissures", "tooth_marks")
Results = Callable[[Example], Analysis]


def candidate_classes(result: Analysis, name: str) -> set[str]:
    return set(map(class_of, result.findings[name].candidates)) if name in result.findings else set()


def right(examples: Sequence[Example], name: str, results: Results) -> list[float]:
    """A withheld finding counts as wrong."""
    return [class_of(value_of(results(e), name)) == rated_grade(e, name) for e in examples if rated_grade(e, name)]


def held(examples: Sequence[Example], name: str, results: Results) -> list[float]:
    return [rated_grade(e, name) in candidate_classes(results(e), name) for e in examples if rated_grade(e, name)]


def sizes(examples: Sequence[Example], name: str, results: Results) -> list[float]:
    return [len(classes) for e in examples if (classes := candidate_classes(results(e), name))]


def grades(study: Study) -> str:
    rated, wild = study.tongues("tonguexpert"), study.tongues("wild")

    def under_other_light(example: Example) -> Analysis:
        return study.result(example, relit)

    def same(examples: list[Example], name: str) -> list[float]:
        return [value_of(study.result(e), name) == value_of(under_other_light(e), name) for e in examples]

    measures = {
        "accuracy": [right(rated, name, study.result) for name in RATED],
        "accuracy, relit": [right(rated, name, under_other_light) for name in RATED],
        "same answer relit": [same(rated, name) for name in RATED],
        "same answer relit, `wild`": [same(wild, name) for name in RATED],
        "candidates hold the rater's value": [held(rated, name, study.result) for name in RATED],
        "the same, relit": [held(rated, name, under_other_light) for name in RATED],
    }
    rows = [(label, *map(rate, columns), mean_of_means(columns)) for label, columns in measures.items()]
    for label, results in (
        ("classes among the candidates", study.result),
        ("the same, relit", under_other_light),
    ):
        columns = [sizes(rated, name, results) for name in RATED]
        rows.append((label, *(mean(column, 2) for column in columns), mean_of_means(columns, 2)))
    presence = []
    for name in RATED[2:]:
        absent = [value_of(study.result(e), name) == "none" for e in rated if model_grade(e, name) == "none"]
        present = [
            value_of(study.result(e), name) in ("mild", "severe") for e in rated if model_grade(e, name) != "none"
        ]
        presence.append((f"`{name}`", rate(present), rate(absent), mean_of_means([present, absent])))
    return "\n".join(
        [
            table(("", *(f"`{name}`" for name in RATED), "mean"), rows),
            table(("against the data's model", "present", "absent", "balanced accuracy"), presence),
        ]
    )
