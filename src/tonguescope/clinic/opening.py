"""Opening the records at the start. Those of version 1, and damaged ones, are first rebuilt in a new file."""

import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tonguescope.clinic.backup import DailyBackups, is_intact
from tonguescope.clinic.restoring import restore
from tonguescope.clinic.store import VERSION, Store, version_of
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.stored import replacing

CANNOT_OPEN = Text("Cannot open {path}. {reason}", "无法打开 {path}。{reason}")
OUT_OF_REACH = Text(
    "It is in use or out of reach, or the disk is full ({code}).", "文件正被占用、无法访问，或磁盘已满（{code}）。"
)


@dataclass(frozen=True)
class Repair:
    damaged_copy: Path
    backup: str | None  # the day of the daily backup that filled the gaps


def rebuild(path: Path, intact: bool) -> Repair | None:
    """The old file stays in place until the new one is whole, and a copy is kept if any of it was unreadable."""
    repair = None
    with replacing(path) as unfinished:
        for left in path.parent.glob(f"{unfinished.name}*"):
            left.unlink()
        with closing(Store(unfinished)) as store:
            try:
                # Decoding every photo would take minutes, and there is no other copy here to choose.
                intact = not restore(store, path, check_photos=False).unreadable and intact
            except FormatError as error:
                if error.code == "newer_records":
                    raise
                intact = False
            if not intact:
                copy = path.with_name(f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite")
                repair = Repair(Path(shutil.copy(path, copy)), fill_from_backup(store, DailyBackups(path)))
    return repair


def fill_from_backup(store: Store, backups: DailyBackups) -> str | None:
    for backup in backups.paths:
        with suppress(FormatError):
            restore(store, backup)
            return backup.stem
    return None


def open_records(path: Path) -> tuple[Store, Repair | None]:
    """The records, and what was done if they were damaged."""
    try:
        repair = None
        if path.exists() and path.stat().st_size:
            with closing(sqlite3.connect(path, timeout=30)) as connection:
                intact = is_intact(connection)
                # A first start that was cut short leaves a file with no tables.
                is_old = intact and connection.execute("SELECT 1 FROM sqlite_schema").fetchone() is not None
                is_old = is_old and version_of(connection) < VERSION
            if is_old or not intact:
                repair = rebuild(path, intact)
        return Store(path), repair
    except sqlite3.OperationalError as error:
        reason = OUT_OF_REACH.format(code=error.sqlite_errorname)
        raise FormatError(CANNOT_OPEN.format(path=path, reason=reason), "records_out_of_reach") from error
    except FormatError as error:
        raise FormatError(CANNOT_OPEN.format(path=path, reason=error.text), error.code) from error
