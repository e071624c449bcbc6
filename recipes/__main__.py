"""Rebuilds the shipped networks: `python -m recipes DATA --out models`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from recipes.recipe import train_models


def main(
    data: Annotated[Path, typer.Argument(help="A folder of sets, as docs/training.md says.")],
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    only: Annotated[list[str] | None, typer.Option(help="Train just this network.")] = None,
    effort: Annotated[float, typer.Option(min=0, help="A share of the usual number of steps.")] = 1.0,
    seed: int = 0,
    encoding: str = "utf-8",
) -> None:
    """Rebuild the shipped networks. Run it again to resume."""
    logging.basicConfig(format="%(message)s")
    for name in ("tonguescope", "recipes"):
        logging.getLogger(name).setLevel(logging.INFO)
    train_models(data, out, only or [], seed, effort, encoding)


if __name__ == "__main__":
    typer.run(main)
