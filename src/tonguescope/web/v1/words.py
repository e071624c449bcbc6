"""The words that `?lang=` adds to an answer."""

from typing import Any

from tonguescope import Analysis, Quality
from tonguescope.language import PROBLEMS, Language
from tonguescope.language.tradition import PATTERNS
from tonguescope.render import describe, traditional_reading, wording
from tonguescope.signs import mark_kind


def label_problems(problems: list[dict[str, Any]], language: Language) -> None:
    for problem in problems:
        term = PROBLEMS[problem["code"]]
        problem |= {"label": term.name[language], "prompt": term.prompt[language], "text": term.advice[language]}


def worded_check(quality: Quality, language: Language) -> dict[str, Any]:
    document = quality.to_dict()
    label_problems(document["problems"], language)
    return document


def worded_analysis(result: Analysis, language: Language) -> dict[str, Any]:
    document = result.to_dict()
    label_problems(document["quality"]["problems"], language)
    for row in wording.finding_rows(result, language):
        label = wording.value_text(row.key, result.findings[row.key].value)[language]
        document["findings"][row.key] |= {"name": row.name, "label": label, "text": row.seen}
    for mark in document["marks"]:
        mark["label"] = mark_kind(mark["kind"]).name[language]
    reading = [
        {
            "pattern": pattern,
            "label": PATTERNS[pattern].name[language],
            "meaning": PATTERNS[pattern].meaning[language],
            "reasons": [{"finding": one.finding, "region": one.region, "text": one.text[language]} for one in reasons],
        }
        for pattern, reasons in traditional_reading(result).items()
    ]
    return document | {"description": describe(result, language), "traditional_reading": reading}
