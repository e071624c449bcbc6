"""Splitting samples, so that no patient is on both sides."""

import warnings
from collections import Counter
from collections.abc import Collection

import numpy as np

from tonguescope.datasets.samples import Sample
from tonguescope.errors import TonguescopeError
from tonguescope.language import Text

VALIDATION_FOLDS = 5  # one of which is held out
TOO_FEW = Text(
    "Only {patients} patients are outside the test split, and splitting them needs {count} or more.",
    "测试集之外只有 {patients} 位患者，划分至少需要 {count} 位。",
)


def safest_split(listed: Collection[str]) -> str:
    """The split of a photo that these lists name. Test wins; a list given for both of the others is no split."""
    return "test" if "test" in listed else next(iter(listed)) if len(listed) == 1 else ""


def strata_of(samples: list[Sample]) -> list[int]:
    """Number each sample by its rarest grade, which is the one that most needs sharing out."""
    grades = [[(name, grade) for name in sample.votes if (grade := sample.grade(name))] for sample in samples]
    counts = Counter(grade for each in grades for grade in each)
    ranks = {grade: rank for rank, grade in enumerate(sorted(counts, key=lambda grade: (counts[grade], grade)))}
    return [min(map(ranks.__getitem__, each), default=len(ranks)) for each in grades]


def folds_of(samples: list[Sample], count: int, seed: int = 0) -> list[list[Sample]]:
    """Split by patient into folds that each get about their share of every grade."""
    from sklearn.model_selection import StratifiedGroupKFold

    # By content, so that the order of a table's rows does not matter.
    samples = sorted(samples, key=lambda sample: sample.sha256)
    groups = list(dict.fromkeys(sample.group for sample in samples))
    if len(groups) < count:
        raise TonguescopeError(TOO_FEW.format(patients=len(groups), count=count), "too_few_patients")
    # Shuffled here, since the splitter's own shuffle lost the stratification before scikit-learn 1.8.
    numbers = dict(zip(groups, np.random.default_rng(seed).permutation(len(groups)), strict=True))
    strata = np.array(strata_of(samples))
    # It refuses strata that are all smaller than the number of folds, and warns of any that is.
    strata *= np.bincount(strata).max() >= count
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splits = StratifiedGroupKFold(count).split(strata, strata, [numbers[sample.group] for sample in samples])
        return [[samples[index] for index in held] for _, held in splits]


def fit_and_validation(samples: list[Sample], seed: int) -> tuple[list[Sample], list[Sample]]:
    """Hold out the labels' own validation split if they have one, or else a fifth of the patients."""
    validation = [sample for sample in samples if sample.split == "validation"]
    # The splitter gives each rarest grade to its first fold, which therefore stays in training.
    validation = validation or folds_of(samples, VALIDATION_FOLDS, seed)[-1]
    held = set(validation)
    return sorted((sample for sample in samples if sample not in held), key=lambda sample: sample.sha256), validation
