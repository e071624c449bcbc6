"""What each photo gave, on disk, so that a run resumes and its memory stays flat."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np

from tonguescope.datasets.annotation import Annotation
from tonguescope.datasets.files import is_file, sha256_of
from tonguescope.imaging.fingerprint import CELLS, MOST_MEAN_GAP, same_photo
from tonguescope.study.columns import Row
from tonguescope.study.corrections import Correction, flatten, unflatten
from tonguescope.study.database import open_database
from tonguescope.study.inputs import PROGRESS, Job
from tonguescope.study.outputs import Outputs
from tonguescope.study.work import Outcome, Settings

VERSION = 2  # version 1 lacked `corrections` and `written`
# Text is stored as JSON, because a file's name may not be valid Unicode.
SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, row BLOB, fingerprint BLOB, thumbnail BLOB, shapes BLOB);
CREATE TABLE IF NOT EXISTS study (key BLOB, job TEXT, sureness REAL, reason TEXT, corrected INT);
CREATE TABLE IF NOT EXISTS corrections (correction BLOB);
CREATE TEMP TABLE listed (key BLOB, job TEXT, sureness REAL, reason TEXT, corrected INT);
CREATE TEMP TABLE firsts (bucket INT, a REAL, b REAL, c REAL, d REAL, fingerprint BLOB, name TEXT);
CREATE INDEX temp.by_quarters ON firsts (bucket, a, b, c, d)
"""
NEAR_PHOTOS = f"""
SELECT fingerprint, name FROM firsts
WHERE bucket IN ({", ".join("?" * 16)}) AND {" AND ".join(f"{quarter} BETWEEN ? AND ?" for quarter in "abcd")}
ORDER BY +rowid
"""


def bucket_of(levels: Iterable[float]) -> int:
    return int.from_bytes(int(level / (2 * MOST_MEAN_GAP)) for level in levels)


def content_of(path: Path | None) -> str | None:
    """A file's checksum, if it can be read. Its size and time can stay the same when it is replaced."""
    try:
        return sha256_of(path) if path and is_file(path) else None
    except OSError:
        return None


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


def key_of(job: Job, settings: Settings) -> bytes:
    """A checksum of all that decides a job's outcome, but for the photo itself, which its worker checksums."""
    # Only a picture's legend is stored in one language.
    decisive = replace(settings, models=None, language=settings.language if settings.pictures else "en")
    corrections = [(flatten(annotation), annotation.origin) for annotation in job.corrections]
    inputs = decisive, job.stem, corrections, content_of(job.mask), content_of(job.profile)
    return hashlib.sha256(ascii(inputs).encode()).digest()


class Ledger:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder
        self.outputs = Outputs(folder, db)

    def find(self, key: bytes, job: Job) -> Outcome | None:
        """The stored outcome, if the photo is still the same and the outcome's files are still there."""
        found = self._db.execute("SELECT row, fingerprint FROM outcomes WHERE key = ?", (key,)).fetchone()
        if not found:
            return None
        row = unpack(found[0])
        files = [self._folder / row[name] for name in ("mask_file", "picture_file") if name in row]
        is_current = row["sha256"] == content_of(job.photo) and all(file.exists() for file in files)
        return Outcome(row, found[1]) if is_current else None

    def put(self, key: bytes, outcome: Outcome) -> None:
        """Store an outcome. A failure is not stored, since its cause may lie outside the file."""
        if outcome.annotation:
            values = key, pack(outcome.row), outcome.fingerprint, outcome.thumbnail, pack(flatten(outcome.annotation))
            self._db.execute("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?)", values)

    def enlist(self, key: bytes, job: Job, outcome: Outcome) -> None:
        """Add a job to this run's study."""
        described = json.dumps([job.name, job.stem, os.fspath(job.photo)])
        reason = "error" if outcome.error else outcome.row["reason"]
        self._db.execute(
            "INSERT INTO listed VALUES (?, ?, ?, ?, ?)",
            (key, described, outcome.row.get("sureness"), reason, bool(outcome.row.get("corrected"))),
        )

    def original_of(self, name: str, fingerprint: bytes) -> str | None:
        """The earlier photo of this run of which this one is a copy. If there is none, it is noted as an original."""
        cells = np.frombuffer(fingerprint, np.uint8)
        quarters = cells.reshape(2, CELLS // 2, 2, -1).mean((1, 3)).ravel().tolist()
        # A copy's four quarters are nearly as bright as its original's, so it lies in one of 16 buckets of a grid.
        bounds = [(level - MOST_MEAN_GAP, level + MOST_MEAN_GAP) for level in quarters]
        buckets = [bucket_of(corner) for corner in product(*bounds)]
        near = self._db.execute(NEAR_PHOTOS, (*buckets, *chain(*bounds))).fetchall()
        if near and (same := same_photo(cells, np.frombuffer(b"".join(row[0] for row in near), np.uint8))).any():
            return str(json.loads(near[same.argmax()][1]))
        values = bucket_of(quarters), *quarters, fingerprint, json.dumps(name)
        self._db.execute("INSERT INTO firsts VALUES (?, ?, ?, ?, ?, ?, ?)", values)
        return None

    def remembered_corrections(self) -> list[Correction]:
        query = "SELECT correction FROM corrections ORDER BY rowid"
        return [Correction.from_list(unpack(stored)) for (stored,) in self._db.execute(query)]

    def remember(self, corrections: list[Correction]) -> None:
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute("DELETE FROM corrections")
            self._db.executemany("INSERT INTO corrections VALUES (?)", ([pack(c.to_list())] for c in corrections))

    def analysed_names(self) -> set[str]:
        """The photos for which the last finished run had results."""
        return {json.loads(job)[0] for (job,) in self._db.execute("SELECT job FROM study WHERE reason != 'error'")}

    def count_lost(self) -> tuple[int, int]:
        """How many photos had results in the last run and have none in this one; and the same of corrections."""
        names = "SELECT json_extract(job, '$[0]') FROM"
        results, corrections = (
            self._db.execute(f"SELECT count(*) FROM ({query})").fetchone()[0]
            for query in (
                f"{names} study WHERE reason != 'error' EXCEPT {names} listed WHERE reason != 'error'",
                f"{names} study WHERE corrected INTERSECT {names} listed WHERE NOT corrected AND reason != 'error'",
            )
        )
        return results, corrections

    def finish(self) -> None:
        """Make this run's jobs the study, and delete what is stored of any other photo."""
        self._db.executescript("""
            BEGIN;
            DELETE FROM study;
            INSERT INTO study SELECT * FROM listed;
            DELETE FROM outcomes WHERE key NOT IN (SELECT key FROM study);
            COMMIT;
        """)

    def _ranked(self, table: str, columns: str, where: str, most: int, *values: str) -> sqlite3.Cursor:
        """Jobs with their outcomes, least sure first, starting with the photos in which no tongue was found."""
        chosen = f"SELECT rowid AS place, * FROM {table} WHERE {where} ORDER BY sureness, rowid LIMIT ?"
        query = f"SELECT job, {columns} FROM ({chosen}) JOIN outcomes USING (key) ORDER BY sureness, place"
        return self._db.execute(query, (*values, most))

    def least_sure(self, most: int, problem: str | None = None) -> Iterator[tuple[str, Row, bytes]]:
        """The name, row and thumbnail of this run's least sure photos with a problem; or else, with a tongue."""
        where, values = ("instr(reason, ?)", [problem]) if problem else ("sureness NOT NULL", [])
        for job, row, thumbnail in self._ranked("listed", "row, thumbnail", where, most, *values):
            yield json.loads(job)[0], unpack(row), thumbnail

    def annotations(self, most: int | None) -> Iterator[tuple[str, str, Annotation]]:
        """The finished study's annotations, each with its job's stem and its photo's SHA-256."""
        for job, row, shapes in self._ranked("study", "row, shapes", "reason != 'error'", most or -1):
            _, stem, photo = json.loads(job)
            yield stem, unpack(row)["sha256"], unflatten(photo, unpack(shapes))


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    with open_database(folder / PROGRESS, SCHEMA, VERSION) as db:
        yield Ledger(db, folder)
