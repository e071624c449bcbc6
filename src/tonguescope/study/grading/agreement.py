"""How well the raters agree, with each other and with themselves, and where they do not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.statistics.agreement import cohen_kappa, cross_table, multi_rater_agreement
from tonguescope.study.grading.rubric import Rubric
from tonguescope.study.grading.store import Looks
from tonguescope.study.scales import is_ordered


@dataclass(frozen=True)
class Agreement:
    finding: str
    scope: Literal["all", "between", "within"]
    raters: tuple[str, ...]
    photos: int
    agreement: float
    kappa: float | None = None  # Fleiss' among all, and otherwise Cohen's; None if only one value was given
    kappa_low: float | None = None
    kappa_high: float | None = None
    weighted: bool = False
    ac1: float | None = None


def graded_findings(looks: Looks, rubric: Rubric) -> list[str]:
    """The findings that are asked now, and then those that were asked before."""
    earlier = set[str]().union(*(look.answers for look in looks.values())) - set(rubric.findings)
    return [*rubric.findings, *sorted(earlier)]


def agreements(looks: Looks, rubric: Rubric) -> Iterator[Agreement]:
    """For each finding: among all raters, between each two, and within each. Settlements do not count."""
    blind = {turn: look.answers for turn, look in looks.items() if turn.occasion != "settled"}
    raters, by_rater = np.unique([turn.rater for turn in blind], return_inverse=True)
    photos, by_photo = np.unique([turn.sha256 for turn in blind], return_inverse=True)
    is_repeat = np.array([turn.occasion == "repeat" for turn in blind], int)
    names: list[str] = raters.tolist()
    for finding in graded_findings(looks, rubric) if blind else ():
        sign = rubric.sign(finding)
        size, codes = len(sign.values), {value: code for code, value in enumerate(sign.values)}
        grades = np.full((2, len(raters), len(photos)), -1)
        grades[is_repeat, by_rater, by_photo] = [codes.get(answers.get(finding, ""), -1) for answers in blind.values()]
        firsts, repeats = grades
        votes = (firsts[..., None] == np.arange(size)).sum(0)
        if len(votes := votes[votes.sum(1) > 1]):
            observed, kappa, ac1 = multi_rater_agreement(votes).tolist()
            yield Agreement(finding, "all", (), len(votes), observed, None if np.isnan(kappa) else kappa, ac1=ac1)
        pairs = [((names[a], names[b]), firsts[a], firsts[b]) for a, b in combinations(range(len(names)), 2)]
        twice = [((name,), first, again) for name, first, again in zip(names, firsts, repeats, strict=True)]
        for who, first, second in (*pairs, *twice):
            if (both := (first >= 0) & (second >= 0)).any():
                table = cross_table(first[both], second[both], (size, size))
                yield agreement_in(table, finding, who, is_ordered(sign))


def agreement_in(table: Floats, finding: str, raters: tuple[str, ...], ordered: bool) -> Agreement:
    found = cohen_kappa(table, ordered)
    kappa, low, high = found if found and found.has_interval else (found and found.value, None, None)
    scope: Literal["between", "within"] = "between" if len(raters) > 1 else "within"
    observed = float(table.trace() / table.sum())
    return Agreement(finding, scope, raters, int(table.sum()), observed, kappa, low, high, ordered)


def settlements(looks: Looks) -> dict[str, dict[str, str]]:
    """The settled values of each photo that has any. The latest word stands."""
    settled: dict[str, dict[str, str]] = {}
    for turn, look in looks.items():
        if turn.occasion == "settled" and (values := {key: value for key, value in look.answers.items() if value}):
            settled.setdefault(turn.sha256, {}).update(values)
    return settled


def first_answers(looks: Looks) -> dict[str, list[dict[str, str]]]:
    """Each rater's first answers, by photo."""
    answers = defaultdict(list)
    for turn, look in looks.items():
        if turn.occasion == "first":
            answers[turn.sha256].append(look.answers)
    return answers


def disputed(answers: list[dict[str, str]]) -> list[str]:
    """The findings to which one photo's raters gave different values."""
    given = Counter(finding for finding, value in set[tuple[str, str]]().union(*map(dict.items, answers)) if value)
    return [finding for finding, values in given.items() if values > 1]


def open_disputes(looks: Looks) -> dict[str, list[str]]:
    """The findings that are disputed and not settled, for each photo that has any."""
    settled = settlements(looks)
    found = {
        sha256: [finding for finding in disputed(answers) if finding not in settled.get(sha256, ())]
        for sha256, answers in first_answers(looks).items()
        if len(answers) > 1
    }
    return {sha256: findings for sha256, findings in found.items() if findings}
