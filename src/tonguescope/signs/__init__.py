"""The list of signs. Each module in `tongue`, `underside` and `face` declares one, as `SIGN`."""

import pkgutil
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import Any, get_args

from tonguescope.language import Text
from tonguescope.signs.reading import Reading
from tonguescope.signs.sign import SPOILED_SURFACE, SPOILED_TONGUE_COLOR, MarkKind, Part, Sign

CUSTOM_INKS = ("#ff9ff3", "#00b894", "#fff275", "#9d8cff", "#222222")
# A custom finding may rest on anything, so whatever undermines a sign of the tongue undermines it.
ANY_TONGUE_PROBLEM = SPOILED_SURFACE | SPOILED_TONGUE_COLOR


def declared_signs() -> list[Sign[Any]]:
    packages = [import_module(f"{__name__}.{part}") for part in get_args(Part)]
    modules = [
        found.name for package in packages for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    return sorted((import_module(name).SIGN for name in modules), key=lambda sign: sign.order)


SIGNS = {sign.key: sign for sign in declared_signs()}
FINDINGS = {key: sign for key, sign in SIGNS.items() if sign.values}
MARKS = {name: replace(kind, finding=key) for key, sign in SIGNS.items() for name, kind in sign.marks.items()}
MEASUREMENTS = {name: measure for sign in SIGNS.values() for name, measure in sign.measurements.items()}


def signs_of(part: Part) -> list[Sign[Any]]:
    return [sign for sign in SIGNS.values() if sign.part == part]


def spelled(key: str) -> Text:
    """A custom term, which is the same in every language."""
    return Text(key.replace("_", " "), key.replace("_", " "))


def sign_of(key: str, values: Iterable[str] = ()) -> Sign[Any]:
    """The sign of a finding: ours, or a custom one with these values, none of which is known to be remarkable."""
    if key in FINDINGS:
        return FINDINGS[key]
    texts = {value: spelled(value) for value in values}
    return Sign(
        key=key,
        name=spelled(key[:1].upper() + key[1:]),
        part="tongue",
        order=max(sign.order for sign in SIGNS.values()) + 1,
        undermined_by=ANY_TONGUE_PROBLEM,
        read=lambda _: Reading(),
        values=texts,
        ordinary=tuple(texts),
        measurement=f"{key}_count",
    )


def mark_kind(kind: str) -> MarkKind:
    """The kind of a mark: ours, or a custom one."""
    ink = CUSTOM_INKS[sum(map(ord, kind)) % len(CUSTOM_INKS)]
    return MARKS.get(kind) or MarkKind(spelled(kind), (), ink, (f"{kind}_count",), kind)
