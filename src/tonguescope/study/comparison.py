"""Comparing groups: each finding and measure, with one value a patient."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tonguescope.imaging.arrays import Floats
from tonguescope.imaging.color_spaces import delta_e
from tonguescope.language.columns import REFERENCE_GROUPS
from tonguescope.statistics.agreement import cross_table
from tonguescope.statistics.effects import hedges_g, mean_difference, share_difference
from tonguescope.statistics.estimate import Estimate
from tonguescope.statistics.significance import (
    Significance,
    cramers_v,
    independence_test,
    marginal_homogeneity_test,
    paired_rank_test,
    q_values,
    rank_test,
)
from tonguescope.study.devices import SMALL_EFFECT, VISIBLE_GAP, distinct_parts
from tonguescope.study.factors import MISSING, level_key, natural_order
from tonguescope.study.observations import LAB_COLUMNS, Observations, renumbered

ALPHA = 0.05  # also the false discovery rate
FEWEST_PATIENTS = 2  # in a group, for it to be tested
STRONG_EFFECT = 0.7  # Cramér's V; so close a tie between group and camera matters in a study of any size

Confounding = Literal["cameras_confounded", "skin_differs", "cameras_unknown", "cameras_balanced"]


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float | None
    quartiles: tuple[float, float, float]


@dataclass
class Variable:
    """A finding or measure. Lists run over the groups, and effects are against the first."""

    name: str
    patients: list[int]  # with a value
    significance: Significance | None
    q: float | None = None
    # Of a finding, with an inner list over its values.
    counts: list[list[int]] = field(default_factory=list)
    share_differences: list[list[Estimate] | None] = field(default_factory=list)
    cramers_v: float | None = None
    # Of a measure.
    spreads: list[Spread | None] = field(default_factory=list)
    mean_differences: list[Estimate | None] = field(default_factory=list)
    hedges_gs: list[Estimate | None] = field(default_factory=list)

    @property
    def is_discovery(self) -> bool:
        return self.q is not None and self.q < ALPHA


@dataclass(frozen=True)
class Comparison:
    column: str
    groups: list[str]  # the reference first
    patients: list[int]
    paired: bool  # the groups are occasions on which the same patients were seen
    findings: list[Variable]
    measures: list[Variable]
    photos_without_group: int
    photos_without_patient: int
    patients_left_out: int  # for being in several groups; or if paired, for not being in all
    confounding: Confounding
    camera_association: float  # Cramér's V of group and camera

    @property
    def tested(self) -> list[Variable]:
        return [variable for variable in (*self.findings, *self.measures) if variable.significance]

    @property
    def discoveries(self) -> int:
        return sum(variable.is_discovery for variable in self.tested)

    @property
    def is_confounded(self) -> bool:
        return self.confounding in ("cameras_confounded", "skin_differs")


def compare_groups(observations: Observations) -> Comparison:
    factor = observations.group
    order = sorted(
        factor.known,
        key=lambda code: (
            level_key(factor.levels[code]).rpartition("/")[2] not in REFERENCE_GROUPS,
            factor.levels[code] == "+",
            natural_order(factor.levels[code]),
        ),
    )
    listed, count = renumbered(factor.codes(), order), len(order)
    has_group = listed != MISSING
    attends = cross_table(listed[has_group], observations.patients[has_group], (count, observations.patient_count)) > 0
    memberships = attends.sum(0)
    paired = bool((memberships > 1).sum() > (memberships == 1).sum())
    included = memberships == (count if paired else 1)
    levels = np.where(included[observations.patients], listed, MISSING)

    variables = []
    for name in (*observations.signs, *observations.measures) if count else ():
        samples = samples_of(observations.by_patient(name, levels, count), paired)
        if any(map(len, samples)):
            is_finding = name in observations.signs
            variables.append(
                compare_finding(observations, name, samples, paired)
                if is_finding
                else compare_measure(name, samples, paired)
            )
    tested = {variable.name: variable.significance.p for variable in variables if variable.significance}
    adjusted = dict(zip(tested, q_values(list(tested.values())), strict=True))
    for variable in variables:
        variable.q = adjusted.get(variable.name)

    names = [factor.levels[code] for code in order]
    return Comparison(
        str(observations.survey.compared),
        names if observations.survey.compared in observations.survey.listed or count < 2 else distinct_parts(names),
        attends[:, included].sum(1).tolist(),
        paired,
        [variable for variable in variables if variable.counts],
        [variable for variable in variables if variable.spreads],
        int((~has_group).sum()),
        int((has_group & (observations.patient.codes() == MISSING)).sum()),
        int(((memberships > 0) & ~included).sum()),
        *confounding(observations, levels, {variable.name: variable for variable in variables}),
    )


def samples_of(values: Floats, paired: bool) -> list[Floats]:
    """Each group's values. If paired, only those of the patients who have one in every group."""
    present = ~np.isnan(values)
    return [group[present.all(0) if paired else has] for group, has in zip(values, present, strict=True)]


def testable(samples: list[Floats]) -> list[Floats]:
    """The groups that are large enough, if there are two or more."""
    large = [sample for sample in samples if len(sample) >= FEWEST_PATIENTS]
    return large if len(large) > 1 else []


def has_effect(samples: list[Floats]) -> list[bool]:
    """Whether each group can be set against the first."""
    return [index > 0 and min(len(sample), len(samples[0])) >= FEWEST_PATIENTS for index, sample in enumerate(samples)]


def compare_finding(observations: Observations, name: str, samples: list[Floats], paired: bool) -> Variable:
    variable = Variable(name, list(map(len, samples)), None)
    variable.counts = [observations.counts(name, sample) for sample in samples]
    if large := testable(samples):
        table = np.array([observations.counts(name, sample) for sample in large], float)
        variable.significance = marginal_homogeneity_test(large) if paired else independence_test(table)
        variable.cramers_v = cramers_v(table) if variable.significance and not paired else None
    codes = range(len(observations.signs[name].values))
    variable.share_differences = [
        [share_difference(sample == code, samples[0] == code, paired) for code in codes] if possible else None
        for sample, possible in zip(samples, has_effect(samples), strict=True)
    ]
    return variable


def compare_measure(name: str, samples: list[Floats], paired: bool) -> Variable:
    large = testable(samples)
    variable = Variable(
        name, list(map(len, samples)), (paired_rank_test if paired else rank_test)(large) if large else None
    )
    for sample, possible in zip(samples, has_effect(samples), strict=True):
        variable.spreads.append(spread_of(sample) if len(sample) else None)
        variable.mean_differences.append(mean_difference(sample, samples[0], paired) if possible else None)
        variable.hedges_gs.append(hedges_g(sample, samples[0], paired) if possible else None)
    return variable


def spread_of(sample: Floats) -> Spread:
    lower, median, upper = np.percentile(sample, (25, 50, 75)).tolist()
    return Spread(float(sample.mean()), float(sample.std(ddof=1)) if len(sample) > 1 else None, (lower, median, upper))


def confounding(
    observations: Observations, groups: Floats, variables: dict[str, Variable]
) -> tuple[Confounding, float]:
    """Whether groups and cameras go together, and how strongly. Failing that, whether the skin hints at it."""
    # Photos that record no camera form a level of their own: those of one group may all have lost their records.
    cameras = observations.cameras.codes()
    rows = np.transpose([groups, cameras + 1, observations.patients])[groups != MISSING]
    seen = np.unique(rows, axis=0)
    table = cross_table(seen[:, 0], seen[:, 1], (groups.max(initial=0) + 1, cameras.max(initial=0) + 2))
    strength, tested = cramers_v(table), independence_test(table)
    if tested and ((tested.p < ALPHA and strength > SMALL_EFFECT) or strength > STRONG_EFFECT):
        return "cameras_confounded", strength
    skin = [variables[name] for name in LAB_COLUMNS["surround"] if name in variables]
    means = np.transpose([[spread.mean for spread in axis.spreads if spread] for axis in skin])
    if any(axis.is_discovery for axis in skin) and max(delta_e(means[0], mean) for mean in means) > VISIBLE_GAP:
        return "skin_differs", strength
    return "cameras_unknown" if table[:, 0].sum() > table.sum() / 2 else "cameras_balanced", strength
