"""A result in words."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from tonguescope.language import EVIDENCE, PROBLEMS, TONGUE_REGIONS, Language, Text, customary
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.phrases import COLOR_METHODS, COMMA, OR, PHRASES
from tonguescope.language.tradition import ORGANS, PATTERNS, RULES
from tonguescope.result import Analysis, Color, Finding, Problem
from tonguescope.signs import FINDINGS, MEASUREMENTS, sign_of
from tonguescope.signs.sign import MARKED

NOTHING = Text("", "")


def value_text(name: str, value: str) -> Text:
    return sign_of(name, [value]).values[value]


def candidates_text(name: str, finding: Finding) -> Text:
    if name == "complexion" and len(finding.candidates) == len(FINDINGS[name].values):
        return PHRASES["no_baseline"]
    return OR.join([value_text(name, value) for value in finding.candidates])


def describe(result: Analysis, language: Language = "en", added_signs: Collection[str] = ()) -> str:
    """The customary one line, such as 舌淡红，苔薄白，边有齿痕. It gives each finding's best value."""
    values = {name: finding.value for name, finding in result.findings.items()}
    words = {name: value_text(name, value) for name, value in values.items()}
    parts = []
    if "body_color" in values:
        parts.append(customary.BODY.format(color=words["body_color"]))
        parts += [customary.RED_TIP] * int(result.measurements.get("red_tip", 0))
    if values.get("coating_thickness") == "none":
        parts.append(customary.BARE)
    elif values.keys() & {"coating_thickness", "coating_color"}:
        greasy = customary.GREASY if values.get("greasiness") in ("moderate", "severe") else NOTHING
        parts.append(
            customary.COATING.format(
                thickness=words.get("coating_thickness", NOTHING),
                color=words.get("coating_color", NOTHING),
                greasy=greasy,
            )
        )
    parts += [remarks[values[name]] for name, remarks in customary.REMARKS.items() if values.get(name) in remarks]
    parts += [ADDED_SIGNS[key].name for key in added_signs]
    line = " ".join(COMMA.join(parts)[language].split())
    return line[:1].upper() + line[1:]


@dataclass(frozen=True)
class Reason:
    finding: str
    region: str | None  # where most of its marks lie
    text: Text


def traditional_reading(result: Analysis) -> dict[str, list[Reason]]:
    """The patterns that tradition would see, each with its reasons. This is not a diagnosis."""
    reading: dict[str, list[Reason]] = {}
    for pattern, name, values, kind in RULES:
        finding = result.findings.get(name)
        if finding is None or not values.issuperset(finding.candidates):
            continue
        text = Text("{name}: {value}", "{name}：{value}").format(
            name=FINDINGS[name].name, value=candidates_text(name, finding)
        )
        places = Counter(mark.region for mark in result.marks if mark.kind == kind and mark.region)
        region = max(places, key=places.__getitem__, default=None)
        if region:
            text = Text("{text} ({region}: {organs})", "{text}（{region}，属{organs}）").format(
                text=text, region=TONGUE_REGIONS[region], organs=ORGANS[region]
            )
        reading.setdefault(pattern, []).append(Reason(name, region, text))
    return reading


def tradition_lines(result: Analysis, language: Language, added_signs: Collection[str] = ()) -> list[tuple[str, str]]:
    return [
        (PATTERNS[pattern][language], Text("; ", "；").join([reason.text for reason in reasons])[language])
        for pattern, reasons in traditional_reading(result).items()
    ]


@dataclass(frozen=True)
class Row:
    """One finding, as the terminal and the report show it."""

    key: str
    name: str
    seen: str
    measure: str
    evidence: str
    notable: bool  # no candidate is ordinary


def finding_rows(result: Analysis, language: Language) -> list[Row]:
    rows = []
    for name, finding in result.findings.items():
        term = sign_of(name, finding.candidates)
        shown = MEASUREMENTS[term.measurement].shown_as if term.measurement in MEASUREMENTS else MARKED
        number = result.measurements.get(term.measurement)
        measure = shown.format(value=number)[language] if shown and number is not None else ""
        seen, notable = (
            candidates_text(name, finding)[language],
            not set(term.ordinary) & set(finding.candidates),
        )
        rows.append(Row(name, term.name[language], seen, measure, EVIDENCE[finding.evidence][language], notable))
    return rows


def color_note(color: Color, language: Language) -> str:
    notes = [COLOR_METHODS["estimated" if color.estimated else color.method]]
    if color.error is not None:
        notes.append(PHRASES["chart_error"].format(error=color.error))
    if color.chart and color.method != "chart":
        notes.append(PHRASES["unused_chart"])
    return Text(" ", "").join(notes)[language]


def problem_lines(problems: tuple[Problem, ...], language: Language) -> list[tuple[str, str]]:
    return [(PROBLEMS[problem.code].name[language], problem.advice[language]) for problem in problems]
