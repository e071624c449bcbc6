"""Writing a table row by row, so that its length does not show in memory."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tonguescope.errors import TonguescopeError
from tonguescope.language import Text
from tonguescope.stored import replacing, scratch_folder

Columns = Mapping[str, type[str] | type[float]]
Write = Callable[[Mapping[str, object]], object]

PARQUET_GROUP = 1000  # rows
COLUMN_WIDTH = 18  # characters
FORMULA, SIGNED_NUMBER = re.compile(r"\s*[=+@-]"), re.compile(r"[+-]?[\d.,]+")
TOO_MANY_ROWS = Text("{name} cannot hold so many rows. Use Parquet.", "{name} 容纳不下这么多行。请改用 Parquet。")


def inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def encodable(text: str) -> str:
    """Escape what UTF-8 cannot hold. A file's name may not be valid Unicode."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


@contextmanager
def csv_writer(path: Path, columns: Columns) -> Iterator[Write]:
    """Write a CSV file, with the byte order mark that makes Excel read Chinese right."""
    with (
        replacing(path) as unfinished,
        unfinished.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(inert, columns))
        yield lambda row: writer.writerow(
            [inert(cell) if isinstance(cell, str) else cell for cell in map(row.get, columns)]
        )


class Workbook:
    """An XLSX workbook whose sheets are each written from the top down."""

    def __init__(self, path: Path, scratch: Path, name: str) -> None:
        import xlsxwriter

        self._book = xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch})
        self._name = name
        self._heading = self._book.add_format({"bold": True})
        self._wrapped = self._book.add_format({"text_wrap": True, "valign": "top"})

    def add_sheet(self, name: str, columns: Columns, widths: Mapping[str, int] | None = None) -> Write:
        """Start a sheet with its header. Text wraps in the columns that are given a width."""
        sheet, written = self._book.add_worksheet(name), 1
        sheet.freeze_panes(1, int(len(columns) > 1))
        for index, column in enumerate(columns):
            width = (widths or {}).get(column)
            sheet.set_column(index, index, width or COLUMN_WIDTH, self._wrapped if width else None)
            sheet.write_string(0, index, encodable(column), self._heading)

        def write(row: Mapping[str, object]) -> None:
            nonlocal written
            if written >= sheet.xls_rowmax:
                raise TonguescopeError(TOO_MANY_ROWS.format(name=self._name), "too_many_rows")
            # The general `write` takes some text for a formula or a link, whatever the workbook's options say.
            for index, cell in enumerate(map(row.get, columns)):
                if isinstance(cell, str):
                    if cell:
                        sheet.write_string(written, index, encodable(cell))
                elif cell is not None:
                    sheet.write_number(written, index, cell)
            written += 1

        return write

    def close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from error


@contextmanager
def new_workbook(path: Path) -> Iterator[Workbook]:
    # The rows wait on disk, and patients' rows do not belong in the system's temporary folder.
    with replacing(path) as unfinished, scratch_folder(unfinished.with_suffix(".rows")) as scratch:
        workbook = Workbook(unfinished, scratch, path.name)
        yield workbook
        workbook.close()


@contextmanager
def xlsx_writer(path: Path, columns: Columns) -> Iterator[Write]:
    """Write a workbook of one sheet."""
    with new_workbook(path) as workbook:
        yield workbook.add_sheet("results", columns)


@contextmanager
def parquet_writer(path: Path, columns: Columns) -> Iterator[Write]:
    """Write a Parquet file, in which empty text is null."""
    import pyarrow
    import pyarrow.parquet

    schema = pyarrow.schema({name: "string" if kind is str else "double" for name, kind in columns.items()})
    group: list[list[object]] = []
    with (
        replacing(path) as unfinished,
        unfinished.open("wb") as file,
        pyarrow.parquet.ParquetWriter(file, schema) as writer,
    ):

        def flush() -> None:
            if group:
                writer.write_table(pyarrow.table(list(zip(*group, strict=True)), schema=schema))
            group.clear()

        def write(row: Mapping[str, object]) -> None:
            group.append([encodable(cell) or None if isinstance(cell, str) else cell for cell in map(row.get, columns)])
            if len(group) == PARQUET_GROUP:
                flush()

        yield write
        flush()


WRITERS = {"csv": csv_writer, "xlsx": xlsx_writer, "parquet": parquet_writer}
