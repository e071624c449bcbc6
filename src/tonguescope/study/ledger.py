"""What each photo gave, on disk, so that a run resumes and its memory stays flat."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from tonguescope import TonguescopeError
from tonguescope.datasets.annotation import Annotation, Shape
from tonguescope.imaging.fingerprint import CELLS, MOST_MEAN_GAP, same_photo
from tonguescope.study.inputs import PROGRESS, Job
from tonguescope.study.work import Outcome, Settings

VERSION = 1
# Text is stored as JSON, because a file's name may not be valid Unicode.
SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, row BLOB, fingerprint BLOB, thumbnail BLOB, shapes BLOB);
CREATE TABLE IF NOT EXISTS study (key BLOB, job TEXT, sureness REAL, reason TEXT, corrected INT);
CREATE TEMP TABLE listed (key BLOB, job TEXT, sureness REAL, reason TEXT, corrected INT);
CREATE TEMP TABLE firsts (a REAL, b REAL, c REAL, d REAL, fingerprint BLOB, name TEXT);
CREATE INDEX temp.by_quarters ON firsts (a, b, c, d);
PRAGMA user_version = {VERSION};
"""


def stamp(path: Path | None) -> object:
    try:
        return path and (path, (status := path.stat()).st_size, status.st_mtime_ns)
    except (OSError, ValueError):
        return path


def packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def key_of(job: Job, settings: Settings) -> bytes:
    """It changes when the photo, its mask, its correction, a profile, the settings or the models do."""
    inputs = settings, job.stem, job.corrections, *map(stamp, (job.photo, job.mask, job.profile))
    return hashlib.sha256(ascii(inputs).encode()).digest()


class Ledger:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder

    def done(self, key: bytes) -> Outcome | None:
        found = self._db.execute("SELECT row, fingerprint FROM outcomes WHERE key = ?", (key,)).fetchone()
        if not found:
            return None
        row = json.loads(zlib.decompress(found[0]))
        files = [self._folder / row[name] for name in ("mask_file", "picture_file") if name in row]
        return Outcome(row, found[1]) if all(file.exists() for file in files) else None

    def put(self, key: bytes, outcome: Outcome) -> None:
        """A failure is not kept, since its cause may lie outside the file."""
        if drawn := outcome.annotation:
            shapes = drawn.size, [(shape.kind, shape.points) for shape in drawn.shapes], drawn.kinds
            values = key, packed(outcome.row), outcome.fingerprint, outcome.thumbnail, packed(shapes)
            self._db.execute("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?)", values)

    def enlist(self, key: bytes, job: Job, outcome: Outcome) -> str | None:
        """Adds the job to this run's study, and names an earlier photo of which it is a copy."""
        described = json.dumps([job.name, job.stem, os.fspath(job.photo)])
        reason = "error" if outcome.row["status"] == "error" else outcome.row["reason"]
        self._db.execute(
            "INSERT INTO listed VALUES (?, ?, ?, ?, ?)",
            (key, described, outcome.row.get("sureness"), reason, bool(outcome.row.get("corrected"))),
        )
        if not outcome.fingerprint:
            return None
        cells = np.frombuffer(outcome.fingerprint, np.uint8)
        quarters = cells.reshape(2, CELLS // 2, 2, -1).mean((1, 3)).ravel().tolist()
        near = " AND ".join(f"{column} BETWEEN ? AND ?" for column in "abcd")
        bounds = [level + side * MOST_MEAN_GAP for level in quarters for side in (-1, 1)]
        for other, name in self._db.execute(
            f"SELECT fingerprint, name FROM firsts WHERE {near} ORDER BY rowid", bounds
        ):
            if same_photo(cells, np.frombuffer(other, np.uint8))[0]:
                return str(json.loads(name))
        self._db.execute(
            "INSERT INTO firsts VALUES (?, ?, ?, ?, ?, ?)", (*quarters, outcome.fingerprint, json.dumps(job.name))
        )
        return None

    def lost_corrections(self) -> int:
        """How many photos the last run had corrected, and this one has not."""
        query = "SELECT job FROM study WHERE corrected INTERSECT SELECT job FROM listed WHERE NOT corrected"
        return len(self._db.execute(query).fetchall())

    def finish(self) -> None:
        """This run's jobs become the study, and what is kept of any other photo goes."""
        self._db.executescript("""
            BEGIN;
            DELETE FROM study;
            INSERT INTO study SELECT * FROM listed;
            DELETE FROM outcomes WHERE key NOT IN (SELECT key FROM study);
            COMMIT;
        """)

    def _ranked(self, columns: str, where: str, most: int, *values: str) -> sqlite3.Cursor:
        """Least sure first, starting with the photos in which no tongue was found."""
        chosen = f"SELECT rowid AS place, * FROM study WHERE {where} ORDER BY sureness, rowid LIMIT ?"
        query = f"SELECT job, {columns} FROM ({chosen}) JOIN outcomes USING (key) ORDER BY sureness, place"
        return self._db.execute(query, (*values, most))

    def sheet(self, most: int, problem: str | None = None) -> Iterator[tuple[str, dict[str, object], bytes]]:
        """The name, row and thumbnail of the least sure photos with a problem; or else of those with a tongue."""
        where, values = ("instr(reason, ?)", [problem]) if problem else ("sureness NOT NULL", [])
        for job, row, thumbnail in self._ranked("row, thumbnail", where, most, *values):
            yield json.loads(job)[0], json.loads(zlib.decompress(row)), thumbnail

    def annotations(self, most: int | None) -> Iterator[tuple[str, str, Annotation]]:
        """Each with its job's stem and its photo's SHA-256."""
        for job, row, stored in self._ranked("row, shapes", "reason != 'error'", most or -1):
            (_, stem, photo), (size, shapes, kinds) = json.loads(job), json.loads(zlib.decompress(stored))
            drawn = tuple(Shape(kind, tuple(map(tuple, points))) for kind, points in shapes)
            yield (
                stem,
                json.loads(zlib.decompress(row))["sha256"],
                Annotation(Path(photo), (size[0], size[1]), drawn, tuple(kinds)),
            )


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    try:
        with closing(sqlite3.connect(folder / PROGRESS, isolation_level=None, timeout=1)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise TonguescopeError(f"{folder} was made by a later tonguescope. Upgrade, or choose another folder.")
            # Held to the end, so that two runs cannot share a folder.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.executescript(SCHEMA)
            yield Ledger(db, folder)
    except sqlite3.Error as error:
        cause = "another run is using it" if error.sqlite_errorname == "SQLITE_BUSY" else error
        raise TonguescopeError(f"Cannot use {folder / PROGRESS}: {cause}.") from error
