"""Bringing results that an earlier version stored up to date. Each step works on the plain JSON."""

from typing import Any


def renamed_since_version1(name: str) -> str:
    """The name of a custom finding or mark, kept apart from those that became ours in version 2."""
    return f"own_{name}" if name in ("red_tip", "black_coating") else name


def greasiness_since_version1(finding: dict[str, Any]) -> dict[str, Any]:
    """A machine's `mild` was the ordinary value, which is now `none`."""
    before = finding["probabilities"]
    after = before | {"none": round(before.get("none", 0) + before.get("mild", 0), 6), "mild": 0.0}
    kept = dict.fromkeys("none" if value == "mild" else value for value in finding["candidates"])
    # Candidates are neighbours on the scale, and `mild` now lies between `none` and the rest.
    candidates = [*kept, *["mild"] * ("none" in kept and len(kept) > 1)]
    return finding | {"value": candidates[0], "candidates": candidates, "probabilities": after}


def result_since_version1(data: dict[str, Any]) -> dict[str, Any]:
    """Migrate a result: ordinary tongues are not greasy, and `red_tip` is a finding and not a measurement."""
    findings = {renamed_since_version1(name): finding for name, finding in data["findings"].items()}
    marks = [mark | {"kind": renamed_since_version1(mark["kind"])} for mark in data["marks"]]
    measurements = dict(data["measurements"])
    if findings.get("greasiness", {}).get("evidence") == "agreement":
        findings["greasiness"] = greasiness_since_version1(findings["greasiness"])
        grades = enumerate(("none", "mild", "moderate", "severe"))
        index = sum(grade * findings["greasiness"]["probabilities"].get(value, 0) for grade, value in grades)
        measurements["greasiness_index"] = round(index, 4)
    # It used to outlive a colour cast, which withheld the body's colour.
    if (red_tip := measurements.pop("red_tip", None)) is not None and "body_color" in findings:
        value = "present" if red_tip else "none"
        findings["red_tip"] = {"value": value, "candidates": [value], "probabilities": None, "evidence": "measured"}
    return data | {"findings": findings, "marks": marks, "measurements": measurements}
