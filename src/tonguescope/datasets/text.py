"""Text as people type it and save it, and messages that say where in it a fault is."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tonguescope.errors import FormatError, LabelError, system_reason
from tonguescope.language import Text

UTF8 = "utf-8-sig"
MOST_FAULTS = 10  # listed at once
CANNOT_READ = Text("Cannot read {path}: {reason}.", "无法读取 {path}：{reason}。")
LARGEST_LABEL_FILE = 50_000_000  # bytes; parsing takes several times as much memory
TOO_LARGE = Text("it is over {megabytes} MB. Split it", "文件超过 {megabytes} MB。请拆分")
WRONG_ENCODING = Text(
    "Cannot read {path} as {encoding}. Name its encoding, such as gbk or utf-16, with {option}.",
    "无法按 {encoding} 读取 {path}。请指明其编码（如 gbk 或 utf-16），选项是 {option}。",
)
LABEL_OPTION = Text("--label-encoding (--encoding is for tables)", "--label-encoding（--encoding 用于表格）")


def tidy_name(cell: str) -> str:
    """One spelling, whatever the letter case, width, spacing, full stop or unseen characters."""
    seen = "".join(letter for letter in unicodedata.normalize("NFKC", cell) if letter.isprintable() or letter.isspace())
    return re.sub(r"[\s_-]+", "_", seen.strip().rstrip(".。").lower())


@contextmanager
def reading(path: Path, encoding: str, option: Text | str = "--encoding") -> Iterator[None]:
    """Turn a failure to open or decode a text file into a FormatError."""
    try:
        yield
    except (UnicodeError, LookupError) as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise FormatError(
            WRONG_ENCODING.format(path=path, encoding=encoding, option=option), "wrong_encoding"
        ) from error
    except OSError as error:
        raise FormatError(CANNOT_READ.format(path=path, reason=system_reason(error))) from error


def encoding_of_labels(named: str | None, table_encoding: str, has_table: bool) -> str:
    """Choose the encoding of labelling tools' files.

    Excel saves a table in GBK and LabelMe its JSON in UTF-8, and UTF-8 read as GBK is garbled with no error. So
    `--encoding` reaches the labels only if there is no table for it to be meant for.
    """
    return named or (UTF8 if has_table else table_encoding)


def read_label_file(path: Path, encoding: str, largest: int = LARGEST_LABEL_FILE) -> str:
    """Read a labelling tool's file as text, unless it has over `largest` bytes."""
    with reading(path, encoding, LABEL_OPTION):
        if path.stat().st_size > largest:
            reason = TOO_LARGE.format(megabytes=largest // 10**6)
            raise FormatError(CANNOT_READ.format(path=path, reason=reason), "too_large")
        return path.read_text(encoding).removeprefix("\ufeff")


def place(path: Path, line: int = 0) -> Text:
    """Name a file, or a line of it."""
    return Text(f"{path}, line {line}", f"{path} 第 {line} 行") if line else Text(str(path), str(path))


def fault_at(where: Text, fault: Text) -> Text:
    return Text(": ", "：").join([where, fault])


def raise_faults(faults: list[Text]) -> None:
    """Raise one LabelError with the first few faults, if there are any."""
    if faults:
        more = len(faults) - MOST_FAULTS
        raise LabelError(faults[:MOST_FAULTS] + [Text(f"And {more} more.", f"另有 {more} 处。")] * (more > 0))
