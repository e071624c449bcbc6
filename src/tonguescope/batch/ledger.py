"""The rows done so far, on disk, so that a run resumes and its memory stays flat. It is only a cache."""

import hashlib
import json
import sqlite3
from pathlib import Path

from tonguescope.batch.inputs import Job
from tonguescope.batch.rows import Row, Settings, analyzer_for

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, row TEXT NOT NULL);
CREATE TEMP TABLE firsts (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL);
"""


def stamp(path: Path | None) -> object:
    if path is None or not path.is_file():
        return path
    status = path.stat()
    return path, path.absolute(), status.st_size, status.st_mtime_ns


class Ledger:
    def __init__(self, settings: Settings) -> None:
        self._out = settings.out
        self._made_by = settings, stamp(settings.profile), analyzer_for(settings.models, None).versions
        self._db = sqlite3.connect(settings.out / "progress.sqlite", isolation_level=None)
        self._db.executescript(SCHEMA)

    def key(self, job: Job) -> bytes:
        """It changes when the photo, its mask, a profile, the settings or the models do."""
        return hashlib.sha256(ascii((self._made_by, *map(stamp, (job.photo, job.mask, job.profile)))).encode()).digest()

    def done(self, key: bytes) -> Row | None:
        """A failure is tried again, since its cause may lie outside the file."""
        found = self._db.execute("SELECT row FROM rows WHERE key = ?", (key,)).fetchone()
        row: Row = json.loads(found[0]) if found else {"status": "error"}
        files = [self._out / str(row[name]) for name in ("mask_file", "picture_file") if name in row]
        return row if row["status"] != "error" and all(file.exists() for file in files) else None

    def put(self, key: bytes, row: Row) -> None:
        self._db.execute("INSERT OR REPLACE INTO rows VALUES (?, ?)", (key, json.dumps(row)))

    def earlier_copy(self, row: Row, name: str) -> str | None:
        """The first photo in the table with the very same bytes, unless this is it."""
        if "sha256" not in row:
            return None
        # As JSON, because a file's name may not be valid Unicode.
        first = self._db.execute("SELECT name FROM firsts WHERE sha256 = ?", (row["sha256"],)).fetchone()
        if first:
            return str(json.loads(first[0]))
        self._db.execute("INSERT INTO firsts VALUES (?, ?)", (row["sha256"], json.dumps(name)))
        return None

    def close(self) -> None:
        self._db.close()
