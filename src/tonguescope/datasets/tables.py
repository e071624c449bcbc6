"""Reading tables, as spreadsheets save them and people type them."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from tonguescope.datasets.text import UTF8, reading, tidy_name
from tonguescope.datasets.workbooks import read_sheets
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.language.columns import COLUMN_OF, PLACEHOLDERS

Line = tuple[int, list[str]]

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
OTHER_WORKBOOKS = {".xls", ".ods", ".numbers", ".et"}
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES, *OTHER_WORKBOOKS}
SEPARATORS = ",;\t|，"
HEADER_WITHIN = 50  # rows
LONGEST_LINE = 1_000_000  # characters
# The apostrophe that our own tables put before a would-be formula.
FORMULA_GUARD = re.compile(r"^'(?=\s*[=+@-])")

FAULTS = {
    "unsupported_table": Text("Cannot read {path}. Save it as XLSX or CSV.", "无法读取 {path}。请另存为 XLSX 或 CSV。"),
    "missing_column": Text("{path} has no column called {key}{other}.", "{path} 没有名为 {key}{other} 的列。"),
    "repeated_column": Text("{path} has two columns called {name}.", "{path} 有两列都叫 {name}。"),
    "extra_cells": Text(
        "{path}, line {line}: there are more cells than columns.", "{path} 第 {line} 行：单元格比列多。"
    ),
    "long_line": Text(
        "Cannot read {path}: a line has over {limit} characters.", "无法读取 {path}：有一行超过 {limit} 个字符。"
    ),
    "stray_quote": Text(
        "{path}, line {line}: {error}. Look for a stray quotation mark.",
        "{path} 第 {line} 行无法解析。请检查是否有多余的引号。",
    ),
    "several_sheets": Text(
        "{path} has a {key} column on several sheets ({names}). Keep one, or join them.",
        "{path} 的多个工作表（{names}）都有 {key} 列。请只保留一个，或将它们合并。",
    ),
}


def fault(code: str, **parts: object) -> FormatError:
    return FormatError(FAULTS[code].format(**parts), code)


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds what people and spreadsheets write in place of a missing value."""
    return tidy_name(cell) in PLACEHOLDERS


def read_table(
    path: Path, encoding: str = UTF8, key: str = "photo", aliases: Mapping[str, str] = COLUMN_OF
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a table, with its line number. The header is the first row that has the `key` column.

    `aliases` gives the usual name of each other spelling of a column.
    """
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise fault("unsupported_table", path=path)
    with reading(path, encoding):
        is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
        lines = workbook_lines(path, key, aliases) if is_workbook else text_lines(path, encoding, key, aliases)
        header = find_header(lines, key, aliases)
        if not header:
            spellings = [name for name, usual in aliases.items() if usual == key]
            english, chinese = ([name for name in spellings if name.isascii() == plain][:1] for plain in (True, False))
            other = Text("".join(f" or {name}" for name in english), "".join(f" 或 {name}" for name in chinese))
            raise fault("missing_column", path=path, key=key, other=other)
        names = column_names(header, aliases)
        if repeated := {name for name in names if name and names.count(name) > 1}:
            raise fault("repeated_column", path=path, name=min(repeated))
        for line, cells in lines:
            if any(cells[len(names) :]):
                raise fault("extra_cells", path=path, line=line)
            if any(cells) and cells != header:
                cells = [FORMULA_GUARD.sub("", cell) for cell in cells] + [""] * (len(names) - len(cells))
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}


def column_names(header: list[str], aliases: Mapping[str, str] = COLUMN_OF) -> list[str]:
    """Tidy a header. A known column gets its usual name, unless one further left or with that very name has it."""
    names = [tidy_name(cell) for cell in header]
    for index, name in enumerate(names):
        if (usual := aliases.get(name, name)) not in names:
            names[index] = usual
    return names


def find_header(lines: Iterable[Line], key: str, aliases: Mapping[str, str]) -> list[str]:
    """Read up to and including the header, and give its cells; or no cells, if there is none."""
    return next((cells for _, cells in islice(lines, HEADER_WITHIN) if key in column_names(cells, aliases)), [])


def limited_lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise fault("long_line", path=file.name, limit=LONGEST_LINE)
        yield line


def text_lines(path: Path, encoding: str, key: str, aliases: Mapping[str, str]) -> Iterator[Line]:
    """The rows of a text file, split by whichever separator gives its header the most columns."""

    def split_by(separator: str, strict: bool = False) -> Iterator[Line]:
        with path.open(encoding=encoding, newline="") as file:
            reader = csv.reader(limited_lines(file), delimiter=separator, skipinitialspace=True, strict=strict)
            start = 1
            try:
                for cells in reader:
                    yield start, [cell.strip("\ufeff").strip() for cell in cells]
                    start = reader.line_num + 1
            except csv.Error as error:
                raise fault("stray_quote", path=path, line=start, error=error) from error

    separator = max(SEPARATORS, key=lambda separator: len(find_header(split_by(separator), key, aliases)))
    # Unless the reader is strict, an unclosed quotation mark swallows the rows after it.
    return split_by(separator, strict=True)


def workbook_lines(path: Path, key: str, aliases: Mapping[str, str]) -> Iterator[Line]:
    """The rows of the one sheet that has the `key` column. A list of photos is taken only if no other sheet has it."""
    sheets: dict[str, Any] = {}
    photo_lists: dict[str, Any] = {}
    for name, rows in read_sheets(path):
        if header := find_header(enumerate(rows), key, aliases):
            (photo_lists if "photo" in column_names(header) else sheets)[name] = rows
    sheets = photo_lists if key == "photo" or not sheets else sheets
    if len(sheets) > 1:
        raise fault("several_sheets", path=path, key=key, names=", ".join(sheets))
    return enumerate(next(iter(sheets.values()), []), 1)
