"""The records in one SQLite file. Photos are in it too, so a visit is stored whole or not at all."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from tonguescope.clinic.patient import Patient
from tonguescope.clinic.search import MOST_WORDS, canonical, search_text, words_of
from tonguescope.clinic.settings import Calibration, ReportSettings
from tonguescope.clinic.visit import Visit
from tonguescope.errors import FormatError, TonguescopeError
from tonguescope.language import Text

Table = Literal["patients", "visits"]

APPLICATION_ID = int.from_bytes(b"Tong")
VERSION = 2
PAGE_SIZE = 4096
# SQLite wipes deleted rows and freed pages, but not the stale copies that it leaves when it moves rows between
# pages. A page of padding pushes everything private into overflow pages, which never move.
PADDING = f"padding BLOB NOT NULL DEFAULT (zeroblob({PAGE_SIZE}))"
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE patients (
    id TEXT PRIMARY KEY, added REAL NOT NULL, deleted REAL, {PADDING},
    name TEXT NOT NULL, number TEXT NOT NULL, spellings TEXT NOT NULL, document BLOB NOT NULL
);
CREATE TABLE visits (
    id TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE, taken REAL NOT NULL,
    deleted REAL, {PADDING}, document BLOB NOT NULL
);
CREATE INDEX visits_by_patient ON visits (patient, deleted, taken);
CREATE INDEX deleted_visits ON visits (deleted) WHERE deleted IS NOT NULL;
CREATE INDEX deleted_patients ON patients (deleted) WHERE deleted IS NOT NULL;
CREATE TABLE photos (
    shot TEXT PRIMARY KEY, visit TEXT NOT NULL REFERENCES visits ON DELETE CASCADE, {PADDING}, jpeg BLOB NOT NULL
);
CREATE INDEX photos_by_visit ON photos (visit);
CREATE TABLE calibrations (id TEXT PRIMARY KEY, document BLOB NOT NULL);
CREATE TABLE settings (id TEXT PRIMARY KEY, document BLOB NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
# What search reads. An index in the file could not be padded, so this lives in memory.
DIRECTORY = """
CREATE TEMP TABLE directory (id TEXT PRIMARY KEY, seen REAL, last_visit REAL, name TEXT, number TEXT, spellings TEXT);
CREATE INDEX temp.directory_by_seen ON directory (seen);
"""
LIST_PATIENTS = """
INSERT INTO directory SELECT id, max(added, ifnull(last_visit, 0)), last_visit, name, number, spellings FROM (
    SELECT *, (SELECT max(taken) FROM visits WHERE patient = patients.id AND deleted IS NULL) AS last_visit
    FROM patients
) WHERE deleted IS NULL
"""
LIVE_VISITS = """
FROM visits JOIN patients ON patients.id = patient WHERE visits.deleted IS NULL AND patients.deleted IS NULL
"""
PAGE = 50  # patients in a list
COPIED_AT_ONCE = 2048  # pages
NO_RECORD = Text("This record is not there. It may have been deleted.", "找不到这条记录，可能已被删除。")


class NotFound(TonguescopeError):
    """There is no such record."""

    code = "not_found"


@dataclass(frozen=True)
class Listed:
    patient: Patient
    last_visit: datetime | None


def version_of(connection: sqlite3.Connection) -> int:
    """Raise unless these are records that this release can read."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise FormatError(Text("This file holds no tonguescope records.", "这个文件中没有 tonguescope 档案。"))
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise FormatError(
            Text(
                "These records were written by a newer tonguescope; upgrade to open them.",
                "这些档案由更新版本的 tonguescope 写入，请升级后再打开。",
            ),
            "newer_records",
        )
    return version


class Store:
    """Records of the current version; `open_records` also takes older ones. Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        self._db = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        for setting in (
            f"page_size = {PAGE_SIZE}",
            "foreign_keys = ON",
            "secure_delete = ON",
            "synchronous = EXTRA",
            "temp_store = MEMORY",
        ):
            self._db.execute(f"PRAGMA {setting}")
        if not self.column("SELECT 1 FROM sqlite_schema"):
            self._db.executescript(SCHEMA)
        self._db.executescript(DIRECTORY + LIST_PATIENTS)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One that is opened inside another becomes part of it."""
        with self._lock:
            if self._db.in_transaction:
                yield self._db
                return
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield self._db

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self.rows(query, *values)]

    def _one(self, query: str, key: str) -> Any:
        if found := self.column(query, key):
            return found[0]
        raise NotFound(NO_RECORD)

    def _relist(self, *patients: str | None) -> None:
        for patient in patients:
            self._db.execute("DELETE FROM directory WHERE id = ?", (patient,))
            self._db.execute(f"{LIST_PATIENTS} AND id = ?", (patient,))

    def document(self, table: Table, key: str) -> bytes | None:
        """A record as it is stored, deleted or not."""
        return next(iter(self.column(f"SELECT document FROM {table} WHERE id = ?", key)), None)

    def patient(self, key: str) -> Patient:
        return Patient.from_json(self._one("SELECT document FROM patients WHERE id = ? AND deleted IS NULL", key))

    def _listed(self, clauses: str, *values: object) -> list[Listed]:
        with self._lock:
            return [
                Listed(self.patient(key), None if last is None else datetime.fromtimestamp(last, UTC))
                for key, last in self.rows(f"SELECT id, last_visit FROM directory {clauses}", *values)
            ]

    def patients(self, search: str = "", skip: int = 0) -> list[Listed]:
        """A page of those who match every word: exact matches, then whole words, and among equals the most recent."""
        if not search.strip():
            return self._listed("ORDER BY seen DESC LIMIT ? OFFSET ?", PAGE, skip)
        if not (words := words_of(search)[:MOST_WORDS]):
            return []
        has_all = " AND ".join(["instr(spellings, ?)"] * len(words))
        return self._listed(
            f"WHERE {has_all} ORDER BY ? IN (name, number) DESC, ({has_all}) DESC, seen DESC LIMIT ? OFFSET ?",
            *(*words, canonical(search), *(f" {word} " for word in words), PAGE, skip),
        )

    def namesakes(self, name: str, number: str) -> list[Listed]:
        """Those who have this name or this number."""
        clauses = "WHERE name = ? OR number = ? ORDER BY seen DESC LIMIT ?"
        return self._listed(clauses, canonical(name) or None, canonical(number) or None, PAGE)

    def save_patient(self, patient: Patient) -> None:
        searched = canonical(patient.name), canonical(patient.number), search_text(patient)
        with self.transaction() as db:
            db.execute(
                "INSERT INTO patients (id, added, name, number, spellings, document) VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
                "ON CONFLICT DO UPDATE SET name = ?3, number = ?4, spellings = ?5, document = ?6",
                (patient.id, patient.added.timestamp(), *searched, patient.to_json()),
            )
            self._relist(patient.id)

    def visit(self, key: str) -> Visit:
        return Visit.from_json(self._one(f"SELECT visits.document {LIVE_VISITS} AND visits.id = ?", key))

    def visits(self, patient: str) -> list[Visit]:
        """Oldest first."""
        query = "SELECT document FROM visits WHERE patient = ? AND deleted IS NULL ORDER BY taken"
        return [Visit.from_json(document) for document in self.column(query, patient)]

    def all_visits(self) -> Iterator[Visit]:
        """Oldest first, one in memory at a time."""
        for key in self.column(f"SELECT visits.id {LIVE_VISITS} ORDER BY taken"):
            if document := self.document("visits", key):
                yield Visit.from_json(document)

    def photo(self, shot: str) -> bytes:
        jpeg: bytes = self._one("SELECT jpeg FROM photos WHERE shot = ?", shot)
        return jpeg

    def owner(self, visit: str) -> str | None:
        """The patient of a stored visit, deleted or not."""
        return next(iter(self.column("SELECT patient FROM visits WHERE id = ?", visit)), None)

    def save_visit(self, visit: Visit, photos: Mapping[str, bytes] | None = None) -> None:
        """`photos` are the JPEGs of its new shots, by id."""
        with self.transaction() as db:
            before = self.owner(visit.id)
            db.execute(
                "INSERT INTO visits (id, patient, taken, document) VALUES (?1, ?2, ?3, ?4) "
                "ON CONFLICT DO UPDATE SET patient = ?2, taken = ?3, document = ?4",
                (visit.id, visit.patient, visit.taken.timestamp(), visit.to_json()),
            )
            for shot, jpeg in (photos or {}).items():
                db.execute("REPLACE INTO photos (shot, visit, jpeg) VALUES (?, ?, ?)", (shot, visit.id, jpeg))
            self._relist(before, visit.patient)

    def set_deleted(self, table: Table, key: str, when: float | None) -> None:
        """Hide a record until it is erased; with None, put it back."""
        with self.transaction() as db:
            if not db.execute(f"UPDATE {table} SET deleted = ? WHERE id = ?", (when, key)).rowcount:
                raise NotFound(NO_RECORD)
            self._relist(key if table == "patients" else self.owner(key))

    def deleted(self, table: Table) -> dict[str, float]:
        """When each hidden record was deleted."""
        return dict(self.rows(f"SELECT id, deleted FROM {table} WHERE deleted IS NOT NULL"))

    def erase(self, table: Table | Literal["photos"], keys: list[str]) -> None:
        """Overwrite these records, and all that belongs to them."""
        with self.transaction() as db:
            for key in keys:
                db.execute(f"DELETE FROM {table} WHERE {'shot' if table == 'photos' else 'id'} = ?", (key,))
                self._relist(key)

    def calibrations(self) -> dict[str, Calibration]:
        rows = self.rows("SELECT id, document FROM calibrations ORDER BY rowid")
        return {key: Calibration.from_json(document) for key, document in rows}

    def save_calibration(self, calibration: Calibration) -> None:
        query = "INSERT INTO calibrations VALUES (?1, ?2) ON CONFLICT DO UPDATE SET document = ?2"
        self.rows(query, calibration.id, calibration.to_json())

    def delete_calibration(self, key: str) -> None:
        self.rows("DELETE FROM calibrations WHERE id = ?", key)

    def report_settings(self) -> ReportSettings:
        documents = self.column("SELECT document FROM settings WHERE id = 'report'")
        return ReportSettings.from_json(documents[0]) if documents else ReportSettings()

    def save_report_settings(self, settings: ReportSettings) -> None:
        self.rows("REPLACE INTO settings VALUES ('report', ?)", settings.to_json())

    def copy_to(self, target: sqlite3.Connection) -> None:
        """Copy the file in steps. Saves go on between them, and SQLite carries those into the copy."""

        def give_way(*_: int) -> None:
            self._lock.release()
            time.sleep(0.001)
            self._lock.acquire()

        with self._lock:
            self._db.backup(target, pages=COPIED_AT_ONCE, progress=give_way)

    def close(self) -> None:
        self._db.close()
