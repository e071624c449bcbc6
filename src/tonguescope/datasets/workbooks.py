"""Reading an XLSX workbook's cells as text."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tonguescope.errors import FormatError
from tonguescope.language import Text

# A sheet is read whole, with every cell up to its furthest one.
LARGEST_WORKBOOK, MOST_CELLS = 200_000_000, 5_000_000  # unpacked bytes; cells of one sheet
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
CUSTOM_FORMAT = re.compile(rb'<(?:\w+:)?numFmt [^>]*?formatCode="([^"]*)"')
# A number format that pads an identifier, such as 0000 or "P"000-00, is made of digits' places and literal text.
FORMAT_PART = re.compile(r'([0#])|"([^"]*)"|\\(.)|([-/ ()P]|[^\x00-\x7f])|_.')

TOO_LARGE = Text("{path} unpacks to over {limit} MB. Save it as CSV.", "{path} 解压后超过 {limit} MB。请另存为 CSV。")
TOO_MANY_CELLS = Text(
    "{path} has a sheet of {rows} x {columns} cells. Clear any stray cell, or save it as CSV.",
    "{path} 有一个 {rows} x {columns} 个单元格的工作表。请清除多余的单元格，或另存为 CSV。",
)
DAMAGED = Text(
    "Cannot read {path}: it is damaged, locked or not a workbook.", "无法读取 {path}：文件已损坏、已加密或不是工作簿。"
)


def read_sheets(path: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sheet's name and rows. A cell that is merged downwards is repeated in each of its rows."""
    import python_calamine

    try:
        with zipfile.ZipFile(path) as archive:
            check_size(archive, path)
            has_padding = has_padded_format(archive)
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
                rows = [list(map(text_of, row)) for row in sheet.to_python(skip_empty_area=False)]
                if has_padding and rows:
                    pad_identifiers(path, name, rows)
                # A patient's cell is often merged down over their photos.
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                yield name, rows
    except (
        *(python_calamine.CalamineError, zipfile.BadZipFile, zlib.error),
        *(RuntimeError, EOFError, ValueError, TypeError, LookupError, SyntaxError),  # openpyxl's, on damaged XML
    ) as error:
        raise FormatError(DAMAGED.format(path=path), "damaged_workbook") from error


def check_size(archive: zipfile.ZipFile, path: Path) -> None:
    """Raise if the workbook would not fit in memory."""
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    if sum(part.file_size for part in parts) > LARGEST_WORKBOOK:
        raise FormatError(TOO_LARGE.format(path=path, limit=LARGEST_WORKBOOK // 10**6), "large_workbook")
    for part in parts:
        rows, columns = 0, set[bytes]()
        for cell in FILLED_CELL.finditer(archive.read(part)):
            rows = max(rows, int(cell[2]))
            columns.add(cell[1])
        width = max(
            (sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in columns), default=0
        )
        if rows * width > MOST_CELLS:
            raise FormatError(TOO_MANY_CELLS.format(path=path, rows=rows, columns=width), "large_workbook")


def has_padded_format(archive: zipfile.ZipFile) -> bool:
    """Whether any format may pad a number. It spares most workbooks the slow reading of every cell's format."""
    styles = b"".join(archive.read(name) for name in archive.namelist() if name.endswith("styles.xml"))
    return any(re.match(rb"[^.,0]*0[^.,]*0", code) for code in CUSTOM_FORMAT.findall(styles))


def pad_identifiers(path: Path, sheet: str, rows: list[list[str]]) -> None:
    """Rewrite the whole numbers that a format pads as they are shown, so that patient 0007 is not patient 7."""
    import openpyxl  # calamine does not give formats

    with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as workbook:
        for row, cells in zip(rows, workbook[sheet].iter_rows(1, len(rows), 1, len(rows[0])), strict=False):
            for index, cell in enumerate(cells):
                if cell.data_type == "n" and row[index].isdecimal():
                    row[index] = padded(row[index], cell.number_format or "")


def padded(digits: str, number_format: str) -> str:
    """A whole number as a padding format shows it. Any other format leaves it as it is."""
    code = number_format.partition(";")[0]
    parts = [match[match.lastindex] if match.lastindex else "" for match in FORMAT_PART.finditer(code)]
    places = [index for index, match in enumerate(FORMAT_PART.finditer(code)) if match[1]]
    zeros = sum(parts[index] == "0" for index in places)
    if zeros < 2 or FORMAT_PART.sub("", code):
        return digits
    left = digits.zfill(zeros)
    for index in reversed(places[1:]):
        left, parts[index] = left[:-1], left[-1:]
    parts[places[0]] = left
    return "".join(parts).strip()


def text_of(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell).strip()
