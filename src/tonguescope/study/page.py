"""The study page, and the figures that it shows."""

import base64
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tonguescope.language import PROBLEMS, Language, Text, html_lang
from tonguescope.language.phrases import OR
from tonguescope.language.study import STUDY
from tonguescope.render.pages import data_url, ink_of, template
from tonguescope.study.ledger import Ledger
from tonguescope.study.methods import camera_note, comparison_notes, methods_paragraph, omissions
from tonguescope.study.printed_tables import repeatability_table, table_one
from tonguescope.study.scales import inks_of, is_dark
from tonguescope.study.summary import Summary

PAGE = "study.html"
ON_THE_SHEET = 1000
FOR_EACH_PROBLEM = 12
MOST_DOUBTS = 2  # under one photo
DOUBT = Text("{finding}: {values}", "{finding}：{values}")


def tiles(ledger: Ledger, summary: Summary, language: Language, most: int, problem: str | None = None) -> Iterator[Any]:
    """The least sure photos, each with its problems and its most doubtful findings."""
    signs = summary.observations.signs
    for name, row, thumbnail in ledger.least_sure(most, problem):
        notes = [PROBLEMS[code].name for code in row["reason"].split("|") if code]
        doubtful = [column for column in signs if "|" in row.get(f"{column}_candidates", "")]
        for column in sorted(doubtful, key=lambda column: row[f"{column}_probability"] or 1)[:MOST_DOUBTS]:
            values = [signs[column].values[value] for value in row[f"{column}_candidates"].split("|")]
            notes.append(DOUBT.format(finding=signs[column].name, values=OR.join(values)))
        shown = [note[language] for note in notes]
        yield {"name": name, "url": data_url(thumbnail), "sureness": row["sureness"], "notes": shown}


def distributions(summary: Summary, language: Language) -> Iterator[dict[str, Any]]:
    """Each finding that any photo has, with its values' names, colours and counts."""
    observations = summary.observations
    for column, sign in observations.signs.items():
        if any(counts := observations.counts(column, observations[column])):
            yield {
                "name": sign.name[language],
                "labels": [text[language] for text in sign.values.values()],
                "inks": inks_of(sign),
                "counts": counts,
                "withheld": len(observations) - sum(counts),
                "by_device": summary.devices.findings.get(column) if summary.devices else None,
            }


def save_figures(folder: Path, summary: Summary, language: Language) -> dict[str, dict[str, str]]:
    """Save the figures as SVG, and give each one's file and data URL. The page holds its own copy."""
    from tonguescope.render.plots import save
    from tonguescope.study.figures import draw_figures

    saved = {}
    for name, figure in draw_figures(summary, language):
        save(figure, path := folder / "figures" / f"{name}.svg")
        url = "data:image/svg+xml;base64," + base64.b64encode(path.read_bytes()).decode()
        saved[name] = {"file": path.relative_to(folder).as_posix(), "url": url}
    return saved


def write_page(folder: Path, summary: Summary, ledger: Ledger, language: Language) -> None:
    observations, comparison, repeatability = summary.observations, summary.comparison, summary.repeatability
    can_draw = bool(find_spec("matplotlib"))
    page = template(PAGE).stream(
        html_lang=html_lang(language),
        words={key: text[language] for key, text in STUDY.items()},
        say=lambda key, **parts: STUDY[key].format(**parts)[language],
        tally=summary.tally,
        patients=observations.patient_count if observations.patient.known else None,
        omissions=[note[language] for note in omissions(summary.sources)],
        methods=methods_paragraph(summary)[language],
        is_compared=observations.survey.compared is not None,
        comparison=comparison,
        table_one=comparison and table_one(comparison, observations, language),
        camera_note=comparison and camera_note(comparison)[language],
        comparison_notes=[note[language] for note in comparison_notes(comparison)] if comparison else [],
        repeatability=repeatability,
        repeatability_table=repeatability and repeatability_table(repeatability, observations, language),
        can_draw=can_draw,
        figures=save_figures(folder, summary, language) if can_draw and (comparison or repeatability) else {},
        findings=list(distributions(summary, language)),
        devices=summary.devices,
        problems=[
            (PROBLEMS[code].name[language], count, tiles(ledger, summary, language, FOR_EACH_PROBLEM, code))
            for code, count in summary.tally.problems.most_common()
        ],
        for_each_problem=FOR_EACH_PROBLEM,
        sheet=tiles(ledger, summary, language, ON_THE_SHEET),
        on_the_sheet=min(ON_THE_SHEET, summary.tally.with_tongue),
        ink_of=ink_of,
        is_dark=is_dark,
    )
    with (folder / PAGE).open("wb") as file:
        page.dump(file, "utf-8", "backslashreplace")
