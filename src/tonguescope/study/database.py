"""Opening the SQLite file in which a command keeps its progress."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tonguescope.study.outputs import WRITTEN_TABLE
from tonguescope.study.refusals import refusal


@contextmanager
def open_database(path: Path, schema: str, version: int) -> Iterator[sqlite3.Connection]:
    """Open it for this process alone, and add the tables that it lacks. Threads must take turns with it."""
    try:
        with closing(sqlite3.connect(path, isolation_level=None, timeout=1, check_same_thread=False)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > version:
                raise refusal("later_version", path=path.parent)
            # Held to the end, so that two runs cannot share a folder.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA secure_delete = ON")
            db.executescript(f"{schema}; {WRITTEN_TABLE}; PRAGMA user_version = {version}")
            yield db
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise refusal("folder_in_use", path=path) from error
        raise refusal("unusable_database", path=path, reason=error) from error
