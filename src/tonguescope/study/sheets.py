"""A study's statistics as numbers, and the workbook's further sheets."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tonguescope.datasets.table_writers import Columns, Workbook, csv_writer
from tonguescope.language import Language
from tonguescope.language.codebook import unit_name
from tonguescope.language.study import STUDY
from tonguescope.statistics.estimate import Estimate
from tonguescope.study.columns import Column, Row
from tonguescope.study.methods import camera_note, comparison_notes, methods_paragraph, omissions
from tonguescope.study.printed_tables import table_one
from tonguescope.study.summary import Summary


def interval_columns(name: str) -> tuple[str, str, str]:
    return name, f"{name}_low", f"{name}_high"


COMPARISON: Columns = {
    **dict.fromkeys(("variable", "value", "group", "reference"), str),
    **dict.fromkeys(("patients", "count", "share", "mean", "sd", "q1", "median", "q3"), float),
    **dict.fromkeys((*interval_columns("difference"), *interval_columns("hedges_g"), "cramers_v"), float),
    **{"test": str, "p": float, "q": float, "cameras": str},
}
REPEATABILITY: Columns = {
    **{"variable": str, "pairs": float, "agreement": float, "weights": str},
    **dict.fromkeys((name for key in ("kappa", "icc", "bias") for name in interval_columns(key)), float),
    **{"lower_limit": float, "upper_limit": float},
}


def interval_cells(name: str, estimate: Estimate | None) -> Row:
    if estimate is None:
        return {}
    return dict(zip(interval_columns(name), estimate, strict=True)) if estimate.has_interval else {name: estimate.value}


def comparison_rows(summary: Summary) -> Iterator[Row]:
    """A row for each measure and group, and for each finding, value and group."""
    if not (comparison := summary.comparison):
        return
    for variable in (*comparison.findings, *comparison.measures):
        p, method = variable.significance or (None, None)
        for index, (group, patients) in enumerate(zip(comparison.groups, variable.patients, strict=True)):
            row: Row = {"variable": variable.name, "group": group, "reference": comparison.groups[0]}
            row |= {"patients": patients, "test": method, "p": p, "q": variable.q, "cameras": comparison.confounding}
            if variable.counts:
                differences = variable.share_differences[index]
                for code, value in enumerate(summary.observations.signs[variable.name].values):
                    count = variable.counts[index][code]
                    cells = {"value": value, "count": count, "share": count / patients if patients else None}
                    effect = interval_cells("difference", differences[code] if differences else None)
                    yield row | cells | effect | {"cramers_v": variable.cramers_v}
            elif spread := variable.spreads[index]:
                row |= {"mean": spread.mean, "sd": spread.deviation}
                row |= dict(zip(("q1", "median", "q3"), spread.quartiles, strict=True))
                row |= interval_cells("difference", variable.mean_differences[index])
                yield row | interval_cells("hedges_g", variable.hedges_gs[index])


def repeatability_rows(summary: Summary) -> Iterator[Row]:
    if not summary.repeatability:
        return
    for name, finding in summary.repeatability.findings.items():
        cells = {"pairs": finding.pairs, "agreement": finding.agreement}
        weights = "quadratic" if finding.weighted else "none"
        yield {"variable": name, **cells, "weights": weights, **interval_cells("kappa", finding.kappa)}
    for name, measure in summary.repeatability.measures.items():
        bias, lower, upper = measure.bland_altman
        cells = {"pairs": len(measure.pairs), "lower_limit": lower, "upper_limit": upper}
        yield {"variable": name, **cells, **interval_cells("icc", measure.icc), **interval_cells("bias", bias)}


def statistics_tables(summary: Summary) -> dict[str, tuple[Columns, list[Row]]]:
    """The tables that have rows, by name."""
    tables = {
        "comparison": (COMPARISON, list(comparison_rows(summary))),
        "repeatability": (REPEATABILITY, list(repeatability_rows(summary))),
    }
    return {name: table for name, table in tables.items() if table[1]}


def write_statistics(folder: Path, summary: Summary) -> None:
    for name, (columns, rows) in statistics_tables(summary).items():
        with csv_writer(folder / f"{name}.csv", columns) as write:
            for row in rows:
                write(row)


def add_sheets(workbook: Workbook, summary: Summary, columns: dict[str, Column], language: Language) -> None:
    """Add Table 1, the statistics, the codebook and the methods."""

    def add_text(name: str, header: list[str], rows: Iterable[list[str]], widths: list[int]) -> None:
        write = workbook.add_sheet(name, dict.fromkeys(header, str), dict(zip(header, widths, strict=False)))
        for cells in rows:
            write(dict(zip(header, cells, strict=False)))

    if comparison := summary.comparison:
        header, *lines = table_one(comparison, summary.observations, language)
        rows = [["    " * (line.kind == "value") + line.cells[0], *line.cells[1:]] for line in lines]
        rows += [[], *([note[language]] for note in (camera_note(comparison), *comparison_notes(comparison)))]
        add_text("Table 1", header.cells, rows, [46, *[26] * (len(header.cells) - 3), 9, 9])
    for name, (kinds, records) in statistics_tables(summary).items():
        write = workbook.add_sheet(name, kinds)
        for record in records:
            write(record)
    headings = [STUDY[key][language] for key in ("column", "name", "unit", "values", "definition")]
    entries = (codebook_entry(name, column, language) for name, column in columns.items())
    add_text("codebook", headings, entries, [38, 52, 18, 50, 70])
    paragraphs = [methods_paragraph(summary), *omissions(summary.sources)]
    add_text("methods", [STUDY["methods"][language]], ([text[language]] for text in paragraphs), [140])


def codebook_entry(name: str, column: Column, language: Language) -> list[str]:
    values = "; ".join(f"{value} = {text[language]}" for value, text in (column.values or {}).items())
    unit, meaning = (unit_name(column.measure.unit)[language], column.measure.meaning) if column.measure else ("", "")
    return [name, column.name[language], unit, values, meaning]
