"""The records in one SQLite file. Photos are in it too, so a visit is stored whole or not at all."""

import sqlite3
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.clinic.types import NotFound, Patient, Visit
from tonguescope.errors import FormatError

APPLICATION_ID = int.from_bytes(b"Tong")
VERSION = 1
PAGE_SIZE = 4096
# SQLite wipes deleted rows and freed pages, but not the stale copies that it leaves when it moves rows between
# pages. A page of padding pushes everything private into overflow pages, which never move.
PADDING = f"padding BLOB NOT NULL DEFAULT (zeroblob({PAGE_SIZE}))"
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE patients (id TEXT PRIMARY KEY, seen REAL NOT NULL, {PADDING}, document BLOB NOT NULL);
CREATE INDEX patients_by_seen ON patients (seen);
CREATE TABLE endings (ending TEXT, patient TEXT, PRIMARY KEY (ending, patient)) WITHOUT ROWID;
CREATE TABLE visits (
    id TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE, taken REAL NOT NULL,
    {PADDING}, document BLOB NOT NULL
);
CREATE INDEX visits_by_patient ON visits (patient, taken);
CREATE TABLE photos (visit TEXT PRIMARY KEY REFERENCES visits ON DELETE CASCADE, {PADDING}, jpeg BLOB NOT NULL);
CREATE TABLE profiles (name TEXT PRIMARY KEY, active INTEGER NOT NULL, document BLOB NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
PAGE = 50  # patients in a list
LONGEST_SEARCH = 32  # characters that count


def fold(text: str) -> str:
    """Search ignores case, accents, full-width forms and spaces."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text).casefold() if letter.isalnum())


def endings(patient: Patient) -> set[tuple[str, str]]:
    """Any part of a name is the start of one of its endings, so an index finds it at once."""
    texts = fold(patient.name), fold(patient.number)
    return {(text[start : start + LONGEST_SEARCH], patient.id) for text in texts for start in range(len(text))}


def check_format(connection: sqlite3.Connection, name: str) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise FormatError(f"{name} does not hold tonguescope records.")
    if connection.execute("PRAGMA user_version").fetchone()[0] != VERSION:
        raise FormatError(f"{name} was written by a newer tonguescope; upgrade to open it.")


class Store:
    """Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        try:
            self._connection = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
            for setting in (
                f"page_size = {PAGE_SIZE}",
                "foreign_keys = ON",
                "secure_delete = ON",
                "synchronous = EXTRA",
                "temp_store = MEMORY",
            ):
                self._connection.execute(f"PRAGMA {setting}")
            if not self._connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
                self._connection.executescript(SCHEMA)
            check_format(self._connection, str(path))
        except sqlite3.DatabaseError as error:
            raise FormatError(f"Cannot open {path}: {error}.") from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One that is opened inside another becomes part of it."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def column(self, query: str, *values: object) -> list[bytes]:
        with self._lock:
            return [value for (value,) in self._connection.execute(query, values)]

    def _one(self, query: str, key: str) -> bytes:
        if found := self.column(query, key):
            return found[0]
        raise NotFound("There is no such record. It may have been deleted.")

    def patient(self, patient: str) -> Patient:
        return Patient.from_json(self._one("SELECT document FROM patients WHERE id = ?", patient))

    def patients(self, search: str = "", skip: int = 0) -> list[Patient]:
        """A page of those last seen, or of those with `search` anywhere in their name or number."""
        if not search.strip():
            documents = self.column("SELECT document FROM patients ORDER BY seen DESC LIMIT ? OFFSET ?", PAGE, skip)
        elif start := fold(search)[:LONGEST_SEARCH]:
            found = "SELECT DISTINCT patient FROM endings WHERE ending >= ? AND ending < ? LIMIT ? OFFSET ?"
            query = f"SELECT document FROM patients WHERE id IN ({found}) ORDER BY seen DESC"
            documents = self.column(query, start, start + "\U0010ffff", PAGE, skip)
        else:
            documents = []
        return [Patient.from_json(document) for document in documents]

    def save_patient(self, patient: Patient) -> None:
        with self.transaction() as db:
            if self.column("SELECT 1 FROM patients WHERE id = ?", patient.id):
                db.executemany(
                    "DELETE FROM endings WHERE ending = ? AND patient = ?", endings(self.patient(patient.id))
                )
            db.execute(
                "INSERT INTO patients (id, seen, document) VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET document = excluded.document",
                (patient.id, patient.added.timestamp(), patient.to_json()),
            )
            db.executemany("INSERT INTO endings VALUES (?, ?)", endings(patient))

    def delete_patient(self, patient: str) -> None:
        with self.transaction() as db:
            self.patient(patient)
            db.execute("DELETE FROM patients WHERE id = ?", (patient,))
            # The search index cannot be padded, so it is written afresh.
            kept = db.execute("SELECT * FROM endings WHERE patient != ?", (patient,)).fetchall()
            db.execute("DELETE FROM endings")
            db.executemany("INSERT INTO endings VALUES (?, ?)", kept)

    def visit(self, visit: str) -> Visit:
        return Visit.from_json(self._one("SELECT document FROM visits WHERE id = ?", visit))

    def visits(self, patient: str) -> list[Visit]:
        """Oldest first."""
        documents = self.column("SELECT document FROM visits WHERE patient = ? ORDER BY taken", patient)
        return [Visit.from_json(document) for document in documents]

    def all_visits(self) -> Iterator[Visit]:
        for visit in self.column("SELECT id FROM visits"):
            yield from map(Visit.from_json, self.column("SELECT document FROM visits WHERE id = ?", visit))

    def photo(self, visit: str) -> bytes:
        return self._one("SELECT jpeg FROM photos WHERE visit = ?", visit)

    def add_visit(self, visit: Visit, jpeg: bytes) -> None:
        with self.transaction() as db:
            taken = visit.taken.timestamp()
            if not db.execute("UPDATE patients SET seen = max(seen, ?) WHERE id = ?", (taken, visit.patient)).rowcount:
                raise NotFound("There is no such patient.")
            db.execute(
                "INSERT INTO visits (id, patient, taken, document) VALUES (?, ?, ?, ?)",
                (visit.id, visit.patient, taken, visit.to_json()),
            )
            db.execute("INSERT INTO photos (visit, jpeg) VALUES (?, ?)", (visit.id, jpeg))

    def update_visit(self, visit: Visit) -> None:
        with self.transaction() as db:
            self.visit(visit.id)
            db.execute("UPDATE visits SET document = ? WHERE id = ?", (visit.to_json(), visit.id))

    def delete_visit(self, visit: str) -> None:
        with self.transaction() as db:
            self.visit(visit)
            db.execute("DELETE FROM visits WHERE id = ?", (visit,))

    def profiles(self, only_active: bool = False) -> list[Profile]:
        documents = self.column("SELECT document FROM profiles WHERE active >= ? ORDER BY name", only_active)
        return [Profile.from_json(document) for document in documents]

    def add_profile(self, profile: Profile) -> bool:
        """False if the name is taken."""
        with self.transaction() as db:
            return (
                db.execute(
                    "INSERT OR IGNORE INTO profiles VALUES (?, 0, ?)", (profile.name, profile.to_json())
                ).rowcount
                > 0
            )

    def use_profile(self, name: str | None) -> None:
        with self.transaction() as db:
            db.execute("UPDATE profiles SET active = name IS ?", (name,))

    def copy_to(self, target: sqlite3.Connection) -> None:
        with self._lock:
            self._connection.backup(target)

    def close(self) -> None:
        self._connection.close()
