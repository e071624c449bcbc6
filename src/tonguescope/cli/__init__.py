"""The `tonguescope` command."""

import io
import sys
import traceback
from itertools import pairwise
from typing import Annotated

import typer

from tonguescope import TonguescopeError, __version__
from tonguescope.cli import grading, learning, photos, reference, serving, study
from tonguescope.cli.terminal import ERROR, choose_language, command_language, complain

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    epilog="Exit codes: 0 every photo is usable, 1 one is not, 2 an error.",
)
for command in (
    photos.analyze,
    photos.check,
    photos.demo,
    serving.serve,
    study.batch,
    study.export,
    grading.grade,
    reference.calibrate,
    reference.dictionary,
    learning.train,
    learning.evaluate,
):
    app.command()(command)


def show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", callback=show_version, help="Show the version.")] = False,
) -> None:
    """Tongue and face inspection from an ordinary photo, offline. It describes signs and diagnoses nothing."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows would otherwise write to a pipe in a code page that may have no Chinese.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # Read ahead of Typer, so that it also holds for the help and for a mistyped option.
        if tag := dict(pairwise(sys.argv)).get("--lang"):
            choose_language(tag)
        if command_language() == "en":
            app()
        else:
            from tonguescope.cli.chinese import run_in_chinese

            run_in_chinese(app, command_language())
    except (TonguescopeError, OSError) as error:
        complain(error)
        sys.exit(ERROR)
    except Exception:
        # A bug. Python's own exit code for it would read as "the photo is not usable".
        traceback.print_exc()
        sys.exit(ERROR)
