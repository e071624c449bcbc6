"""Counts, coverage and rare signs against the labels that exist; and how findings spread over each device."""

from collections import Counter

from tonguescope.evaluation.figures import rank_correlation, rate, table
from tonguescope.evaluation.study import CLINIC_SETS, TONGUE_SETS, Study, value_of
from tonguescope.vocabulary import FINDINGS

TONGUE_FINDINGS = [name for name, term in FINDINGS.items() if term.part == "tongue" and name != "underside_veins"]
AMOUNTS = {
    "fissure_count": "model_fissure_count",
    "tooth_mark_count": "model_tooth_mark_count",
    "coating_coverage": "model_coating_share",
}
# The label's column and value, then the finding and the values that agree with it.
RARE = {
    "black coating": ("folder_label", "black_coating", "coating_color", {"gray_black", "black_yellow"}),
    "purple": ("folder_label", "purple", "body_color", {"light_purple", "purple", "dark_purple"}),
    "peeled": ("model_peeled", "yes", "peeling", {"mild", "moderate"}),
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
    tuned_on = study.training("wild")
    rare = []
    for label, (column, value, name, values) in RARE.items():
        groups = [[e for e in photos if e[column] == value] for photos in (tuned_on, study.examples("wild"))] + [
            study.tongues(*CLINIC_SETS)
        ]
        rare.append((label, *(rate(value_of(study.result(e), name) in values for e in group) for group in groups)))
    header = (
        "called so",
        "labelled so in `wild`, `train`",
        f"labelled so in `wild`, `{study.part}`",
        "clinic photos",
    )
    return "\n".join([table(("against the data's model", "Spearman"), ranks), table(header, rare)])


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
