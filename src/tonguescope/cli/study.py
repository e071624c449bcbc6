"""The command that turns many photos into one table."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from tonguescope import TonguescopeError
from tonguescope.batch import run_batch
from tonguescope.batch.inputs import find_jobs
from tonguescope.batch.rows import Settings
from tonguescope.cli.models import Encoding
from tonguescope.cli.photos import DeviceProfile, Lang, Models, Research, WholeFace
from tonguescope.cli.terminal import plain


def batch(
    sources: Annotated[list[Path], typer.Argument(help="Folders, photos, or a CSV list with a `photo` column.")],
    out: Annotated[Path, typer.Option(help="Where results.csv goes. Run again to resume.")],
    masks: Annotated[bool, typer.Option("--masks", help="Also write each tongue's mask.")] = False,
    pictures: Annotated[bool, typer.Option("--pictures", help="Also write each marked picture.")] = False,
    research: Research = False,
    whole_face: WholeFace = False,
    profile: DeviceProfile = None,
    models: Models = None,
    workers: Annotated[int, typer.Option(min=1, max=61, show_default="all cores")] = min(os.cpu_count() or 1, 61),
    encoding: Encoding = "utf-8-sig",
    lang: Lang = "en",
) -> None:
    """Analyse many photos into one table, with a row for each, usable or not."""
    if any(source.resolve() in (out.resolve(), (out / "results.csv").resolve()) for source in sources):
        raise TonguescopeError("--out must be a folder of its own, or the results would be taken for input.")
    settings = Settings(out, models, profile, whole_face, research, masks, pictures, lang)
    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=console, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Analysing", total=None)
        statuses = run_batch(
            lambda: find_jobs(sources, out, encoding),
            settings,
            workers,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    tally = f"{statuses['usable']} usable, {statuses['unusable']} unusable, {statuses['error']} unreadable"
    print(f"{plain(str(out / 'results.csv'))}: {tally}.")
