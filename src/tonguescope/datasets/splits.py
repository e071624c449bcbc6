"""Splitting samples, so that no patient is on both sides."""

from collections import Counter, defaultdict

import numpy as np

from tonguescope.datasets.samples import Sample
from tonguescope.errors import TonguescopeError

VALIDATION_FOLDS = 5  # one of which is held out


def folds_of(samples: list[Sample], count: int, seed: int = 0) -> list[list[Sample]]:
    """Each fold gets about its share of every value of every finding."""
    groups: dict[int, list[Sample]] = defaultdict(list)
    # By content, so that the order of a table's rows does not matter.
    for sample in sorted(samples, key=lambda sample: sample.sha256):
        groups[sample.group].append(sample)
    if len(groups) < count:
        raise TonguescopeError(
            f"Only {len(groups)} patients are outside the test split, and splitting them needs {count} or more."
        )

    def contents(members: list[Sample]) -> Counter[tuple[str, str]]:
        return Counter((name, sample.grade(name)) for sample in members for name in ("", *sample.votes))

    totals, held = contents(samples), [Counter[tuple[str, str]]() for _ in range(count)]
    folds: list[list[Sample]] = [[] for _ in range(count)]
    listed = list(groups.values())
    shuffled = [listed[index] for index in np.random.default_rng(seed).permutation(len(listed))]
    for members in sorted(shuffled, key=len, reverse=True):
        brought = contents(members)
        crowding = [sum(n * fold[key] / totals[key] ** 2 for key, n in brought.items()) for fold in held]
        emptiest = int(np.argmin(crowding))
        folds[emptiest] += members
        held[emptiest] += brought
    return folds


def fit_and_validation(samples: list[Sample], seed: int) -> tuple[list[Sample], list[Sample]]:
    """The table's own validation split if it has one, or else a fifth of the patients."""
    validation = [sample for sample in samples if sample.split == "validation"] or folds_of(
        samples, VALIDATION_FOLDS, seed
    )[0]
    held = set(validation)
    return sorted((sample for sample in samples if sample not in held), key=lambda sample: sample.sha256), validation
