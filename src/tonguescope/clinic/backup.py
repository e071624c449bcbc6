"""A backup is a copy of the database. Restoring one adds what is missing, and replaces nothing."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tonguescope.calibration.profile import Profile
from tonguescope.clinic.store import Store, check_format
from tonguescope.clinic.types import NotFound, Patient, Visit
from tonguescope.errors import FormatError


@dataclass(frozen=True)
class Restored:
    patients: int
    visits: int


def back_up(store: Store, path: Path) -> None:
    with closing(sqlite3.connect(path)) as target:
        store.copy_to(target)


def restore(store: Store, path: Path) -> Restored:
    """All of it or, if any of it is damaged, none."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as backup:
        try:
            backup.execute("PRAGMA trusted_schema = OFF")
            check_format(backup, "This file")
            if backup.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            backup.execute("SELECT 1 FROM patients, visits, photos, profiles LIMIT 1")
        except sqlite3.DatabaseError as error:
            raise FormatError("This file is not a whole tonguescope backup.") from error
        try:
            return merge(store, backup)
        except NotFound as error:
            raise FormatError("This backup is damaged: it has a visit with no patient.") from error


def merge(store: Store, backup: sqlite3.Connection) -> Restored:
    patients = visits = 0
    with store.transaction():
        for (document,) in backup.execute("SELECT document FROM patients"):
            patient = Patient.from_json(document)
            if not store.column("SELECT 1 FROM patients WHERE id = ?", patient.id):
                store.save_patient(patient)
                patients += 1
        for document, jpeg in backup.execute("SELECT document, jpeg FROM visits JOIN photos ON visit = id"):
            visit = Visit.from_json(document)
            if not store.column("SELECT 1 FROM visits WHERE id = ?", visit.id):
                store.add_visit(visit, jpeg)
                visits += 1
        for (document,) in backup.execute("SELECT document FROM profiles"):
            store.add_profile(Profile.from_json(document))
    return Restored(patients, visits)
