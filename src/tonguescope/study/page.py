"""The study page."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tonguescope.language import PROBLEMS, Language
from tonguescope.language.phrases import OR
from tonguescope.language.study import STUDY
from tonguescope.render.pages import data_url, ink_of, template
from tonguescope.signs import FINDINGS, sign_of
from tonguescope.stored import replacing
from tonguescope.study.columns import GRADED, column_of
from tonguescope.study.devices import COLOR_PLACES, colors_of, comparable, verdict
from tonguescope.study.ledger import Ledger
from tonguescope.study.tally import Tally

ON_THE_SHEET = 1000
FOR_EACH_PROBLEM = 12


def tiles(ledger: Ledger, tally: Tally, language: Language, most: int, problem: str | None = None) -> Iterator[Any]:
    shown = [*GRADED, *(name for name in tally.values if name not in FINDINGS)]
    for name, row, thumbnail in ledger.sheet(most, problem):
        notes = [PROBLEMS[code].name[language] for code in str(row["reason"]).split("|") if code]
        for finding in shown:
            candidates = str(row.get(f"{column_of(finding)}_candidates", "")).split("|")
            if len(candidates) > 1:
                term = sign_of(finding, candidates)
                notes.append(f"{term.name[language]}: {OR.join([term.values[v] for v in candidates])[language]}")
        yield {"name": name, "url": data_url(thumbnail), "row": row, "notes": notes}


def shares(values: list[str], counts: Counter[str]) -> list[tuple[int, float]]:
    return [(counts[value], counts[value] / max(counts.total(), 1)) for value in values]


def write_page(path: Path, tally: Tally, ledger: Ledger, versions: dict[str, str], language: Language) -> None:
    devices = comparable(tally)
    findings = [
        {
            "name": (term := sign_of(name, values)).name[language],
            "labels": [term.values[value][language] for value in values],
            "shares": shares(values, tally.everyone.values[name]),
            "by_device": {label: shares(values, device.values[name]) for label, device in devices.items()},
            "verdict": verdict(tally, devices, name) if devices else None,
        }
        for name, values in tally.values.items()
        if tally.everyone.values[name]
    ]
    colors = colors_of(devices) if devices else None
    page = template("study.html").stream(
        language=language,
        words={key: text[language] for key, text in STUDY.items()},
        tally=tally,
        versions=versions,
        sheet=tiles(ledger, tally, language, ON_THE_SHEET),
        on_the_sheet=ON_THE_SHEET,
        problems=[
            (PROBLEMS[code].name[language], count, tiles(ledger, tally, language, FOR_EACH_PROBLEM, code))
            for code, count in tally.problems.most_common()
        ],
        findings=findings,
        devices=devices,
        colors=colors,
        gaps={place: colors.gaps(place) for place in COLOR_PLACES.values()} if colors else {},
        ink_of=ink_of,
    )
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        page.dump(file, "utf-8", "backslashreplace")
