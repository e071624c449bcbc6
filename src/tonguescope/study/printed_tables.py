"""Table 1 and the repeatability table as a paper prints them, for the page and the workbook."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from tonguescope.language import Language, Text
from tonguescope.language.codebook import unit_name
from tonguescope.language.study import STUDY
from tonguescope.statistics.estimate import Estimate
from tonguescope.study.columns import Column
from tonguescope.study.methods import group_sizes
from tonguescope.study.observations import Observations

if TYPE_CHECKING:
    from tonguescope.study.comparison import Comparison, Variable
    from tonguescope.study.repeatability import Repeatability

NOTHING = "–"


class Line(NamedTuple):
    kind: Literal["header", "section", "variable", "discovery", "value"]
    cells: list[str]


def number(value: float, decimals: int) -> str:
    """A number with a true minus sign, and none on zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def decimals_for(spread: float) -> int:
    """Enough decimal places to give a spread two significant digits."""
    return min(max(1 - math.floor(math.log10(spread)), 1), 4) if spread > 0 else 1


def with_interval(estimate: Estimate | None, language: Language, decimals: int = 2, scale: float = 1) -> str:
    if estimate is None:
        return NOTHING
    value, low, high = (number(scale * figure, decimals) for figure in estimate)
    return f"{value} ({STUDY['interval'][language].format(low=low, high=high)})" if estimate.has_interval else value


def probability(p: float | None) -> str:
    return NOTHING if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def measure_label(column: Column) -> Text:
    """A measure's name with its unit. A colour's name already has its axis."""
    unit = column.measure.unit if column.measure else ""
    if unit.startswith("CIELAB") or column.name.en.endswith(unit):
        return column.name
    return Text("{name} ({unit})", "{name}（{unit}）").format(name=column.name, unit=unit_name(unit))


def table_one(comparison: "Comparison", observations: Observations, language: Language) -> Iterator[Line]:
    reference, *others = comparison.groups

    def section(title: str, cell: str, effect: str) -> Line:
        keys = [title, *[cell] * len(comparison.groups), *[effect] * len(others)]
        return Line("section", [*(STUDY[key][language] for key in keys), "", ""])

    def variable_line(variable: "Variable", name: Text, cells: list[str]) -> Line:
        tests = [probability(variable.significance.p if variable.significance else None), probability(variable.q)]
        return Line("discovery" if variable.is_discovery else "variable", [name[language], *cells, *tests])

    contrasts = [STUDY["against"].format(name=name, reference=reference) for name in others]
    yield Line("header", ["", *(text[language] for text in (*group_sizes(comparison), *contrasts)), "p", "q"])
    yield section("finding_section", "count_cell", "share_effect")
    for finding in comparison.findings:
        sign, strength = observations.signs[finding.name], [""] * len(others)
        if finding.cramers_v is not None:
            strength[0] = f"{STUDY['association'][language]} {finding.cramers_v:.2f}"
        yield variable_line(finding, sign.name, [*(f"n = {count}" for count in finding.patients), *strength])
        for code, text in enumerate(sign.values.values()):
            if any(counts[code] for counts in finding.counts):
                cells = [f"{c[code]} ({c[code] / sum(c):.1%})" if any(c) else NOTHING for c in finding.counts]
                effects = [each[code] if each else None for each in finding.share_differences[1:]]
                yield Line("value", [text[language], *cells, *(with_interval(e, language, 1, 100) for e in effects)])
    yield section("measure_section", "mean_cell", "mean_effect")
    for measure in comparison.measures:
        cells = [*spread_cells(measure, comparison), *(with_interval(g, language) for g in measure.hedges_gs[1:])]
        yield variable_line(measure, measure_label(observations.measures[measure.name]), cells)


def spread_cells(measure: "Variable", comparison: "Comparison") -> Iterator[str]:
    """Each group's mean and deviation, with its size where some patients lack the measure."""
    decimals = decimals_for(max(spread.deviation or 0 for spread in measure.spreads if spread))
    for spread, count, size in zip(measure.spreads, measure.patients, comparison.patients, strict=True):
        figures = [figure for figure in (spread.mean, spread.deviation) if figure is not None] if spread else []
        shown = " ± ".join(number(figure, decimals) for figure in figures) or NOTHING
        yield shown if count == size else f"{shown} (n = {count})"


def repeatability_table(
    repeatability: "Repeatability", observations: Observations, language: Language
) -> Iterator[Line]:
    words = {key: text[language] for key, text in STUDY.items()}
    yield Line("section", [words[key] for key in ("finding_section", "pairs", "kappa", "weights", "agreement")])
    for name, finding in repeatability.findings.items():
        weights = words["quadratic" if finding.weighted else "unweighted"]
        figures = [str(finding.pairs), with_interval(finding.kappa, language), weights, f"{finding.agreement:.0%}"]
        yield Line("variable", [observations.signs[name].name[language], *figures])
    yield Line("section", [words[key] for key in ("measure_section", "pairs", "icc", "bias", "limits_of_agreement")])
    for name, measure in repeatability.measures.items():
        bias, lower, upper = measure.bland_altman
        decimals = decimals_for((upper - lower) / 4)
        figures = [
            str(len(measure.pairs)),
            with_interval(measure.icc, language),
            with_interval(bias, language, decimals),
            words["interval"].format(low=number(lower, decimals), high=number(upper, decimals)),
        ]
        yield Line("variable", [measure_label(observations.measures[name])[language], *figures])
