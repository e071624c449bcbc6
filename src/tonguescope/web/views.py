"""Records as the page shows them, in one language."""

from dataclasses import asdict
from typing import Any

from tonguescope import Analysis
from tonguescope.clinic.change import changes, series
from tonguescope.clinic.tracked import TRACKED
from tonguescope.clinic.types import Visit
from tonguescope.language import PROBLEMS, Language
from tonguescope.language.app import APP
from tonguescope.language.phrases import PHRASES
from tonguescope.render import wording
from tonguescope.render.picture import layers
from tonguescope.render.report import SWATCHES, swatch
from tonguescope.signs import mark_kind

View = dict[str, Any]


def words(language: Language) -> View:
    return {
        **{key: text[language] for key, text in (PHRASES | APP).items()},
        "prompts": {code: term.prompt[language] for code, term in PROBLEMS.items()},
        "tracked": {name: asdict(term) | {"name": term.name[language]} for name, term in TRACKED.items()},
    }


def layer_views(result: Analysis, language: Language) -> list[View]:
    return [
        {
            "key": key,
            "name": name[language],
            "ink": ink,
            "shapes": shapes,
            "finding": mark_kind(key).finding if any(mark.kind == key for mark in result.marks) else None,
        }
        for key, name, ink, shapes in layers(result, with_face=True)
    ]


def summary(visit: Visit, language: Language) -> View:
    final = visit.final
    return {
        "id": visit.id,
        "taken": visit.taken.isoformat(),
        "size": final.size,
        "box": final.tongue.box if final.tongue else None,
        "description": wording.describe(final, language),
        "intake": visit.review.intake,
    }


def visit_view(visit: Visit, language: Language) -> View:
    final = visit.final
    machine = {row.key: row.seen for row in wording.finding_rows(visit.measured, language)}
    rows = [
        asdict(row)
        | {
            "machine": machine.get(row.key),
            "values": {value: text[language] for value, text in visit.values_of(row.key).items()},
            "swatch": swatch(final, SWATCHES[row.key]) if row.key in SWATCHES else None,
        }
        for row in wording.finding_rows(final, language)
    ]
    return summary(visit, language) | {
        "patient": visit.patient,
        "review": asdict(visit.review),
        "outline": final.tongue.outline if final.tongue else None,
        "hasFace": final.face is not None,
        "problems": wording.problem_lines(final.quality.problems, language),
        "colorNote": wording.color_note(final.color, language),
        "rows": rows,
        "layers": layer_views(final, language),
        "tradition": wording.tradition_lines(final, language),
    }


def history_view(visits: list[Visit], language: Language) -> View:
    plots = {name: [(visit.taken.isoformat(), value) for visit, value in series(visits, name)] for name in TRACKED}
    return {"visits": [summary(visit, language) for visit in visits], "plots": plots}


def comparison_view(first: Visit, second: Visit, language: Language) -> View:
    first, second = sorted((first, second), key=lambda visit: visit.taken)
    return {
        "visits": [visit_view(first, language), visit_view(second, language)],
        "changes": list(map(asdict, changes(first, second))),
    }
