"""The documented figures. Needs the `train` extra."""

from collections.abc import Iterator

from benchmarks.accuracy import (
    bursts,
    checks,
    colors,
    faces,
    five_classes,
    grades,
    outlines,
    panel,
    phantoms,
    refusals,
    retakes,
    signs,
    stability,
)
from benchmarks.accuracy.study import Study
from tonguescope import TonguescopeError

# Each section, and the sets without which it has nothing to say.
SECTIONS = {
    "outlines": (outlines.outlines, ()),
    "panel": (panel.panel, ()),
    "black-coating": (panel.black_coating, ()),
    "grades": (grades.grades, ("tonguexpert",)),
    "checks": (checks.checks, ()),
    "refusals": (refusals.refusals, ()),
    "harmless-forms": (refusals.harmless_forms, ()),
    "retakes": (retakes.retakes, ()),
    "signs": (signs.signs, ("tonguexpert",)),
    "distribution": (signs.distribution, ()),
    "stability": (stability.stability, ("tonguexpert",)),
    "bursts": (bursts.bursts, ()),
    "phantoms": (phantoms.phantoms, ()),
    "colors": (colors.colors, ("tonguexpert",)),
    "faces": (faces.faces, ("faces",)),
    "selfies": (faces.selfies, ("faces", "nonface", "closeup")),
    "five-classes": (five_classes.five_classes, ("faces", "tonguexpert")),
}


def sections(study: Study, only: list[str]) -> Iterator[str]:
    if unknown := set(only) - SECTIONS.keys():
        raise TonguescopeError(f"There is no section called {min(unknown)}; choose from {', '.join(SECTIONS)}.")
    for name in only or SECTIONS:
        write, needs = SECTIONS[name]
        missing = [source for source in needs if not study.examples(source)]
        yield f"## {name}\n\n" + (f"Skipped: `{missing[0]}` has no {study.part} photos.\n" if missing else write(study))
