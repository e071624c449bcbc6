"""Splitting cases, so that no patient is on both sides."""

from collections import Counter, defaultdict

import numpy as np

from tonguescope.datasets.cases import Case
from tonguescope.errors import TonguescopeError

VALIDATION_FOLDS = 5  # one of which is held out


def folds_of(cases: list[Case], count: int, seed: int = 0) -> list[list[Case]]:
    """Each fold gets about its share of every value of every finding."""
    groups: dict[int, list[Case]] = defaultdict(list)
    # By content, so that the order of a table's rows does not matter.
    for case in sorted(cases, key=lambda case: case.sha256):
        groups[case.group].append(case)
    if len(groups) < count:
        raise TonguescopeError(
            f"Only {len(groups)} patients are outside the test split, and splitting them needs {count} or more."
        )

    def contents(members: list[Case]) -> Counter[tuple[str, str]]:
        return Counter((name, case.grade(name)) for case in members for name in ("", *case.votes))

    totals, held = contents(cases), [Counter[tuple[str, str]]() for _ in range(count)]
    folds: list[list[Case]] = [[] for _ in range(count)]
    listed = list(groups.values())
    shuffled = [listed[index] for index in np.random.default_rng(seed).permutation(len(listed))]
    for members in sorted(shuffled, key=len, reverse=True):
        brought = contents(members)
        crowding = [sum(n * fold[key] / totals[key] ** 2 for key, n in brought.items()) for fold in held]
        emptiest = int(np.argmin(crowding))
        folds[emptiest] += members
        held[emptiest] += brought
    return folds


def fit_and_validation(cases: list[Case], seed: int) -> tuple[list[Case], list[Case]]:
    """The table's own validation split if it has one, or else a fifth of the patients."""
    validation = [case for case in cases if case.split == "validation"] or folds_of(cases, VALIDATION_FOLDS, seed)[0]
    held = set(validation)
    return sorted((case for case in cases if case not in held), key=lambda case: case.sha256), validation
