"""How well results repeat, in the patients who were photographed twice."""

from dataclasses import dataclass

import numpy as np

from tonguescope.imaging.arrays import Floats, Mask
from tonguescope.statistics.agreement import cohen_kappa, cross_table
from tonguescope.statistics.estimate import Estimate
from tonguescope.statistics.reliability import BlandAltman, bland_altman, icc
from tonguescope.study.observations import Observations
from tonguescope.study.scales import is_ordered

FEWEST_PAIRS = 3


@dataclass(frozen=True)
class RepeatedFinding:
    pairs: int
    agreement: float
    kappa: Estimate | None
    weighted: bool


@dataclass(frozen=True)
class RepeatedMeasure:
    pairs: Floats  # a row for each patient
    icc: Estimate | None
    bland_altman: BlandAltman


@dataclass(frozen=True)
class Repeatability:
    patients: int
    across_cameras: int  # patients whose two photos came from different cameras
    later_photos: int  # beyond a patient's first two
    findings: dict[str, RepeatedFinding]
    measures: dict[str, RepeatedMeasure]


def first_two(observations: Observations, groups: Floats, usable: Mask) -> Floats:
    """The indices of each patient's first two usable photos in one group. Photos before and after are no retakes."""
    photos = np.flatnonzero(usable)
    patients = observations.patients[photos]
    units = patients * (groups.max(initial=0) + 2) + groups[photos] + 1
    order = np.argsort(units, kind="stable")
    _, starts, sizes = np.unique(units[order], return_index=True, return_counts=True)
    starts = starts[sizes > 1]
    starts = starts[np.unique(patients[order[starts]], return_index=True)[1]]
    return np.asarray(photos[order[np.transpose([starts, starts + 1])]])


def assess_repeatability(observations: Observations) -> Repeatability | None:
    """None if too few patients have two photos."""
    groups = observations.group.codes()
    retakes = first_two(observations, groups, np.ones(len(observations), bool))
    findings, measures = {}, {}
    for name in (*observations.signs, *observations.measures) if len(retakes) >= FEWEST_PAIRS else ():
        values = observations[name]
        pairs = values[first_two(observations, groups, ~np.isnan(values))]
        if len(pairs) < FEWEST_PAIRS:
            continue
        if sign := observations.signs.get(name):
            table = cross_table(pairs[:, 0], pairs[:, 1], (len(sign.values),) * 2)
            weighted = is_ordered(sign)
            findings[name] = RepeatedFinding(
                len(pairs), table.trace() / len(pairs), cohen_kappa(table, weighted), weighted
            )
        else:
            measures[name] = RepeatedMeasure(pairs, icc(pairs), bland_altman(pairs))
    if not (findings or measures):
        return None
    first, second = observations.cameras.codes()[retakes].T
    photos = np.isin(observations.patients, observations.patients[retakes[:, 0]]).sum()
    return Repeatability(len(retakes), int((first != second).sum()), int(photos - retakes.size), findings, measures)
