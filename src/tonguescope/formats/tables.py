"""Tables, as spreadsheets save them and people type them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from tonguescope.errors import FormatError
from tonguescope.stored import replacing

SEPARATORS = ",;\t|"


def tidy_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", cell).strip().lower())


def read_table(path: Path, key: str, encoding: str = "utf-8-sig") -> list[tuple[int, dict[str, str]]]:
    """Each row with its line number. The header is the first row that has the column `key`."""
    try:
        text = path.read_text(encoding)
    except (UnicodeError, LookupError) as error:
        raise FormatError(
            f"Cannot read {path} as {encoding}. Name its encoding with --encoding, such as gbk."
        ) from error
    try:
        readings = [rows_of(text, separator, key) for separator in SEPARATORS]
    except csv.Error as error:
        raise FormatError(f"Cannot read {path}: {error}.") from error
    (_, header), *rows = max(readings, key=lambda rows: len(rows[0][1]) if rows else 0) or [(0, [])]
    names = [tidy_name(cell) for cell in header]
    if not names:
        raise FormatError(f"{path} has no column called {key}.")
    if repeated := {name for name in names if name and names.count(name) > 1}:
        raise FormatError(f"{path} has two columns called {min(repeated)}.")
    table = []
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise FormatError(f"{path}, line {line}: there are more cells than columns.")
        if cells != header:
            table.append((line, dict(zip(names, cells, strict=False))))
    return table


def rows_of(text: str, separator: str, key: str) -> list[tuple[int, list[str]]]:
    """The header and the rows after it that hold anything."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader if any(map(str.strip, cells))]
    return next((rows[index:] for index, (_, cells) in enumerate(rows) if key in map(tidy_name, cells)), [])


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"[+-]?[\d.,]+", cell)
    return f"'{cell}" if is_formula else cell


def write_table(path: Path, columns: list[str], rows: Iterable[Mapping[str, object]]) -> None:
    """With the byte order mark that makes Excel read Chinese right."""
    with (
        replacing(path) as unfinished,
        unfinished.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(inert, columns))
        writer.writerows([inert(row.get(column)) for column in columns] for row in rows)
