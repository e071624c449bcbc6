"""A model's answers beside the labels."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tonguescope import Analysis, Analyzer
from tonguescope.datasets.cases import Case, coarser_values
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.metrics.boxes import Scored, match_boxes
from tonguescope.learning.metrics.outlines import outline_figures


@dataclass(frozen=True)
class Answer:
    case: Case
    result: Analysis

    def outline(self) -> Floats:
        truth, tongue = self.case.tongue(), self.result.tongue
        # On a copy, so that no photo's mask stays in memory.
        return outline_figures(replace(tongue).mask if tongue else np.zeros_like(truth), truth)

    def boxes(self, kind: str) -> tuple[list[Scored], int]:
        """The found boxes, and the number of true ones."""
        truth = self.case.annotation.boxes(kind) if self.case.annotation else []
        marks = sorted((mark for mark in self.result.marks if mark.kind == kind), key=lambda mark: -mark.score)
        claims = match_boxes([mark.box for mark in marks], np.array(truth))
        return [(mark.score, claim is not None) for mark, claim in zip(marks, claims, strict=True)], len(truth)


@dataclass(frozen=True)
class Graded:
    """One finding, for the answers whose photos have its grade. Values are given by index."""

    answers: list[Answer]
    values: list[str]  # the labels', then any others that were called
    truth: Floats
    called: Floats  # one past the last value where it was withheld
    chances: Floats
    candidates: Floats  # whether each value is among them


def answer(cases: list[Case], models: Path | None, research: bool = False) -> list[Answer]:
    analyzer = Analyzer(models, threads=1)

    def analyzed(case: Case) -> Answer:
        return Answer(case, analyzer.with_profile(case.profile).analyze(case.photo, research=research))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(analyzed, cases))


def graded(answers: list[Answer], finding: str, labelled: tuple[str, ...]) -> Graded:
    """A measured finding has no probabilities, so its value is given all of the chance."""
    answers = [answer for answer in answers if answer.case.grade(finding)]
    coarser = coarser_values(finding, labelled)
    found = [answer.result.findings.get(finding) for answer in answers]
    calls = [coarser.get(f.value, f.value) if f else None for f in found]
    values = list(dict.fromkeys([*labelled, *filter(None, calls)]))
    chances, candidates = np.zeros((2, len(answers), len(values)))
    for row, seen in enumerate(found):
        if seen:
            for value, chance in (seen.probabilities or {seen.value: 1.0}).items():
                chances[row] += chance * np.equal(values, coarser.get(value, value))
            candidates[row] = np.isin(values, [coarser.get(value, value) for value in seen.candidates])
    truth = np.array([values.index(answer.case.grade(finding)) for answer in answers], int)
    called = np.array([values.index(call) if call else len(values) for call in calls], int)
    return Graded(answers, values, truth, called, chances, candidates > 0)


def all_boxes(answers: list[Answer], kind: str) -> tuple[list[Scored], int]:
    each = [answer.boxes(kind) for answer in answers if kind in answer.case.kinds]
    return [box for found, _ in each for box in found], sum(count for _, count in each)
