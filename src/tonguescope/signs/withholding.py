"""Taking out of a result whatever a problem with the photo undermines."""

from collections.abc import Collection
from dataclasses import replace

from tonguescope.result import Analysis, Quality
from tonguescope.signs import ANY_TONGUE_PROBLEM, SIGNS, mark_kind, sign_of
from tonguescope.signs.research import RESEARCH_SIGNS


def is_withheld(finding: str, quality: Quality) -> bool:
    return not sign_of(finding).undermined_by.isdisjoint(quality.codes)


def spoils_a_tongue_sign(quality: Quality) -> bool:
    return not ANY_TONGUE_PROBLEM.isdisjoint(quality.codes)


def drop_withheld(result: Analysis, from_measurements: Collection[str] = ()) -> Analysis:
    """Drop each undermined sign with its marks, measurements and heat map.

    The findings `from_measurements` rest on every measurement, so whatever undermines one undermines them.
    """
    quality = result.quality
    if quality.ok:
        return result
    signs = [*SIGNS.values(), *RESEARCH_SIGNS]
    keys = {sign.key for sign in signs if not sign.undermined_by.isdisjoint(quality.codes)}
    dropped = {name for sign in signs if sign.key in keys for name in sign.measurements}
    if spoils_a_tongue_sign(quality):
        keys |= {*result.findings, *(mark_kind(mark.kind).finding for mark in result.marks)} - SIGNS.keys()
        keys |= set(from_measurements)
        # What no sign declares is the count of a custom mark.
        dropped |= result.measurements.keys() - {name for sign in signs for name in sign.measurements}
    return replace(
        result,
        findings={name: finding for name, finding in result.findings.items() if name not in keys},
        marks=tuple(mark for mark in result.marks if mark_kind(mark.kind).finding not in keys),
        measurements={name: value for name, value in result.measurements.items() if name not in dropped},
        heat_maps={name: cells for name, cells in result.heat_maps.items() if name not in keys},
    )
