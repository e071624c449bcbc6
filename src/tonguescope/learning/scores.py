"""How well predictions agree with the labels, as numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.learning.metrics import grades, outlines
from tonguescope.learning.metrics.boxes import average_precision
from tonguescope.learning.metrics.intervals import bootstrap
from tonguescope.learning.predictions import GradeOutcomes, Prediction, grade_outcomes
from tonguescope.statistics.effects import wilson
from tonguescope.statistics.estimate import Estimate

Figures = dict[str, Estimate]  # by the measure's name


@dataclass(frozen=True)
class OutlineScore:
    photos: int
    figures: Figures


@dataclass(frozen=True)
class GradeScore:
    photos: int
    figures: Figures
    by_value: dict[str, Figures]  # the labels' values, then any others that were predicted
    confusion: Floats  # true by predicted, in that order, with a last column for the withheld
    coverage: float  # how often the candidates hold the true value
    mean_candidates: float
    majority_accuracy: Estimate  # of always giving the commonest value


@dataclass(frozen=True)
class MarkScore:
    photos: int
    boxes: int
    ap50: Estimate


@dataclass(frozen=True)
class Scores:
    """Whatever no photo has a label for is absent."""

    outline: OutlineScore | None
    grades: dict[str, GradeScore]
    marks: dict[str, MarkScore]


def groups_of(predictions: list[Prediction]) -> list[int]:
    return [prediction.sample.group for prediction in predictions]


def score_outline(predictions: list[Prediction]) -> OutlineScore:
    each = np.array([prediction.outline_figures for prediction in predictions])
    estimates = bootstrap(lambda rows: each[rows].mean(0), groups_of(predictions))
    return OutlineScore(len(each), dict(zip(outlines.MEASURES, estimates, strict=True)))


def score_grade(outcomes: GradeOutcomes) -> GradeScore:
    truth, predicted, count = outcomes.truth, outcomes.predicted, len(outcomes.truth)

    def figures(rows: Floats) -> Floats:
        return np.append(*grades.grade_figures(truth[rows], predicted[rows], outcomes.probabilities[rows]))

    estimates = iter(bootstrap(figures, groups_of(outcomes.predictions)))
    return GradeScore(
        count,
        {name: next(estimates) for name in grades.MEASURES},
        {value: {name: next(estimates) for name in grades.VALUE_MEASURES} for value in outcomes.values},
        grades.confusion(truth, predicted, len(outcomes.values)),
        float(outcomes.candidates[np.arange(count), truth].mean()),
        float(outcomes.candidates.sum(1).mean()),
        wilson(truth == np.bincount(truth).argmax()),
    )


def score_marks(predictions: list[Prediction], kind: str) -> MarkScore:
    found = [prediction.detections(kind) for prediction in predictions]
    drawn = np.array([len(prediction.sample.boxes(kind)) for prediction in predictions])

    def precision(rows: Floats) -> Floats:
        return np.array([average_precision([box for row in rows for box in found[row]], drawn[rows].sum())])

    return MarkScore(len(predictions), int(drawn.sum()), bootstrap(precision, groups_of(predictions))[0])


def score(
    predictions: list[Prediction], values: Mapping[str, tuple[str, ...]], kinds: Iterable[str], outline: bool = True
) -> Scores:
    """Score the outline, the findings whose labelled `values` are given, and these kinds of mark."""
    outlined = [prediction for prediction in predictions if outline and prediction.sample.has_outline]
    graded = {finding: grade_outcomes(predictions, finding, labelled) for finding, labelled in values.items()}
    marked = {kind: [prediction for prediction in predictions if kind in prediction.sample.kinds] for kind in kinds}
    return Scores(
        score_outline(outlined) if outlined else None,
        {finding: score_grade(outcomes) for finding, outcomes in graded.items() if outcomes.predictions},
        {kind: score_marks(some, kind) for kind, some in marked.items() if some},
    )
