"""Copies of the records: one to take away, and a few daily ones beside the records."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path

from tonguescope.clinic.store import Store
from tonguescope.errors import FormatError
from tonguescope.language import Text
from tonguescope.stored import replacing

DAILY_BACKUPS = 3
DAMAGED = Text(
    "The records' file is damaged, so no backup was made. Quit tonguescope and start it again to repair it.",
    "档案文件已损坏，因此没有生成备份。请退出 tonguescope 后重新启动，以便修复。",
)


def is_intact(connection: sqlite3.Connection) -> bool:
    """Raise only if the file is busy or out of reach, which says nothing of its state."""
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        return False


def copy_records(store: Store, path: Path) -> None:
    """The copy is checked and not the original: it has the same pages, and nobody has to wait."""
    path.unlink(missing_ok=True)
    path.touch(0o600)
    with closing(sqlite3.connect(path)) as target:
        store.copy_to(target)
        if not is_intact(target):
            raise FormatError(DAMAGED, "damaged_records")


def back_up(store: Store, path: Path) -> None:
    """A copy without the records that wait to be erased."""
    copy_records(store, path)
    with closing(Store(path)) as copy:
        for table in ("patients", "visits"):
            copy.erase(table, list(copy.deleted(table)))


class DailyBackups:
    def __init__(self, records: Path) -> None:
        self.folder = records.with_name("daily-backups")
        self._lock = threading.RLock()

    @property
    def paths(self) -> list[Path]:
        """Newest first."""
        return sorted(self.folder.glob("????-??-??.backup"), reverse=True)

    def make(self, store: Store, day: date) -> None:
        """Copy the records, unless that was done on this day. An old copy goes only once the new one is whole."""
        path = self.folder / f"{day}.backup"
        with self._lock:
            if path.exists() or not store.column("SELECT 1 FROM patients LIMIT 1"):
                return
            self.folder.mkdir(0o700, exist_ok=True)
            self._remove_unfinished()
            with replacing(path) as unfinished:
                copy_records(store, unfinished)
            for old in self.paths[DAILY_BACKUPS:]:
                old.unlink()

    def _remove_unfinished(self) -> None:
        for left in self.folder.glob(".*.part*"):
            left.unlink()

    @contextmanager
    def held(self) -> Iterator[None]:
        """No copy is made or removed meanwhile."""
        with self._lock:
            yield

    def erase(self, patients: list[str], visits: list[str], shots: list[str]) -> None:
        """Overwrite these records in every copy. A copy that is too damaged for that is removed."""
        with self._lock:
            self._remove_unfinished()
            for path in self.paths:
                with suppress(sqlite3.DatabaseError), closing(Store(path)) as copy:
                    copy.erase("patients", patients)
                    copy.erase("visits", visits)
                    copy.erase("photos", shots)
                    continue
                path.unlink()
