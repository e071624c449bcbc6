"""An option of every command that reads labelling tools' files."""

from typing import Annotated

import typer

from tonguescope.datasets.text import encoding_of_labels

__all__ = ["LabelEncoding", "encoding_of_labels"]

LabelEncoding = Annotated[
    str | None, typer.Option(help="Of labelling tools' files, such as gbk. Beside a table, they are UTF-8 by default.")
]
