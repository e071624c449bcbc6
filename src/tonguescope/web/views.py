"""Records as the page shows them, in one language."""

from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from tonguescope import Analysis
from tonguescope.clinic.change import finding_verdict, is_refused, measure_change, series
from tonguescope.clinic.housekeeping import UNDO_DAYS
from tonguescope.clinic.patient import Patient
from tonguescope.clinic.settings import profile_id
from tonguescope.clinic.store import Store
from tonguescope.clinic.tracked import TRACKED
from tonguescope.clinic.visit import PARTS, Shot, Visit
from tonguescope.language import LANGUAGE_NAMES, PROBLEMS, Language, html_lang, language_of
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.app import APP
from tonguescope.language.phrases import PHRASES
from tonguescope.render import wording
from tonguescope.render.picture import layers
from tonguescope.signs import FINDINGS, MARKS, mark_kind, sign_of

View = dict[str, Any]


@dataclass(frozen=True)
class Edit:
    """Changes to a record, by path, made by one browser tab to the revision that it showed."""

    changes: dict[str, Any]
    revision: int
    editor: str


def words(lang: str = "en") -> View:
    """All that the page says, in the language nearest to a browser's tag."""
    language = language_of(lang, "en")
    return {
        **{key: text[language] for key, text in (PHRASES | APP).items()},
        "language": language,
        "htmlLang": html_lang(language),
        "languages": LANGUAGE_NAMES,
        "undoDays": UNDO_DAYS,
        "parts": PARTS,
        "prompts": {code: term.prompt[language] for code, term in PROBLEMS.items()},
        "findings": {key: sign.name[language] for key, sign in FINDINGS.items()},
        "tracked": {key: asdict(term) | {"name": term.name[language]} for key, term in TRACKED.items()},
        "addedSigns": {key: {"name": one.name[language], "excludes": one.excludes} for key, one in ADDED_SIGNS.items()},
        "markKinds": {
            key: {"name": kind.name[language], "finding": kind.finding, "values": kind.values}
            | {"part": FINDINGS[kind.finding].part, "ink": kind.ink}
            for key, kind in MARKS.items()
            if kind.measurements and kind.finding in FINDINGS
        },
    }


def patient_view(patient: Patient) -> View:
    return {
        "id": patient.id,
        "revision": patient.revision,
        "fields": patient.values(dict.fromkeys(("name", "number", "sex", "born", "note"))),
        "age": patient.age_on(date.today()),
        "added": patient.added,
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
    return {
        "id": visit.id,
        "taken": visit.taken,
        "main": visit.main_id,
        "description": visit.line or wording.describe(visit.final, language, visit.added_signs),
        "intake": visit.intake,
        "refused": [name for name, _ in wording.problem_lines(visit.final.quality.problems, language)],
    }


def shot_view(visit: Visit, key: str, shot: Shot, calibrations: dict[str, str], language: Language) -> View:
    result = shot.corrected(visit.grades_of(*PARTS))
    name = calibrations.get(profile_id(shot.profile), shot.profile.name) if shot.profile else None
    return {
        "id": key,
        "part": shot.part,
        "counts": visit.shot_id(shot.part) == key,
        "size": result.size,
        "box": result.tongue.box if result.tongue else None,
        "outline": result.tongue.outline if result.tongue else None,
        "hasFace": result.face is not None,
        "problems": wording.problem_lines(shot.problems, language),
        "colorNote": wording.color_note(replace(result.color, profile=name), language),
        "calibration": name,
        "calibrated": result.color.method == "profile",
        "layers": layer_views(result, language),
    }


def finding_views(visit: Visit, language: Language) -> list[View]:
    """A row for each finding, and an empty one for each that a photo of its part could have shown."""
    rows = {row.key: asdict(row) for row in wording.finding_rows(visit.final, language)}
    machine = {row.key: row.seen for row in wording.finding_rows(visit.machine, language)}
    expected = [key for key, sign in FINDINGS.items() if key in rows or visit.shot(sign.part)]
    return [
        {"key": key, "name": sign_of(key).name[language], **rows.get(key, {})}
        | {
            "part": sign_of(key).part,
            "value": found.value if (found := visit.final.findings.get(key)) else None,
            "machine": machine.get(key),
            "refused": is_refused(visit, key),
            "machineValue": first.value if (first := visit.machine.findings.get(key)) else None,
            "values": {value: text[language] for value, text in visit.values_of(key).items()},
        }
        for key in sorted(dict.fromkeys([*expected, *rows]), key=lambda key: PARTS.index(sign_of(key).part))
    ]


def editable_fields(visit: Visit) -> View:
    fields: View = {name: getattr(visit, name) for name in ("taken", "intake", "note", "line", "added_signs")}
    fields |= {f"grades.{name}": value for name, value in visit.grades.items()}
    for key, shot in visit.shots.items():
        given = {"outline": shot.outline, "white": shot.white, "profile": shot.profile and profile_id(shot.profile)}
        given |= {f"marks.{kind}": shapes for kind, shapes in shot.marks.items()}  # type: ignore[misc]
        fields |= {f"shots.{key}.{name}": value for name, value in given.items()}
    return fields


def visit_view(store: Store, visit: Visit, language: Language) -> View:
    calibrations = {key: one.profile.name for key, one in store.calibrations().items()}
    final, with_tradition = visit.final, store.report_settings().tradition and visit.final.findings
    return summary(visit, language) | {
        "revision": visit.revision,
        "fields": editable_fields(visit),
        "patient": patient_view(store.patient(visit.patient)) if visit.patient else None,
        "generated": wording.describe(final, language, visit.added_signs),
        "shots": [shot_view(visit, key, shot, calibrations, language) for key, shot in visit.shots.items()],
        "calibrations": calibrations,
        "rows": finding_views(visit, language),
        "tradition": wording.tradition_lines(final, language, visit.added_signs) if with_tradition else None,
    }


def history_view(visits: list[Visit], language: Language) -> View:
    """Each plot has a value for each visit, or the reason why there is none."""
    return {
        "visits": [summary(visit, language) for visit in visits],
        "plots": {name: series(visits, name) for name in TRACKED},
    }


def comparison_view(store: Store, first: Visit, second: Visit, language: Language) -> View:
    first, second = sorted((first, second), key=lambda visit: visit.taken)
    return {
        "visits": [visit_view(store, visit, language) for visit in (first, second)],
        "findings": {key: finding_verdict(first, second, key) for key in first.final.findings | second.final.findings},
        "measures": [asdict(measure_change(first, second, name)) for name in TRACKED],
    }
