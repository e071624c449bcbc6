"""Our statistics against SciPy's, statsmodels' and published ones."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import contingency_tables, inter_rater, meta_analysis, proportion

from tonguescope.statistics.agreement import cohen_kappa, cross_table, multi_rater_agreement
from tonguescope.statistics.effects import hedges_g, mean_difference, share_difference
from tonguescope.statistics.reliability import bland_altman, icc
from tonguescope.statistics.significance import (
    independence_test,
    marginal_homogeneity_test,
    paired_rank_test,
    rank_test,
)

RNG = np.random.default_rng(0)
FIRST, SECOND = RNG.normal(1, 2, 30), RNG.normal(0, 1, 45)
GRADES = RNG.integers(0, 3, 80)
REGRADED = [np.where(RNG.random(80) < 0.6, GRADES, RNG.choice(3, 80, p=(0.6, 0.3, 0.1))) for _ in range(2)]
TABLE = cross_table(GRADES, REGRADED[0], (3, 3))


@pytest.mark.parametrize(("ordered", "weights"), [(False, None), (True, "quadratic")])
def test_cohens_kappa(ordered, weights):
    theirs = inter_rater.cohens_kappa(TABLE, wt=weights)
    assert cohen_kappa(TABLE, ordered) == pytest.approx((theirs.kappa, theirs.kappa_low, theirs.kappa_upp))
    assert cohen_kappa(np.diag([9.0, 0, 0]), ordered) is None


def test_fleiss_kappa():
    votes = inter_rater.aggregate_raters(np.transpose([GRADES, *REGRADED]))[0]
    assert multi_rater_agreement(votes)[1] == pytest.approx(inter_rater.fleiss_kappa(votes))


def test_the_icc_of_shrout_and_fleiss_example():
    ratings = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]], float)
    assert icc(ratings) == pytest.approx((0.29, 0.019, 0.761), abs=0.001)
    assert icc(ratings[:, [0, 0]]) == (1, 1, 1)
    assert icc(np.zeros((6, 2))) is None


def test_bland_altman():
    found = bland_altman(np.transpose([FIRST, SECOND[:30]]))
    assert found.bias[1:] == pytest.approx(stats.ttest_rel(SECOND[:30], FIRST).confidence_interval())
    assert found.upper_limit - found.lower_limit == pytest.approx(3.92 * stats.tstd(SECOND[:30] - FIRST), rel=1e-4)


def test_differences_in_means():
    welch, paired = stats.ttest_ind(FIRST, SECOND, equal_var=False), stats.ttest_rel(FIRST, SECOND[:30])
    assert mean_difference(FIRST, SECOND, False)[1:] == pytest.approx(welch.confidence_interval())
    assert mean_difference(FIRST, SECOND[:30], True)[1:] == pytest.approx(paired.confidence_interval())
    g, variance = meta_analysis.effectsize_smd(
        FIRST.mean(), stats.tstd(FIRST), 30, SECOND.mean(), stats.tstd(SECOND), 45
    )
    margin = 1.96 * variance**0.5
    assert hedges_g(FIRST, SECOND, False) == pytest.approx((g, g - margin, g + margin), abs=0.002)


def test_a_difference_in_shares():
    theirs = proportion.confint_proportions_2indep(9, 30, 0, 45, method="newcomb")
    assert share_difference(np.arange(30) < 9, np.zeros(45, bool), False) == pytest.approx((0.3, *theirs))


def test_paired_intervals_cover_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(1), []
    for _ in range(600):
        before, after = rng.normal(size=40) * 0.8 + rng.normal(size=(2, 40)) * 0.6 + [[0], [0.4]]
        g, share = hedges_g(after, before, True), share_difference(after > 0, before > 0, True)
        covered.append((g.low < 0.4 < g.high, share.low < stats.norm.cdf(0.4) - 0.5 < share.high))
    assert np.mean(covered, 0) == pytest.approx((0.95, 0.95), abs=0.025)


def test_one_rare_value_in_a_small_group_is_no_discovery():
    small, large = np.array([1.0, 0, 0, 0, 0]), np.zeros(95)
    assert stats.mannwhitneyu(small, large).pvalue < 0.0001
    assert rank_test([small, large]) == (pytest.approx(0.05, abs=0.005), "ranks_permuted")
    assert independence_test(np.array([[1.0, 4], [0, 95]])) == (pytest.approx(0.05), "fisher")
    assert independence_test(np.array([[1.0, 4], [0, 50], [0, 45]])).p == pytest.approx(0.05, abs=0.005)


def test_paired_tests_of_findings():
    assert marginal_homogeneity_test([GRADES, REGRADED[0]]).p == pytest.approx(
        contingency_tables.SquareTable(TABLE, shift_zeros=False).homogeneity().pvalue
    )
    present = [(grades > 0) * 1 for grades in (GRADES, *REGRADED)]
    assert marginal_homogeneity_test(present).p == pytest.approx(
        contingency_tables.cochrans_q(np.transpose(present)).pvalue
    )
    assert marginal_homogeneity_test(present[:2]).p == pytest.approx(
        contingency_tables.mcnemar(cross_table(*present[:2], (2, 2))).pvalue
    )


def test_what_never_varies_is_not_tested():
    same = [np.zeros(9), np.zeros(9)]
    assert [test(same) for test in (rank_test, paired_rank_test, marginal_homogeneity_test)] == [None] * 3
    assert independence_test(np.array([[9.0, 0], [9, 0]])) is None
