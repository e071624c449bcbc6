"""What the commands print."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.table import Table
from rich.text import Text as Styled

from tonguescope.errors import LabelError, TonguescopeError, as_text, system_reason
from tonguescope.language import Language, Text, language_of
from tonguescope.language.phrases import PHRASES
from tonguescope.language.system import system_language
from tonguescope.language.terms import SHORT_EVIDENCE
from tonguescope.render import wording
from tonguescope.render.observation import observe
from tonguescope.result import Analysis, Quality

USABLE, UNUSABLE, ERROR = 0, 1, 2
CANNOT_WRITE = Text("Cannot write {path}: {reason}.", "无法写入 {path}：{reason}。")
NO_SUCH_LANGUAGE = Text(
    "--lang takes en, zh, zh-CN, zh-TW or zh-HK, not {tag}.",
    "--lang 只能是 en、zh、zh-CN、zh-TW 或 zh-HK，不能是 {tag}。",
)

chosen_language: ContextVar[Language | None] = ContextVar("chosen_language", default=None)


def choose_language(tag: str) -> Language:
    """Read `--lang`, and keep it for every later message, errors included."""
    try:
        chosen_language.set(language_of(tag))
    except ValueError as error:
        raise TonguescopeError(NO_SUCH_LANGUAGE.format(tag=tag), "unknown_language") from error
    return command_language()


def command_language() -> Language:
    return chosen_language.get() or system_language()


def plain(text: str) -> str:
    """A file's name may hold line breaks and terminal escapes."""
    return "".join(letter if letter.isprintable() or letter == "\u3000" else ascii(letter)[1:-1] for letter in text)


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


@contextmanager
def progress_bar(title: Text | str) -> Iterator[Callable[[int, int], None]]:
    """Gives what to call with the number done and the total."""
    from rich.progress import MofNCompleteColumn, Progress

    errors = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=errors, disable=not errors.is_terminal) as bar:
        task = bar.add_task(as_text(title)[command_language()], total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_markdown(text: str) -> None:
    print("\n".join(map(plain, text.split("\n"))), flush=True)


def say(text: Text) -> None:
    """Print one line in the command's language."""
    print(plain(text[command_language()]), flush=True)


def print_json(document: object) -> None:
    """Print one line of JSON. It is ASCII, so it reads the same in whatever code page a pipe is decoded."""
    print(json.dumps(document), flush=True)


def complain(error: Exception | Text) -> None:
    """Print an error or a warning on standard error, in the command's language."""
    if isinstance(error, OSError):
        form = CANNOT_WRITE if error.filename else Text("{reason}.", "{reason}。")
        lines = [form.format(path=error.filename, reason=system_reason(error))]
    elif isinstance(error, TonguescopeError):
        lines = error.texts if isinstance(error, LabelError) else [error.text]
    else:
        lines = [error if isinstance(error, Text) else as_text(str(error))]
    for line in lines:
        print(plain(line[command_language()]), file=sys.stderr)


def show_quality(name: str, quality: Quality, language: Language) -> None:
    verdict = (PHRASES["usable"][language], "green") if quality.ok else (PHRASES["unusable"][language], "yellow")
    console().print(Styled.assemble((plain(name), "bold"), "  ", verdict), soft_wrap=True)
    for problem, advice in wording.problem_lines(quality.problems, language):
        console().print(Styled.assemble("  ", (problem, "yellow"), "  ", advice), soft_wrap=True)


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
        shown = observe(result).result
        for row in wording.finding_rows(shown, language):
            table.add_row(
                row.name,
                Styled(row.seen, "bold" if row.notable else ""),
                row.measure,
                Styled(SHORT_EVIDENCE[shown.findings[row.key].evidence][language], "dim"),
            )
        out.print()
        out.print(table)
    if result.findings or result.color.chart or result.color.unused_chart:
        out.print(f"\n{wording.color_note(result.color, language)}", style="dim")
    if lines := wording.tradition_lines(result, language):
        out.print(f"\n{PHRASES['tradition'][language]}", style="underline")
        for pattern, reasons in lines:
            out.print(Styled.assemble(" ", (pattern, "bold"), "  ", reasons))
    out.print()
