"""Bringing another file of records into ours. Nothing is removed, and of two edits of a field the later wins."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from tonguescope.calibration.profile import Profile
from tonguescope.clinic.edits import Editable, Stamp
from tonguescope.clinic.patient import Patient
from tonguescope.clinic.settings import Calibration, ReportSettings
from tonguescope.clinic.store import Store, Table, version_of
from tonguescope.clinic.visit import Shot, Visit, digest_of
from tonguescope.errors import FormatError, TonguescopeError
from tonguescope.imaging import read_photo
from tonguescope.language import Text

Record = TypeVar("Record", bound=Editable)
# Wraps a change to these patients' visits, to work out again whatever depends on them.
Reworking = Callable[..., AbstractContextManager[object]]

DAMAGE = (sqlite3.DatabaseError, FormatError)
NOT_A_BACKUP = Text("This file is not a whole tonguescope backup.", "这个文件不是完整的 tonguescope 备份。")


@dataclass(frozen=True)
class Difference:
    name: str  # of the patient or the calibration
    visit: datetime | None = None
    taken: tuple[str, ...] = ()  # the fields in which the backup was newer
    kept: tuple[str, ...] = ()  # those in which it was not


@dataclass
class Restored:
    patients: int = 0
    visits: int = 0
    calibrations: int = 0
    differences: list[Difference] = field(default_factory=list)
    damaged_photos: list[Difference] = field(default_factory=list)
    unreadable: int = 0  # records, or whole tables


def is_whole(shot: Shot, jpeg: bytes) -> bool:
    if shot.digest:
        return digest_of(jpeg) == shot.digest
    try:
        return read_photo(jpeg).size == shot.machine.size
    except TonguescopeError:
        return False


class Merge:
    """Reads one record at a time, so that memory stays flat and damage costs only what it touches."""

    def __init__(self, store: Store, source: sqlite3.Connection, reworking: Reworking, check_photos: bool) -> None:
        self.store, self.source, self.reworking, self.check_photos = store, source, reworking, check_photos
        self.is_old = version_of(source) == 1
        self.report = Restored()
        self.had = set(store.column("SELECT id FROM patients"))
        documents = (store.document("patients", key) or b"" for key in self.had)
        self.merged_into = {old: one.id for one in map(Patient.from_json, documents) for old in one.merged}

    def read(self, table: str, kind: type[Record], columns: str) -> Iterator[tuple[Record, Any]]:
        """Each readable record of a table, and one more of its columns."""
        try:
            for (row,) in self.source.execute(f"SELECT rowid FROM {table}"):
                try:
                    query = f"SELECT CAST(document AS BLOB), {columns} FROM {table} WHERE rowid = ?"
                    document, more = self.source.execute(query, (row,)).fetchone() or (b"", None)
                    record = kind.from_json(document)
                except DAMAGE:
                    self.report.unreadable += 1
                else:
                    yield record, more
        except sqlite3.DatabaseError:
            self.report.unreadable += 1

    def newer(self, ours: Record, theirs: Record, name: str, visit: datetime | None = None) -> Record:
        differences = ours.differences(theirs)
        taken = [path for path, is_later in differences.items() if is_later]
        if differences:
            kept = tuple(path for path in differences if path not in taken)
            self.report.differences.append(Difference(name, visit, tuple(taken), kept))
        return ours.taking(theirs, taken) if taken else ours

    def settle_deletion(self, table: Table, key: str, is_new: bool, deleted: float | None) -> bool:
        """Keep a new record's deletion, and undo ours of one that the backup has. True if it has come (back)."""
        was_hidden = not is_new and key in self.store.deleted(table)
        if (is_new and deleted) or (was_hidden and not deleted):
            self.store.set_deleted(table, key, deleted)
        return (is_new or was_hidden) and not deleted

    def patients(self) -> None:
        for theirs, deleted in self.read("patients", Patient, "NULL" if self.is_old else "deleted"):
            if theirs.id in self.merged_into:
                continue
            ours = Patient.from_json(stored) if (stored := self.store.document("patients", theirs.id)) else None
            merged = self.newer(ours, theirs, ours.name) if ours else theirs
            if ours and (ours.name, ours.number, ours.note) != (theirs.name, theirs.number, theirs.note):
                merged = self.without_stamps(merged, theirs)
            if merged is not ours:
                self.store.save_patient(merged)
            self.report.patients += self.settle_deletion("patients", theirs.id, not ours, deleted)

    def without_stamps(self, ours: Patient, theirs: Patient) -> Patient:
        """Version 1 did not note when a patient was edited. There the backup fills blanks, and the rest is reported."""
        names = [name for name in ("name", "number", "note") if name not in ours.stamps | theirs.stamps]
        differing = [name for name in names if getattr(ours, name) != getattr(theirs, name)]
        blanks = {name: getattr(theirs, name) for name in differing if not getattr(ours, name)}
        if differing:
            kept = tuple(name for name in differing if name not in blanks)
            self.report.differences.append(Difference(ours.name, None, tuple(blanks), kept))
        return ours.edited(blanks)

    def photo(self, shot: str) -> bytes:
        query = f"SELECT CAST(jpeg AS BLOB) FROM photos WHERE {'visit' if self.is_old else 'shot'} = ?"
        with suppress(sqlite3.DatabaseError):
            return (self.source.execute(query, (shot,)).fetchone() or [b""])[0] or b""
        return b""

    def photos_for(self, visit: Visit, name: str) -> dict[str, bytes]:
        """Those that we lack, and whole ones for any of ours that is damaged."""
        photos = {}
        for key, shot in visit.shots.items():
            ours = self.store.column("SELECT jpeg FROM photos WHERE shot = ?", key)
            if ours and is_whole(shot, ours[0]):
                continue
            jpeg = self.photo(key)
            if not (whole := not self.check_photos or is_whole(shot, jpeg)):
                self.report.damaged_photos.append(Difference(name, visit.taken))
            if whole or not ours:
                photos[key] = jpeg
        return photos

    def newer_visit(self, ours: Visit, theirs: Visit, name: str) -> Visit:
        # A photo that has been taken out of the visit is in a visit of its own.
        elsewhere = {key for key in theirs.shots if self.store.column("SELECT 1 FROM photos WHERE shot = ?", key)}
        shots = ours.shots | {key: shot for key, shot in theirs.shots.items() if key not in elsewhere}

        def within(visit: Visit) -> dict[str, Stamp]:
            gone = tuple(f"shots.{key}." for key in visit.shots if key not in shots)
            return {path: stamp for path, stamp in visit.stamps.items() if not path.startswith(gone)}

        theirs = replace(theirs, shots=shots | theirs.shots, stamps=within(theirs))
        merged = self.newer(replace(ours, shots=shots), theirs, name, ours.taken)
        # What was measured goes with the outline, white card and profile that it was measured with.
        remeasured = {
            key: replace(shot, remeasured=theirs.shots[key].remeasured)
            for key, shot in merged.shots.items()
            if shot.reading != shots[key].reading
        }
        return replace(merged, shots=merged.shots | remeasured)

    def visits(self) -> None:
        for theirs, deleted in self.read("visits", Visit, "NULL" if self.is_old else "deleted"):
            theirs = replace(theirs, patient=self.merged_into.get(theirs.patient or "", theirs.patient))
            if not (patient := self.store.document("patients", theirs.patient or "")):
                self.report.unreadable += 1
                continue
            name = Patient.from_json(patient).name
            ours = Visit.from_json(stored) if (stored := self.store.document("visits", theirs.id)) else None
            merged = self.newer_visit(ours, theirs, name) if ours else theirs
            photos = self.photos_for(merged, name)
            if merged == ours and not photos and theirs.id not in self.store.deleted("visits"):
                continue
            with self.reworking(*self.had & {merged.patient, self.store.owner(merged.id)}):
                self.store.save_visit(merged, photos)
                self.report.visits += self.settle_deletion("visits", merged.id, not ours, deleted)

    def old_calibrations(self) -> Iterator[Calibration]:
        """Version 1 had one profile in use for every camera. Which one it was made for is yet to be asked."""
        try:
            for document, active in self.source.execute("SELECT document, active FROM profiles").fetchall():
                yield Calibration(Profile.from_json(document), None if active else "")
        except DAMAGE:
            self.report.unreadable += 1

    def settings(self) -> None:
        current = (calibration for calibration, _ in self.read("calibrations", Calibration, "id"))
        had = self.store.calibrations()
        for theirs in self.old_calibrations() if self.is_old else current:
            ours = had.get(theirs.id)
            self.store.save_calibration(self.newer(ours, theirs, ours.profile.name) if ours else theirs)
            self.report.calibrations += not ours
        for settings, _ in () if self.is_old else self.read("settings", ReportSettings, "id"):
            self.store.save_report_settings(self.newer(self.store.report_settings(), settings, settings.clinic))


def restore(
    store: Store, path: Path, reworking: Reworking = lambda *_: nullcontext(), check_photos: bool = True
) -> Restored:
    """Bring in all that can be read, in one transaction, and report what differed and what was damaged."""
    # By its plain path, since SQLite refuses the `file://host/` URI of a network share.
    with closing(sqlite3.connect(path)) as source, store.transaction():
        try:
            source.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON")
            source.execute("SELECT 1 FROM patients, visits, photos LIMIT 0")
        except sqlite3.DatabaseError as error:
            raise FormatError(NOT_A_BACKUP, "not_a_backup") from error
        merge = Merge(store, source, reworking, check_photos)
        merge.patients()
        merge.visits()
        merge.settings()
    return merge.report
