"""Tables of how well answers agree with the labels, in Markdown."""

from collections.abc import Iterator

import numpy as np

from tonguescope.datasets.cases import Labels
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.answers import Answer, Graded, graded
from tonguescope.learning.metrics import grades, outlines
from tonguescope.learning.metrics.boxes import average_precision
from tonguescope.learning.metrics.figures import bootstrap, rate, table
from tonguescope.signs import FINDINGS, MARKS

SHIPPED_ROW = "shipped"  # a part that has no answer for a finding or mark of the user's own
Parts = dict[str, list[Answer]]  # the answers behind each row, such as all, a device's or a fold's


def groups_of(answers: list[Answer]) -> list[int]:
    return [answer.case.group for answer in answers]


def outline_table(parts: Parts) -> str:
    figures = {
        id(a): a.outline() for a in {id(a): a for part in parts.values() for a in part}.values() if a.case.has_outline
    }

    def row(answers: list[Answer]) -> list[str]:
        each = np.array([figures[id(answer)] for answer in answers])
        return bootstrap(lambda rows: each[rows].mean(0), groups_of(answers))

    outlined = {name: [answer for answer in part if answer.case.has_outline] for name, part in parts.items()}
    return table(
        ("", "photos", *outlines.MEASURES), [(name, len(part), *row(part)) for name, part in outlined.items() if part]
    )


def grade_row(seen: Graded) -> list[str]:
    figures = bootstrap(
        lambda rows: grades.overall(seen.truth[rows], seen.called[rows], seen.chances[rows]), groups_of(seen.answers)
    )
    held = seen.candidates[np.arange(len(seen.truth)), seen.truth]
    return [*figures, f"{held.mean():.2f}", f"{seen.candidates.sum(1).mean():.2f}"]


def grade_tables(parts: Parts, finding: str, values: tuple[str, ...]) -> str:
    """The confusion table is the first part's."""
    each = {name: seen for name, part in parts.items() if (seen := graded(part, finding, values)).answers}
    if not each:
        return "None of these photos has this grade.\n"
    header = "", "photos", *grades.MEASURES, "candidates hold it", "candidates"
    first = next(iter(each.values()))
    matrix = grades.confusion(first.truth, first.called, len(first.values))
    figures = bootstrap(
        lambda rows: grades.by_value(first.truth[rows], first.called[rows], first.chances[rows]).ravel(),
        groups_of(first.answers),
    )
    by_value = [(value, *matrix[index], *figures[4 * index : 4 * index + 4]) for index, value in enumerate(values)]
    commonest = rate(first.truth == np.bincount(first.truth).argmax())
    return "\n".join(
        [
            table(header, [(name, len(seen.answers), *grade_row(seen)) for name, seen in each.items()]),
            f"Always giving the commonest value would score {commonest}.\n",
            table(("true, called →", *first.values, "withheld", "sensitivity", "specificity", "F1", "AUC"), by_value),
        ]
    )


def box_row(answers: list[Answer], kind: str) -> tuple[int, str]:
    each = [answer.boxes(kind) for answer in answers]

    def precision(rows: Floats) -> Floats:
        drawn = sum(each[row][1] for row in rows)
        return np.array([average_precision([box for row in rows for box in each[row][0]], drawn) if drawn else np.nan])

    return sum(count for _, count in each), bootstrap(precision, groups_of(answers))[0]


def box_table(parts: Parts, kinds: list[str]) -> str:
    rows = [
        (kind, name, len(marked), *box_row(marked, kind))
        for kind in kinds
        for name, part in parts.items()
        if (name != SHIPPED_ROW or kind in MARKS)
        and (marked := [answer for answer in part if kind in answer.case.kinds])
    ]
    return table(("mark", "", "photos", "boxes", "AP50"), rows)


def score_tables(labels: Labels, parts: Parts, with_outline: bool = True) -> Iterator[str]:
    if with_outline and any(answer.case.has_outline for part in parts.values() for answer in part):
        yield f"## outline\n\n{outline_table(parts)}"
    for finding, values in labels.values.items():
        able = {name: part for name, part in parts.items() if name != SHIPPED_ROW or finding in FINDINGS}
        yield f"## {finding}\n\n{grade_tables(able, finding, values)}"
    if labels.kinds:
        yield f"## marks\n\n{box_table(parts, labels.kinds)}"
