"""Counts and coverage against the data's model; and how findings spread over each device."""

from collections import Counter

from benchmarks.accuracy.study import TONGUE_SETS, Study, value_of
from benchmarks.figures import rank_correlation, table
from tonguescope.signs import FINDINGS

TONGUE_FINDINGS = [name for name, term in FINDINGS.items() if term.part == "tongue"]
AMOUNTS = {
    "fissure_count": "model_fissure_count",
    "tooth_mark_count": "model_tooth_mark_count",
    "coating_coverage": "model_coating_share",
}


def signs(study: Study) -> str:
    ranks = []
    for name, column in AMOUNTS.items():
        having = [e for e in study.tongues("tonguexpert") if float(e[column] or 0)]
        measured = [e for e in having if name in study.result(e).measurements]
        cells = (
            rank_correlation(
                [study.result(e).measurements.get(name, 0) for e in some], [float(e[column]) for e in some]
            )
            for some in (measured, having)
        )
        ranks.append((f"`{name}`", *cells))
    return table(("against the data's model", "Spearman, where measured", "with a withheld measure as 0"), ranks)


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
