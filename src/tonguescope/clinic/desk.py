"""A clinic's day: from a photo to a draft, to a kept visit, and putting a visit right."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from tonguescope.analyzer import Analyzer
from tonguescope.calibration.profile import Profile
from tonguescope.clinic.baselines import baselines, colors_of, with_complexion
from tonguescope.clinic.capture import (
    KEPT_QUALITY,
    Source,
    calibration_for,
    camera_of,
    is_possible,
    plain_jpeg,
    time_of,
)
from tonguescope.clinic.edits import Changes, now
from tonguescope.clinic.patient import EARLIEST_YEAR, Patient, new_id
from tonguescope.clinic.store import NO_RECORD, NotFound, Store, Table
from tonguescope.clinic.visit import Shot, Visit, digest_of
from tonguescope.errors import PhotoError, TonguescopeError
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.language import Text
from tonguescope.result import Analysis
from tonguescope.signs.sign import Part

MOST_DRAFT_PHOTOS = 40
MOST_SHOTS = 30  # in a visit
IMPOSSIBLE_DATE = Text("That date is in the future, or too long ago.", "这个日期在未来，或过于久远。")


def checked(patient: Patient) -> Patient:
    if patient.born and not date(EARLIEST_YEAR, 1, 1) <= patient.born <= date.today():
        raise TonguescopeError(IMPOSSIBLE_DATE, "impossible_date")
    return patient


class Clinic:
    """Drafts live in memory, so a photo reaches the disk only when it is kept for a patient.

    The store's transaction also guards the drafts.
    """

    def __init__(self, store: Store, analyzer: Analyzer) -> None:
        self.store, self.analyzer = store, analyzer
        self._drafts: dict[str, Visit] = {}
        self._draft_photos: dict[str, bytes] = {}

    def live_profile(self, camera: str) -> Profile | None:
        """A live camera's calibration, or else the profile that the server was started with."""
        calibration = calibration_for(self.store.calibrations().values(), camera, now())
        return calibration.profile if calibration else self.analyzer.profile

    def draft(
        self, uploads: Sequence[bytes], source: Source | None = None, part: Part = "tongue", whole_face: bool = False
    ) -> Visit:
        """Read one photo, or a burst of frames of which one is kept."""
        source, photo = source or Source(), read_photo(uploads[0])
        camera, taken = camera_of(photo, source), time_of(photo, source)
        calibration = calibration_for(self.store.calibrations().values(), camera, taken)
        profile = calibration.profile if calibration else self.analyzer.profile if source.kind == "camera" else None
        analyzer, whole_face = self.analyzer.with_profile(profile), part == "face" or (whole_face and part == "tongue")
        if len(uploads) == 1:
            jpeg = plain_jpeg(photo)
            result = analyzer.analyze(jpeg, whole_face=whole_face, underside=part == "underside")
        else:
            result = analyzer.analyze_frames(uploads, whole_face=whole_face, underside=part == "underside")
            photo = read_photo(uploads[result.burst.shown if result.burst else 0])
            jpeg = jpeg_of(photo.pixels(), KEPT_QUALITY)
        key = new_id()
        visit = Visit({key: Shot(part, result, whole_face, camera, digest_of(jpeg), profile)}, taken=taken)
        with self.store.transaction():
            self._drafts[visit.id], self._draft_photos[key] = visit, jpeg
            while len(self._draft_photos) > MOST_DRAFT_PHOTOS:
                self.discard(next(iter(self._drafts)))
        return visit

    def discard(self, draft: str) -> None:
        with self.store.transaction():
            for shot in self._drafts.pop(draft).shots if draft in self._drafts else ():
                self._draft_photos.pop(shot, None)

    def is_draft(self, visit: str) -> bool:
        return visit in self._drafts and not self.store.owner(visit)

    def visit(self, key: str) -> Visit:
        with self.store.transaction():
            return self._drafts[key] if self.is_draft(key) else self.store.visit(key)

    def photo(self, shot: str) -> bytes:
        return self._draft_photos.get(shot) or self.store.photo(shot)

    def _save(self, visit: Visit, affects_others: bool = True) -> Visit:
        """Call within a transaction."""
        if not visit.patient:
            self._drafts[visit.id] = visit
            return visit
        with self.reworking(*(visit.patient, self.store.owner(visit.id)) if affects_others else ()):
            self.store.patient(visit.patient)
            self.store.save_visit(
                visit, {key: self._draft_photos[key] for key in visit.shots.keys() & self._draft_photos}
            )
        return self.store.visit(visit.id)

    def _analyze(self, key: str, shot: Shot, baseline: Shot | None) -> Analysis:
        return self.analyzer.with_profile(shot.profile).analyze(
            self.photo(key),
            whole_face=shot.whole_face,
            underside=shot.part == "underside",
            outline=shot.outline,
            white=shot.white,
            baseline=baseline.measured if baseline else None,
        )

    @contextmanager
    def reworking(self, *patients: str | None) -> Iterator[None]:
        """One transaction, at whose end every complexion whose baseline has changed is judged again."""
        with self.store.transaction():
            known = {patient for patient in patients if patient}
            before = {k: colors_of(v) for patient in known for k, v in baselines(self.store.visits(patient)).items()}
            yield
            for patient in known:
                visits = self.store.visits(patient)
                stale = {k: v for k, v in baselines(visits).items() if k not in before or before[k] != colors_of(v)}
                for visit in visits:
                    if judged := {
                        key: self._judged(key, visit.shots[key], stale[key]) for key in stale.keys() & visit.shots
                    }:
                        self.store.save_visit(replace(visit, shots=visit.shots | judged))

    def _judged(self, key: str, shot: Shot, baseline: Shot | None) -> Shot:
        try:
            again = self._analyze(key, shot, baseline)
        except PhotoError:  # damaged; better no complexion than one judged against the wrong face
            again = None
        remeasured = shot.remeasured and with_complexion(shot.remeasured, again)
        return replace(shot, machine=with_complexion(shot.machine, again), remeasured=remeasured)

    def _profile(self, calibration: object) -> object:
        calibrations = self.store.calibrations()
        if not isinstance(calibration, str) or calibration not in calibrations:
            raise NotFound(NO_RECORD)
        return calibrations[calibration].profile.to_dict()

    def edit_visit(self, key: str, changes: Changes, seen: int | None = None, editor: str = "") -> Visit:
        """Apply a practitioner's changes. A photo's `profile` is given as the id of a calibration."""
        if "patient" in changes:
            raise TonguescopeError(Text("A visit is moved, not edited.", "请用“移到其他患者”来更改患者。"))
        with self.store.transaction():
            before = self.visit(key)
            profiles = {
                path: self._profile(value)
                for path, value in changes.items()
                if value and path.startswith("shots.") and path.split(".", 2)[-1] == "profile"
            }
            visit = before.edited({**changes, **profiles}, seen, editor)
            if any(value not in before.values_of(name) for name, value in visit.grades.items() - before.grades.items()):
                raise TonguescopeError(Text("The finding has no such value.", "该项目没有这个取值。"), "invalid_value")
            if visit.taken != before.taken and not is_possible(visit.taken):
                raise TonguescopeError(IMPOSSIBLE_DATE, "impossible_date")
            changed = [k for k, shot in visit.shots.items() if shot.reading != before.shots[k].reading]
            visit = replace(visit, shots=visit.shots | {k: self._remeasured(visit, k) for k in changed})
            return self._save(visit, bool(changed) or (visit.taken, visit.chosen) != (before.taken, before.chosen))

    def _remeasured(self, visit: Visit, key: str) -> Shot:
        shot = visit.shots[key]
        # Taking every correction back gives the original, which a newer model might not.
        as_first_read = not shot.outline and not shot.white and not shot.profile and not shot.machine.color.profile
        if as_first_read:
            return replace(shot, remeasured=None)
        baseline = baselines(self.store.visits(visit.patient)).get(key) if visit.patient else None
        return replace(shot, remeasured=self._analyze(key, shot, baseline))

    def keep(self, draft: str, patient: str) -> Visit:
        """File a draft. Asking twice files it once."""
        with self.store.transaction():
            visit = self.visit(draft)
            if visit.patient not in (None, patient):
                raise TonguescopeError(
                    Text("This photo is already saved for another patient.", "这张照片已存入另一位患者的档案。"),
                    "already_kept",
                )
            visit = self._save(replace(visit, patient=patient))
        self.discard(draft)
        return visit

    def attach(self, draft: str, target: str) -> Visit:
        """Add a draft's photos, and what was said of them, to another visit."""
        with self.store.transaction():
            if draft == target or not self.is_draft(draft):
                raise NotFound(NO_RECORD)
            new, visit = self._drafts[draft], self.visit(target)
            if len(visit.shots) + len(new.shots) > MOST_SHOTS:
                text = Text("A visit holds at most {most} photos.", "一次就诊最多保存 {most} 张照片。")
                raise TonguescopeError(text.format(most=MOST_SHOTS), "too_many_photos")
            said = new.values(new.stamps) | {f"chosen.{shot.part}": None for shot in new.shots.values()}
            said |= {"note": "\n".join(filter(None, (visit.note, new.note))), "intake": [*{*visit.intake, *new.intake}]}
            said |= {"added_signs": [*dict.fromkeys([*visit.added_signs, *new.added_signs])]}
            said.pop("taken", None)
            stamps = visit.stamps | {path: stamp for path, stamp in new.stamps.items() if path.startswith("shots.")}
            visit = self._save(replace(visit, shots=visit.shots | new.shots, stamps=stamps).edited(said))
            if not visit.patient:
                del self._drafts[draft]
        self.discard(draft)
        return visit

    def remove_photo(self, key: str, shot: str) -> Visit:
        """Take one of several photos out of a visit. A kept one becomes a deleted visit, so it can be put back."""
        with self.store.transaction():
            visit = self.visit(key)
            if shot not in visit.shots or len(visit.shots) == 1:
                raise NotFound(NO_RECORD)
            stamps = {path: stamp for path, stamp in visit.stamps.items() if not path.startswith(f"shots.{shot}.")}
            if visit.patient:
                alone = Visit({shot: visit.shots[shot]}, visit.patient, visit.taken)
                self.store.save_visit(alone, {shot: self.photo(shot)})
                self.store.set_deleted("visits", alone.id, time.time())
            self._draft_photos.pop(shot, None)
            return self._save(replace(visit, shots={k: v for k, v in visit.shots.items() if k != shot}, stamps=stamps))

    def move(self, visit: str, patient: str) -> Visit:
        with self.store.transaction():
            return self._save(self.store.visit(visit).edited({"patient": patient}))

    def add_patient(self, details: Changes) -> Patient:
        patient = checked(Patient("?").with_values({"name": None, **details}))
        self.store.save_patient(patient)
        return patient

    def edit_patient(self, key: str, changes: Changes, seen: int | None = None, editor: str = "") -> Patient:
        with self.store.transaction():
            patient = checked(self.store.patient(key).edited(changes, seen, editor))
            self.store.save_patient(patient)
        return patient

    def merge_patients(self, duplicate: str, survivor: str) -> None:
        """Move every visit to the survivor. The duplicate's details fill its blanks, or else go into its note."""
        if duplicate == survivor:
            raise TonguescopeError(Text("Choose another patient.", "请选择另一位患者。"), "same_patient")
        with self.reworking(duplicate, survivor):
            old, kept = self.store.patient(duplicate), self.store.patient(survivor)
            names = dict.fromkeys(("name", "number", "sex", "born"))
            theirs, ours = old.values(names), kept.values(names)
            differing = " ".join(
                theirs[k] for k in names if k != "sex" and ours[k] and theirs[k] not in (None, ours[k])
            )
            note = "\n".join(filter(None, (kept.note, differing.strip(), old.note)))
            kept = kept.edited({name: ours[name] or theirs[name] for name in names} | {"note": note})
            self.store.save_patient(replace(kept, merged=(*kept.merged, old.id, *old.merged)))
            for document in self.store.column("SELECT document FROM visits WHERE patient = ?", duplicate):
                self.store.save_visit(Visit.from_json(document).edited({"patient": survivor}))
            self.store.erase("patients", [duplicate])

    def set_deleted(self, table: Table, key: str, deleted: bool) -> None:
        """Delete a record so that it can still be put back, or put it back."""
        with self.reworking(self.store.owner(key) if table == "visits" else None):
            self.store.set_deleted(table, key, time.time() if deleted else None)
