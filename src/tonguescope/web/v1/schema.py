"""The answers' types, for the OpenAPI schema. They derive from the result's own, with each code as an enum."""

# These types are made at run time.
# mypy: disable-error-code="valid-type"

from collections.abc import Iterable
from dataclasses import fields
from enum import StrEnum
from typing import Any, Literal, NotRequired, get_type_hints

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from tonguescope import Analysis, Analyzer, Finding, Mark, Problem, Quality
from tonguescope.language import PROBLEMS, TONGUE_REGIONS
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.tradition import PATTERNS
from tonguescope.signs import FINDINGS, MARKS
from tonguescope.stored import Stored

Words = NotRequired[str]  # given only with `lang`


def enum_of(name: str, values: Iterable[str]) -> Any:
    return StrEnum(name, [(f"value{number}", value) for number, value in enumerate(dict.fromkeys(values))])


def shape(title: str, like: type | None = None, /, **changes: Any) -> Any:
    """A JSON object with the fields of the dataclass `like`, some of them narrowed or added."""
    hints = {field.name: get_type_hints(like)[field.name] for field in fields(like)} if like else {}
    return TypedDict(title, hints | changes)  # type: ignore[operator]


def stamp(kind: type[Stored]) -> dict[str, Any]:
    return {"format": Literal[kind.FORMAT], "version": Literal[kind.VERSION]}


ProblemShape = shape("Problem", Problem, code=enum_of("ProblemCode", PROBLEMS), label=Words, prompt=Words, text=Words)
CheckDocument = shape("CheckDocument", Quality, **stamp(Quality), problems=list[ProblemShape])


def finding_shape(key: str, values: Iterable[str]) -> Any:
    title = key.title().replace("_", "")
    value = enum_of(f"{title}Value", values)
    narrowed = {"value": value, "candidates": list[value]}
    return shape(f"{title}Finding", Finding, **narrowed, name=Words, label=Words, text=Words)


def analysis_document(analyzer: Analyzer) -> Any:
    """The type of this analyzer's results, with the findings and marks of its custom model."""
    manifest = analyzer.networks.manifest
    values = {key: [*sign.values] for key, sign in FINDINGS.items()}
    values |= {key: [*values.get(key, ()), *head.values] for key, head in manifest.custom_heads.items()}
    findings = {key: NotRequired[finding_shape(key, values[key])] for key in values}
    region = enum_of("TongueRegion", TONGUE_REGIONS) | None
    mark = shape("Mark", Mark, kind=enum_of("MarkKind", [*MARKS, *manifest.detectors]), region=region, label=Words)
    reason = shape(
        "Reason", finding=enum_of("FindingName", values) | enum_of("AddedSign", ADDED_SIGNS), region=region, text=str
    )
    pattern = shape("Pattern", pattern=enum_of("PatternName", PATTERNS), label=str, meaning=str, reasons=list[reason])
    return shape(
        "AnalysisDocument",
        Analysis,
        **stamp(Analysis),
        quality=shape("Quality", Quality, problems=list[ProblemShape]),
        findings=shape("Findings", **findings),
        marks=list[mark],
        description=Words,
        traditional_reading=NotRequired[list[pattern]],
    )


Error = shape("Error", detail=str, code=str)
ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        400: "The body is not multipart form data.",
        401: "The server has a token; send it as `Authorization: Bearer TOKEN`.",
        403: "The request came from a web page that `--allow-origin` does not name, or it names another host.",
        408: "The upload stalled.",
        413: "The upload is over 64 MB.",
        422: "The photo cannot be read, or a parameter is wrong, unknown or repeated.",
        503: "The server is busy. Try again after `Retry-After` seconds.",
    }.items()
}
