"""What is done without being asked: the daily backup, and erasing what was deleted a while ago."""

import sqlite3
import threading
import time
from datetime import date

from tonguescope.clinic.backup import DailyBackups
from tonguescope.clinic.patient import Patient
from tonguescope.clinic.store import Store, Table
from tonguescope.errors import TonguescopeError

UNDO_DAYS = 7
ROUND_SECONDS = 600


class Housekeeping:
    def __init__(self, store: Store) -> None:
        self._store, self.backups = store, DailyBackups(store.path)
        self.failure: Exception | None = None  # of the last round, for the page to show

    def erase(self, table: Table, key: str) -> None:
        """Overwrite a deleted record in the daily backups, and then in the records."""
        store = self._store
        with self.backups.held():
            if key not in store.deleted(table):
                return
            patients, visits = [], [key]
            if table == "patients":
                # A backup may hold the visits under another patient, from before a move or a merge.
                patients = [key, *Patient.from_json(store.document(table, key) or b"").merged]
                visits = store.column("SELECT id FROM visits WHERE patient = ?", key)
            shots = [
                shot for visit in visits for shot in store.column("SELECT shot FROM photos WHERE visit = ?", visit)
            ]
            self.backups.erase(patients, visits, shots)
            store.erase(table, [key])

    def make_round(self, day: date, moment: float) -> None:
        try:
            for table in ("patients", "visits"):
                for key, deleted in self._store.deleted(table).items():
                    if moment - deleted > UNDO_DAYS * 24 * 3600:
                        self.erase(table, key)
            self.backups.make(self._store, day)
            self.failure = None
        except (TonguescopeError, OSError, sqlite3.DatabaseError) as error:
            self.failure = error

    def run_until(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.make_round(date.today(), time.time())
            stop.wait(ROUND_SECONDS)
