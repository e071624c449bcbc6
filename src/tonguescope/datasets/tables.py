"""Reading tables, as spreadsheets save them and people type them."""

import csv
import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from tonguescope.datasets.text import UTF8, reading, tidy_name
from tonguescope.errors import FormatError
from tonguescope.language.columns import COLUMN_OF

Line = tuple[int, list[str]]

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
OTHER_WORKBOOKS = {".xls", ".ods", ".numbers", ".et"}
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES, *OTHER_WORKBOOKS}
SEPARATORS = ",;\t|，"
HEADER_WITHIN = 50  # rows
LONGEST_LINE = 1_000_000  # characters
# A sheet is read whole, with every cell up to its furthest one.
LARGEST_WORKBOOK, MOST_CELLS = 200_000_000, 5_000_000  # unpacked bytes; cells of one sheet
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')


def read_table(path: Path, encoding: str = UTF8) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a table of photos, with its line number. The header is the first row that has a `photo` column."""
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise FormatError(f"Cannot read {path}. Save it as XLSX or CSV.")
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


def lines_in(file: TextIO) -> Iterator[str]:
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise FormatError(f"Cannot read {file.name}: a line has over {LONGEST_LINE} characters.")
        yield line


def text_lines(path: Path, encoding: str) -> Iterator[Line]:
    def parted_by(separator: str, strict: bool = False) -> Iterator[Line]:
        with path.open(encoding=encoding, newline="") as file:
            reader, start = csv.reader(lines_in(file), delimiter=separator, skipinitialspace=True, strict=strict), 1
            try:
                for cells in reader:
                    yield start, [cell.strip("\ufeff").strip() for cell in cells]
                    start = reader.line_num + 1
            except csv.Error as error:
                raise FormatError(f"{path}, line {start}: {error}. Look for a stray quotation mark.") from error

    # Unless the reader is strict, an unclosed quotation mark swallows the rows after it.
    return parted_by(max(SEPARATORS, key=lambda separator: len(header_in(parted_by(separator)))), strict=True)


def check_workbook(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > LARGEST_WORKBOOK:
            raise FormatError(f"{path} unpacks to over {LARGEST_WORKBOOK // 10**6} MB. Save it as CSV.")
        for part in parts:
            rows, columns = 0, set[bytes]()
            for cell in FILLED_CELL.finditer(archive.read(part)):
                rows = max(rows, int(cell[2]))
                columns.add(cell[1])
            width = max(
                (sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in columns),
                default=0,
            )
            if rows * width > MOST_CELLS:
                raise FormatError(
                    f"{path} has a sheet of {rows} x {width} cells. Clear any stray cell, or save it as CSV."
                )


def workbook_lines(path: Path) -> Iterator[Line]:
    import python_calamine

    sheets = {}
    try:
        check_workbook(path)
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
                rows = [list(map(text_of, row)) for row in sheet.to_python(skip_empty_area=False)]
                # A patient's cell is often merged down over their photos.
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                if header_in(enumerate(rows)):
                    sheets[name] = rows
    except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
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
