"""Counts, coverage and rare signs against the labels that exist; and how findings spread over each device."""

from collections import Counter

import numpy as np

from benchmarks.accuracy.study import CLINIC_SETS, TONGUE_SETS, Study, value_of
from tonguescope.imaging.arrays import Floats
from tonguescope.learning.metrics.figures import rank_correlation, rate, table
from tonguescope.signs import FINDINGS

TONGUE_FINDINGS = [name for name, term in FINDINGS.items() if term.part == "tongue" and name != "underside_veins"]
FOLDS, MOST_FLAGGED = 5, 0.02
AMOUNTS = {
    "fissure_count": "model_fissure_count",
    "tooth_mark_count": "model_tooth_mark_count",
    "coating_coverage": "model_coating_share",
}
# The label's column and value, the finding and the values that agree with it, and the measure behind them.
RARE = {
    "black coating": (
        "folder_label",
        "black_coating",
        "coating_color",
        {"gray_black", "black_yellow"},
        "coating_darkness",
    ),
    "purple": ("folder_label", "purple", "body_color", {"light_purple", "purple", "dark_purple"}, "purpleness"),
    "peeled": ("model_peeled", "yes", "peeling", {"mild", "moderate"}, "peeled_coverage"),
}


def signs(study: Study) -> str:
    ranks = []
    for name, column in AMOUNTS.items():
        having = [e for e in study.tongues("tonguexpert") if float(e[column] or 0)]
        ranks.append(
            (
                f"`{name}`",
                rank_correlation(
                    [study.result(e).measurements.get(name, 0) for e in having],
                    [float(e[column]) for e in having],
                ),
            )
        )
    return "\n".join([table(("against the data's model", "Spearman"), ranks), rare_signs(study)])


def cross_validated(positives: Floats, negatives: Floats) -> tuple[list[bool], list[bool]]:
    """Which of each pass a cut-off that the other folds chose: the best that flags few of their negatives."""
    found, flagged = [], []
    for fold in range(FOLDS):
        some, others = (np.delete(values, np.s_[fold::FOLDS]) for values in (positives, negatives))
        allowed = [cut for cut in others if np.mean(others > cut) <= MOST_FLAGGED]
        cut = max(allowed, key=lambda cut: np.mean(some > cut) - np.mean(others > cut))
        found += (positives[fold::FOLDS] > cut).tolist()
        flagged += (negatives[fold::FOLDS] > cut).tolist()
    return found, flagged


def rare_signs(study: Study) -> str:
    """The shipped cut-offs were chosen with `train` in view, so there they are also cross-validated."""
    clinic = study.tongues(*CLINIC_SETS)
    held_out = [e for source in CLINIC_SETS for e in study.training(source) if e["mask"] and e.part == "validation"]
    rows = []
    for label, (column, value, name, values, measure) in RARE.items():
        seen, unseen = (
            [e for e in photos if e[column] == value] for photos in (study.training("wild"), study.examples("wild"))
        )
        called = [rate(value_of(study.result(e), name) in values for e in group) for group in (seen, unseen, clinic)]
        measures = [
            np.array([study.result(e).measurements.get(measure, -np.inf) for e in group]) for group in (seen, held_out)
        ]
        rows.append((label, *called, *map(rate, cross_validated(*measures) if len(seen) >= FOLDS else ([], []))))
    header = ("called so", "`wild` `train`, labelled so", f"`wild` `{study.part}`, labelled so", "clinic photos")
    return table((*header, "cross-validated: labelled so", "cross-validated: clinic"), rows)


def distribution(study: Study) -> str:
    sources = [source for source in TONGUE_SETS if study.tongues(source)]
    rows = []
    for name in TONGUE_FINDINGS:
        counts = [Counter(value_of(study.result(e), name) for e in study.tongues(source)) for source in sources]
        values = [*FINDINGS[name].values, "withheld"]
        rows.append(
            (
                f"`{name}`",
                *(
                    ", ".join(
                        f"{value} {100 * count[value] / count.total():.0f}"
                        for value in values
                        if count[value] * 200 > count.total()
                    )
                    for count in counts
                ),
            )
        )
    return table(("% of photos", *(f"`{source}`" for source in sources)), rows)
