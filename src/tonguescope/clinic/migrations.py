"""Upgrading a clinic's stored documents. `opening` upgrades the file that holds them."""

from typing import Any

from tonguescope.result import Analysis


def visit_since_version1(old: dict[str, Any]) -> dict[str, Any]:
    """A visit was one photo, kept under the visit's id. Its edits had no time, so they get the visit's."""
    review, key = old.get("review") or {}, old.get("id")
    results = {
        name: {"format": Analysis.FORMAT, "version": 1, **old[name]}
        for name in ("machine", "remeasured")
        if old.get(name)
    }
    shot = {"part": "tongue", "outline": review.get("outline"), **results}
    shot |= {name: old[name] for name in ("whole_face", "profile") if name in old}
    edits = {name: review[name] for name in ("intake", "note") if review.get(name)}
    grades = review.get("findings", {})
    paths = [*edits, *(f"grades.{name}" for name in grades), *[f"shots.{key}.outline"] * bool(shot["outline"])]
    return {
        **{name: old.get(name) for name in ("format", "id", "patient", "taken")},
        **edits,
        "version": 2,
        "shots": {key: shot},
        "grades": grades,
        "stamps": {path: {"revision": 1, "at": old.get("taken")} for path in paths},
    }
