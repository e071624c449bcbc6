"""A model's predictions beside the labels."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tonguescope import Analysis, Analyzer
from tonguescope.datasets.samples import Sample
from tonguescope.datasets.terms import coarser_values
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.metrics.boxes import Detection, match_boxes
from tonguescope.learning.metrics.outlines import outline_figures
from tonguescope.signs import sign_of


@dataclass(frozen=True)
class Prediction:
    sample: Sample
    result: Analysis

    @cached_property
    def outline_figures(self) -> Floats:
        """The found outline against the true one, tongue IoU first."""
        truth, tongue = self.sample.mask(), self.result.tongue
        # On a copy, so that no photo's mask stays in memory.
        return outline_figures(replace(tongue).mask if tongue else np.zeros_like(truth), truth)

    def detections(self, kind: str) -> list[Detection]:
        """Match the found marks of one kind to the drawn ones."""
        marks = sorted((mark for mark in self.result.marks if mark.kind == kind), key=lambda mark: -mark.score)
        matches = match_boxes([mark.box for mark in marks], np.array(self.sample.boxes(kind)))
        return [(mark.score, match is not None) for mark, match in zip(marks, matches, strict=True)]


@dataclass(frozen=True)
class GradeOutcomes:
    """One finding as arrays, with a row for each photo that has its grade. Values are given by index."""

    predictions: list[Prediction]
    values: list[str]  # the labels', then any others that were predicted
    truth: Floats
    predicted: Floats  # one past the last value where it was withheld
    probabilities: Floats
    candidates: Floats  # whether each value is among them


def predict(samples: list[Sample], models: Path | None, research: bool = False) -> list[Prediction]:
    """Analyse each sample's photo with its own profile, on all cores. One with only veins graded is an underside."""
    analyzer = Analyzer(models, threads=1)

    def analyzed(sample: Sample) -> Prediction:
        underside = {sign_of(finding).part for finding, votes in sample.votes.items() if votes} == {"underside"}
        result = analyzer.with_profile(sample.profile).analyze(sample.path, underside=underside, research=research)
        return Prediction(sample, result)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(analyzed, samples))


def grade_outcomes(predictions: list[Prediction], finding: str, labelled: tuple[str, ...]) -> GradeOutcomes:
    """Line up a finding's predictions with its grades. A measured value has a probability of 1."""
    predictions = [prediction for prediction in predictions if prediction.sample.grade(finding)]
    coarser = coarser_values(finding, labelled)
    findings = [prediction.result.findings.get(finding) for prediction in predictions]
    given = [coarser.get(found.value, found.value) if found else None for found in findings]
    values = list(dict.fromkeys([*labelled, *filter(None, given)]))
    probabilities, candidates = np.zeros((2, len(predictions), len(values)))
    for row, found in enumerate(findings):
        if found:
            for value, probability in (found.probabilities or {found.value: 1.0}).items():
                probabilities[row] += probability * np.equal(values, coarser.get(value, value))
            candidates[row] = np.isin(values, [coarser.get(value, value) for value in found.candidates])
    truth = np.array([values.index(prediction.sample.grade(finding)) for prediction in predictions], int)
    predicted = np.array([values.index(value) if value else len(values) for value in given], int)
    return GradeOutcomes(predictions, values, truth, predicted, probabilities, candidates > 0)


def mark_outcomes(predictions: list[Prediction], kind: str) -> tuple[list[Detection], int]:
    """Every found mark of one kind and the number of drawn ones, in the photos where it was looked for."""
    marked = [prediction for prediction in predictions if kind in prediction.sample.kinds]
    detections = [detection for prediction in marked for detection in prediction.detections(kind)]
    return detections, sum(len(prediction.sample.boxes(kind)) for prediction in marked)
