"""Prints the tables of docs/accuracy.md: `python -m benchmarks.accuracy DATA`."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.accuracy.sections import sections
from benchmarks.accuracy.study import Study
from tonguescope import Analyzer


def main(
    data: Annotated[Path, typer.Argument(help="A folder of sets, as docs/training.md says.")],
    models: Annotated[Path | None, typer.Option(help="A model folder, in place of the shipped one.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Print just this section.")] = None,
    validation: Annotated[bool, typer.Option("--validation", help="Use the held-out part of train.")] = False,
    plots: Annotated[Path | None, typer.Option(help="Write plots here.")] = None,
    threads: int | None = None,
    encoding: str = "utf-8",
) -> None:
    """Score a model on the `test` split of a folder of sets."""
    study = Study(data, Analyzer(models, threads=threads), "validation" if validation else "test", plots, encoding)
    for text in sections(study, only or []):
        print(text, flush=True)


if __name__ == "__main__":
    typer.run(main)
