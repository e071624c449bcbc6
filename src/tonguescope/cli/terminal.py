"""What the commands print."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tonguescope.errors import LabelError
from tonguescope.language import Language
from tonguescope.language.phrases import PHRASES
from tonguescope.language.terms import SHORT_EVIDENCE
from tonguescope.render import wording
from tonguescope.result import Analysis, Quality

USABLE, UNUSABLE, ERROR = 0, 1, 2


def plain(text: str) -> str:
    """A file's name may hold line breaks and terminal escapes."""
    return "".join(letter if letter.isprintable() or letter == "\u3000" else ascii(letter)[1:-1] for letter in text)


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives what to call with the number done and the total."""
    from rich.progress import MofNCompleteColumn, Progress

    errors = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=errors, disable=not errors.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_markdown(text: str) -> None:
    print("\n".join(map(plain, text.split("\n"))), flush=True)


def complain(error: Exception) -> None:
    message = (
        f"Cannot write {error.filename}: {error.strerror}."
        if isinstance(error, OSError) and error.filename
        else str(error)
    )
    for line in error.faults if isinstance(error, LabelError) else [message]:
        print(plain(line), file=sys.stderr)


def show_quality(name: str, quality: Quality, language: Language) -> None:
    verdict = (PHRASES["usable"][language], "green") if quality.ok else (PHRASES["unusable"][language], "yellow")
    console().print(Text.assemble((plain(name), "bold"), "  ", verdict), soft_wrap=True)
    for problem, advice in wording.problem_lines(quality.problems, language):
        console().print(Text.assemble("  ", (problem, "yellow"), "  ", advice), soft_wrap=True)


def show_analysis(name: str, result: Analysis, language: Language) -> None:
    show_quality(name, result.quality, language)
    out = console()
    if description := wording.describe(result, language):
        out.print(f"\n{description}", style="bold")
    if result.findings:
        table = Table(
            *(PHRASES[key][language] for key in ("finding", "value", "measure", "evidence")),
            box=None,
            header_style="underline",
        )
        for row in wording.finding_rows(result, language):
            table.add_row(
                row.name,
                Text(row.seen, "bold" if row.notable else ""),
                row.measure,
                Text(SHORT_EVIDENCE[result.findings[row.key].evidence][language], "dim"),
            )
        out.print()
        out.print(table)
        out.print(f"\n{wording.color_note(result.color, language)}", style="dim")
    if lines := wording.tradition_lines(result, language):
        out.print(f"\n{PHRASES['tradition'][language]}", style="underline")
        for pattern, reasons in lines:
            out.print(Text.assemble(" ", (pattern, "bold"), "  ", reasons))
    out.print()
