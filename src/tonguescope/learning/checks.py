"""Checking labels against their photos and against one another, before any time is spent on them."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tonguescope.datasets.cases import Case, Labels
from tonguescope.datasets.files import sha256_of
from tonguescope.datasets.sources import refuse
from tonguescope.errors import TonguescopeError
from tonguescope.imaging import read_photo
from tonguescope.imaging.arrays import Pixels
from tonguescope.imaging.fingerprint import MOST_MEAN_GAP, fingerprint, same_photo
from tonguescope.learning.metrics import agreement
from tonguescope.learning.metrics.figures import bootstrap, table

READERS = 4  # threads; each holds a decoded photo


def inspect(case: Case) -> Pixels | str:
    """The photo's fingerprint, or what is wrong with it or its labels."""
    try:
        photo = read_photo(case.photo)
        case.size, case.sha256 = photo.size, sha256_of(case.photo)[:16]
        case.annotation = case.annotation and case.annotation.on(photo.size)
        if case.has_outline:
            case.tongue()
    except TonguescopeError as error:
        return f"{case.where}: {error}"
    return fingerprint(photo)


def group_cases(cases: list[Case], prints: Pixels) -> None:
    """Joins the photos of one patient and the copies of one photo."""
    parents = list(range(len(cases)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    levels = prints.mean((1, 2, 3))
    firsts: dict[str, int] = {}
    for index, case in enumerate(cases):
        near = np.flatnonzero(abs(levels[:index] - levels[index]) < MOST_MEAN_GAP)
        kin = near[same_photo(prints[index], prints[near])].tolist()
        for other in kin + ([firsts.setdefault(case.patient, index)] if case.patient else []):
            parents[root(index)] = root(other)
    for index, case in enumerate(cases):
        case.group = root(index)


def check_labels(labels: Labels) -> None:
    """Fills in what each case's photo tells, or raises with the faults."""
    with ThreadPoolExecutor(READERS) as pool:
        inspected = list(pool.map(inspect, labels.cases))
    refuse([fault for fault in inspected if isinstance(fault, str)])
    group_cases(labels.cases, np.array(inspected))
    firsts: dict[int, Case] = {}
    refuse(
        [
            f"{case.where}: {case.photo.name} is in {case.split} and {first.photo.name} is in {first.split}, but they "
            + ("are of one patient." if case.patient and case.patient == first.patient else "are copies of one photo.")
            for case in labels.cases
            if case.split and (first := firsts.setdefault(case.group, case)).split != case.split
        ]
    )
    for case in labels.cases:
        case.split = firsts[case.group].split if case.group in firsts else ""


def describe_labels(labels: Labels) -> str:
    """In Markdown: what there is, and how well the raters agree."""
    cases = labels.cases
    rows: list[tuple[str, int, str]] = [
        ("outline", count, "") for count in [sum(c.has_outline for c in cases)] if count
    ]
    agreements = []
    for finding, values in labels.values.items():
        counts = Counter(case.grade(finding) for case in cases if case.votes[finding])
        shown = [f"{value or 'raters tie'} {counts[value]}" for value in (*values, "") if counts[value]]
        rows.append((finding, counts.total(), ", ".join(shown)))
        if len(values) > 1 and (shared := [case for case in cases if len(case.votes[finding]) > 1]):
            agreements.append((finding, len(shared), *rater_agreement(shared, finding, values)))
    for kind in labels.kinds:
        boxes = [len(case.annotation.boxes(kind)) for case in cases if case.annotation and kind in case.kinds]
        rows.append((f"{kind} boxes", len(boxes), f"{sum(boxes)} drawn"))
    groups = len({case.group for case in cases})
    people = (
        "patients" if any(case.patient for case in cases) else "different photos, each taken for a patient of its own"
    )
    parts = [f"{len(cases)} labelled photos, of {groups} {people}.\n", table(("label", "photos", ""), rows)]
    if agreements:
        parts.append(table(("finding", "photos with several raters", *agreement.MEASURES), agreements))
    if labels.unused:
        parts.append(f"Columns left out, unless --finding names them: {', '.join(labels.unused)}.\n")
    return "\n".join(parts)


def rater_agreement(cases: list[Case], finding: str, values: tuple[str, ...]) -> list[str]:
    votes = np.array([case.tally(finding, values) for case in cases])
    return bootstrap(lambda rows: agreement.agreement(votes[rows]), [case.group for case in cases])
