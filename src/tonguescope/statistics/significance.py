"""Tests of whether groups differ. Each gives None if there is nothing to test.

Most signs are rare and most counts are 0, and there the large-sample tests find differences that are not real. So a
sparse table is tested exactly, or by permutation.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy import stats

from tonguescope.imaging.arrays import Floats
from tonguescope.statistics.agreement import cross_table

Method: TypeAlias = Literal[
    "chi_square",
    "fisher",
    "chi_square_permuted",
    "mann_whitney",
    "kruskal_wallis",
    "ranks_permuted",
    "wilcoxon",
    "friedman",
    "mcnemar",
    "mantel_haenszel",
]

LEAST_EXPECTED = 5  # in a cell, by Cochran's rule
PERMUTATIONS = 19_999  # so that the least p survives a correction for some hundreds of tests
MOST_PERMUTED_CELLS = 500  # bounds time and memory


class Significance(NamedTuple):
    p: float
    method: Method


def without_empty(table: Floats) -> Floats:
    return table[np.ix_(table.any(1), table.any(0))]


def permutation_p(table: Floats, statistic: Callable[[Floats], Floats]) -> float:
    """The share of tables with these margins whose statistic is as large. Seeded, so that a study repeats."""
    counts = table.astype(int)
    shuffled = stats.random_table(counts.sum(1), counts.sum(0), seed=0).rvs(PERMUTATIONS)
    return float((1 + (statistic(shuffled) >= statistic(table) * (1 - 1e-9)).sum()) / (1 + PERMUTATIONS))


def cramers_v(table: Floats) -> float:
    """How strongly a table's rows and columns go together, from 0 to 1."""
    table = without_empty(table)
    return float(stats.contingency.association(table.astype(int))) if min(table.shape) > 1 else 0.0


def independence_test(table: Floats) -> Significance | None:
    """Pearson's chi-square test of a table of groups by values."""
    table = without_empty(table)
    if min(table.shape) < 2:
        return None
    pearson = stats.chi2_contingency(table, correction=False)
    expected = pearson.expected_freq
    if expected.min() >= LEAST_EXPECTED or table.size > MOST_PERMUTED_CELLS:
        return Significance(float(pearson.pvalue), "chi_square")
    if table.shape == (2, 2):
        return Significance(float(stats.fisher_exact(table.astype(int)).pvalue), "fisher")
    p = permutation_p(table, lambda tables: ((tables - expected) ** 2 / expected).sum((-2, -1)))
    return Significance(p, "chi_square_permuted")


def rank_test(samples: list[Floats]) -> Significance | None:
    """The Mann–Whitney test of two independent groups, or the Kruskal–Wallis test of more."""
    sizes = np.array([len(sample) for sample in samples])
    _, codes, ties = np.unique(np.concatenate(samples), return_inverse=True, return_counts=True)
    if len(ties) < 2:
        return None
    untied_share = 1 - ties.max() / sizes.sum()
    is_sparse = untied_share < 0.5 and untied_share * sizes.min() < 2 * LEAST_EXPECTED
    if is_sparse and len(sizes) * len(ties) <= MOST_PERMUTED_CELLS:
        table = cross_table(np.repeat(np.arange(len(sizes)), sizes), codes, (len(sizes), len(ties)))
        centred_ranks = ties.cumsum() - ties / 2 - sizes.sum() / 2
        p = permutation_p(table, lambda tables: ((tables @ centred_ranks) ** 2 / sizes).sum(-1))
        return Significance(p, "ranks_permuted")
    if len(samples) == 2:
        return Significance(float(stats.mannwhitneyu(*samples).pvalue), "mann_whitney")
    return Significance(float(stats.kruskal(*samples).pvalue), "kruskal_wallis")


def paired_rank_test(samples: list[Floats]) -> Significance | None:
    """Wilcoxon's signed-rank test of two measurements of the same subjects, or Friedman's test of more."""
    if not np.ptp(samples, axis=0).any():
        return None
    if len(samples) > 2:
        return Significance(float(stats.friedmanchisquare(*samples).pvalue), "friedman")
    # Rounding keeps ties that subtraction would break.
    differences = (samples[1] - samples[0]).round(10)
    return Significance(float(stats.wilcoxon(differences[differences != 0]).pvalue), "wilcoxon")


def marginal_homogeneity_test(samples: list[Floats]) -> Significance | None:
    """Whether the same subjects' values are as common on each occasion.

    It is the generalised Cochran–Mantel–Haenszel test with a stratum for each subject: Stuart–Maxwell's test for two
    occasions, and Cochran's Q for two values. With two of each, McNemar's exact test takes its place.
    """
    changed = np.transpose(samples)[np.ptp(samples, axis=0) > 0]
    values = np.unique(changed)
    if not len(changed):
        return None
    if len(samples) == len(values) == 2:
        return Significance(
            float(stats.binomtest(int((changed[:, 0] == values[0]).sum()), len(changed)).pvalue), "mcnemar"
        )
    indicators = changed[..., None] == values  # subject, occasion, value
    deviations = indicators - indicators.mean(1, keepdims=True)
    covariance = np.einsum("sov,sow->vw", deviations, deviations) / (len(samples) - 1)
    totals = deviations.sum(0)
    statistic = np.trace(totals @ np.linalg.pinv(covariance, rcond=1e-9) @ totals.T)
    freedom = (len(samples) - 1) * np.linalg.matrix_rank(covariance, rtol=1e-9)
    return Significance(float(stats.chi2.sf(statistic, freedom)), "mantel_haenszel")


def q_values(p_values: list[float]) -> list[float]:
    """Benjamini and Hochberg's adjustment, which controls the false discovery rate."""
    return list(stats.false_discovery_control(p_values).tolist()) if p_values else []
