"""Writing a table row by row, so that its length does not show in memory."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tonguescope.errors import TonguescopeError
from tonguescope.stored import replacing, scratch_folder

Columns = Mapping[str, type[str] | type[float]]
Write = Callable[[Mapping[str, object]], object]

PARQUET_GROUP = 1000  # rows


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"[+-]?[\d.,]+", cell)
    return f"'{cell}" if is_formula else cell


def cells_in(row: Mapping[str, object], columns: Columns) -> list[object]:
    """A file's name may not be valid Unicode."""
    cells = map(row.get, columns)
    return [cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell for cell in cells]


@contextmanager
def csv_writer(path: Path, columns: Columns) -> Iterator[Write]:
    """With the byte order mark that makes Excel read Chinese right."""
    with replacing(path) as unfinished, unfinished.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, columns))
        yield lambda row: writer.writerow(map(inert, cells_in(row, columns)))


@contextmanager
def xlsx_writer(path: Path, columns: Columns) -> Iterator[Write]:
    import xlsxwriter

    # The rows wait on disk, and patients' rows do not belong in the system's temporary folder.
    with replacing(path) as unfinished, scratch_folder(unfinished.with_suffix(".rows")) as waiting:
        workbook = xlsxwriter.Workbook(unfinished, {"constant_memory": True, "use_zip64": True, "tmpdir": waiting})
        sheet, written = workbook.add_worksheet("results"), 0

        def write(row: Mapping[str, object]) -> None:
            nonlocal written
            if written >= sheet.xls_rowmax:
                raise TonguescopeError(f"{path} cannot hold so many rows. Use Parquet.")
            # The general `write` takes some text for a formula or a link, whatever the workbook's options say.
            for index, cell in enumerate(cells_in(row, columns)):
                if cell not in (None, ""):
                    (sheet.write_string if isinstance(cell, str) else sheet.write_number)(written, index, cell)
            written += 1

        sheet.freeze_panes(1, 1)
        sheet.set_column(0, len(columns) - 1, 18)
        write({name: name for name in columns})
        yield write
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


@contextmanager
def parquet_writer(path: Path, columns: Columns) -> Iterator[Write]:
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
            group.append([None if cell == "" else cell for cell in cells_in(row, columns)])
            if len(group) == PARQUET_GROUP:
                flush()

        yield write
        flush()


WRITERS = {"csv": csv_writer, "xlsx": xlsx_writer, "parquet": parquet_writer}
