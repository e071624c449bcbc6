"""The `tonguescope` command."""

import io
import sys
import traceback
from typing import Annotated

import typer

from tonguescope import TonguescopeError, __version__
from tonguescope.cli import learning, photos, reference, serving, study
from tonguescope.cli.terminal import ERROR, complain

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
        app()
    except (TonguescopeError, OSError) as error:
        complain(error)
        sys.exit(ERROR)
    except Exception:
        # A bug. Python's own exit code for it would read as "the photo is not usable".
        traceback.print_exc()
        sys.exit(ERROR)
