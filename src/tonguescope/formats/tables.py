"""Reading tables, as spreadsheets save them and people type them."""

import csv
import datetime
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from tonguescope.errors import FormatError
from tonguescope.vocabulary.columns import COLUMN_OF

Line = tuple[int, list[str]]

UTF8 = "utf-8-sig"
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES}
SEPARATORS = ",;\t|，"
HEADER_WITHIN = 50  # rows
# A workbook is unpacked whole in memory.
LARGEST_WORKBOOK = 50_000_000  # bytes


def tidy_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", cell).strip().lower())


@contextmanager
def reading(path: Path, encoding: str) -> Iterator[None]:
    """Says what went wrong with a text file."""
    try:
        yield
    except (UnicodeError, LookupError) as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise FormatError(
            f"Cannot read {path} as {encoding}. Name its encoding with --encoding, such as gbk or utf-16."
        ) from error
    except csv.Error as error:
        raise FormatError(f"Cannot read {path}: {error}.") from error
    except OSError as error:
        raise FormatError(f"Cannot read {path}: {error.strerror}.") from error


def read_table(path: Path, encoding: str = UTF8) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a table of photos, with its line number. The header is the first row that has a `photo` column."""
    with reading(path, encoding):
        lines = workbook_lines(path) if path.suffix.lower() in WORKBOOK_SUFFIXES else text_lines(path, encoding)
        header = header_in(lines)
        if not header:
            raise FormatError(f"{path} has no column called photo or image.")
        names = column_names(header)
        if repeated := {name for name in names if name and names.count(name) > 1}:
            raise FormatError(f"{path} has two columns called {min(repeated)}.")
        for line, cells in lines:
            if any(cells[len(names) :]):
                raise FormatError(f"{path}, line {line}: there are more cells than columns.")
            if any(cells) and cells != header:
                # The apostrophe is the one that our own tables put before a would-be formula.
                cells = [re.sub(r"^'(?=\s*[=+@-])", "", cell) for cell in cells] + [""] * (len(names) - len(cells))
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}


def column_names(header: list[str]) -> list[str]:
    """A known column gets its usual name, unless a column further left or with that very name has it."""
    names = [tidy_name(cell) for cell in header]
    for index, name in enumerate(names):
        if (usual := COLUMN_OF.get(name, name)) not in names:
            names[index] = usual
    return names


def header_in(lines: Iterator[Line]) -> list[str]:
    return next((cells for _, cells in islice(lines, HEADER_WITHIN) if "photo" in column_names(cells)), [])


def text_lines(path: Path, encoding: str) -> Iterator[Line]:
    def parted_by(separator: str) -> Iterator[Line]:
        with path.open(encoding=encoding, newline="") as file:
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
            yield from ((reader.line_num, [cell.strip("\ufeff").strip() for cell in cells]) for cells in reader)

    return parted_by(max(SEPARATORS, key=lambda separator: len(header_in(parted_by(separator)))))


def workbook_lines(path: Path) -> Iterator[Line]:
    import python_calamine

    if path.stat().st_size > LARGEST_WORKBOOK:
        raise FormatError(f"{path} is over {LARGEST_WORKBOOK // 10**6} MB. Save it as CSV.")
    sheets = {}
    try:
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
                rows = [list(map(text_of, row)) for row in sheet.to_python(skip_empty_area=False)]
                # A patient's cell is often merged down over their photos.
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                if header_in(enumerate(rows)):
                    sheets[name] = rows
    except python_calamine.CalamineError as error:
        raise FormatError(f"Cannot read {path}: it is damaged, locked or not a workbook.") from error
    if len(sheets) > 1:
        raise FormatError(f"{path} lists photos on several sheets ({', '.join(sheets)}). Keep one, or join them.")
    return enumerate(next(iter(sheets.values()), []), 1)


def text_of(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell).strip()
