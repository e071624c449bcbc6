"""A result's findings, problems and colour correction in words."""

from dataclasses import dataclass

from tonguescope.language import EVIDENCE, PROBLEMS, Language, Text
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.customary import ORDER
from tonguescope.language.phrases import COLOR_METHODS, OR, PHRASES, SPACE
from tonguescope.language.problems import UNUSED_CHART
from tonguescope.language.terms import PRESENCE
from tonguescope.render.description import describe, value_text
from tonguescope.render.observation import MOSTLY
from tonguescope.render.pages import ink_of
from tonguescope.render.tradition import tradition_lines
from tonguescope.result import Analysis, Color, Finding, Problem
from tonguescope.signs import FINDINGS, MEASUREMENTS, mark_kind, sign_of
from tonguescope.signs.sign import MARKED, NOTHING

__all__ = ["Row", "color_note", "describe", "finding_rows", "problem_lines", "tradition_lines", "value_text"]

# The place whose measured colour goes with each finding.
SWATCHES = {"body_color": "body", "coating_color": "coating", "lip_color": "lips", "complexion": "skin"}
MARKED_AREA = Text("{value:.0%} marked", "标出范围 {value:.0%}")
ANGLE = Text("{value:.0f}° to one side", "偏斜 {value:.0f}°")


def candidates_text(name: str, finding: Finding) -> Text:
    if name == "complexion" and len(finding.candidates) == len(FINDINGS[name].values):
        return PHRASES["no_baseline"]
    return OR.join([value_text(name, value) for value in finding.candidates])


def swatch(result: Analysis, place: str) -> str | None:
    """The measured colour of a place, as CSS."""
    lab = result.lab(place)
    return None if lab is None else ink_of(lab)


def swatch_beside(result: Analysis, name: str) -> str | None:
    """A finding's measured colour, where it can be held against the word.

    Without a chart it is partly the lamp's, and a thin coating's is mostly that of the body beneath.
    """
    if name not in SWATCHES or not result.color.is_calibrated or result.findings[name].evidence == "practitioner":
        return None
    thickness = result.findings.get("coating_thickness")
    hides_body = thickness is not None and thickness.candidates == ("thick",)
    covers_most = (
        result.measurements.get("thick_coverage", 0) >= result.measurements.get("coating_coverage", 1) * MOSTLY
    )
    return swatch(result, SWATCHES[name]) if name != "coating_color" or (hides_body and covers_most) else None


def measure_beside(result: Analysis, name: str) -> Text:
    """The number that goes with a finding: of the patch that is drawn, if one is, and none for a practitioner's."""
    finding, numbers = result.findings[name], result.measurements
    if finding.evidence == "practitioner":
        return NOTHING
    if name == "deviated" and "deviation" in numbers:
        return ANGLE.format(value=abs(numbers["deviation"]))
    sign = sign_of(name, finding.candidates)
    drawn = (kind for kind in map(mark_kind, {mark.kind for mark in result.marks}) if kind.finding == name)
    areas = sorted(key for kind in drawn for key in kind.measurements if key.endswith("_coverage"))
    key = areas[0] if areas else sign.measurement
    measure = MEASUREMENTS.get(key)
    form = MARKED_AREA if areas else measure.shown_as if measure else MARKED
    # Zero says nothing beside "none", and contradicts any other grade.
    return form.format(value=numbers[key]) if form and numbers.get(key) else NOTHING


@dataclass(frozen=True)
class Row:
    """One finding, as the terminal, the app and the report show it."""

    key: str
    name: str
    seen: str
    measure: str
    evidence: str
    notable: bool  # no candidate is ordinary
    explanation: str  # one plain sentence; empty for a custom finding
    swatch: str | None


def row_of(result: Analysis, name: str, language: Language) -> Row:
    finding = result.findings[name]
    if name in ADDED_SIGNS and finding.candidates == ("present",):
        added = ADDED_SIGNS[name]
        title, seen, explanation, notable = added.name, PRESENCE["present"], added.explanation, name != "straight"
    else:
        sign = sign_of(name, finding.candidates)
        title, seen, explanation = sign.name, candidates_text(name, finding), sign.explanation
        notable = set(sign.ordinary).isdisjoint(finding.candidates)
    return Row(
        key=name,
        name=title[language],
        seen=seen[language],
        measure=measure_beside(result, name)[language],
        evidence=EVIDENCE[finding.evidence][language],
        notable=notable,
        explanation=explanation[language],
        swatch=swatch_beside(result, name),
    )


def finding_rows(result: Analysis, language: Language) -> list[Row]:
    """A row for each finding, in the textbook's order: the body, the coating, and then any other."""
    names = [*(name for name in ORDER if name in result.findings), *result.findings]
    return [row_of(result, name, language) for name in dict.fromkeys(names)]


def color_note(color: Color, language: Language) -> str:
    notes = [COLOR_METHODS["estimated" if color.estimated else color.method]]
    if color.error is not None:
        notes.append(PHRASES["chart_error"].format(error=color.error))
    if color.unused_chart:
        notes.append(UNUSED_CHART[color.unused_chart])
    elif color.chart and color.method != "chart":  # a result of version 1, which kept no reason
        notes.append(PHRASES["unused_chart"])
    return SPACE.join(notes)[language]


def problem_lines(problems: tuple[Problem, ...], language: Language) -> list[tuple[str, str]]:
    return [(PROBLEMS[problem.code].name[language], problem.advice[language]) for problem in problems]
