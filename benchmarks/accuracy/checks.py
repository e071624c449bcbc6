"""The tongue's part of the photo check."""

from collections import Counter
from functools import cache
from itertools import chain

from benchmarks.accuracy.study import CLINIC_SETS, TONGUE_SETS, Study
from benchmarks.figures import rate, table
from recipes.data import Example
from recipes.subjects import shrink
from tonguescope.imaging import read_photo
from tonguescope.models.scene import Scene
from tonguescope.result import Quality


def tally(codes: list[list[str]]) -> str:
    return ", ".join(
        f"`{code}` {count}" for code, count in Counter(code for found in codes for code in found).most_common()
    )


def checks(study: Study) -> str:
    @cache
    def checked(example: Example) -> tuple[Quality, Scene]:
        return study.analyzer.check_with_scene(read_photo(example.path), whole_face=False)

    sets = ("lowerface", "faces", "nonface")
    found = {
        source: [(checked(e)[1].tongue is not None) == bool(e["mask"]) for e in study.examples(source)]
        for source in sets
    }
    presence = [
        *((f"`{source}`", rate(outcomes)) for source, outcomes in found.items()),
        ("all", rate(chain(*found.values()))),
    ]
    groups = {f"`{source}`": study.tongues(source) for source in TONGUE_SETS} | {
        "clinic sets together": study.tongues(*CLINIC_SETS)
    }
    problems = {label: [checked(e)[0].codes for e in examples] for label, examples in groups.items()}
    problems["`rejects`, enlarged to 640 px"] = [
        study.analyzer.check(shrink(e.pixels(), 640)).codes for e in study.examples("rejects")
    ]
    passes = [(label, rate(not codes for codes in listed), tally(listed)) for label, listed in problems.items()]
    return "\n".join(
        [
            table(("set", "tongue or no tongue is right"), presence),
            table(("set", "passes", "problems"), passes),
        ]
    )
