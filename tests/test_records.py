import io
import random
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from shots import encoded, marks

from tonguescope import Analyzer, Color, FormatError, Profile
from tonguescope.clinic.backup import Restored, back_up, restore
from tonguescope.clinic.change import changes
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.labels import export_labels
from tonguescope.clinic.store import Store
from tonguescope.clinic.types import NotFound, Patient, Review, Visit
from tonguescope.datasets.sources import read_labels
from tonguescope.learning.checks import check_labels

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "记录 #1" / "records.sqlite")) as opened:
        yield opened


@pytest.fixture
def clinic(store):
    return Clinic(store, Analyzer())


def added(store, name, **details):
    patient = Patient(name, **details)
    store.save_patient(patient)
    return patient


def kept(clinic, photo, name="张三"):
    return clinic.keep(clinic.draft(photo).id, added(clinic.store, name).id)


@pytest.mark.parametrize(
    ("search", "names"),
    [("三", ["张三丰"]), ("JOSE o", ["José O'Neil"]), ("００７", ["张三丰"]), ("%", []), ("' OR 1=1 --", [])],
)
def test_search_finds_any_part_of_a_name_or_number(search, names, store):
    added(store, "张三丰", number="A-007")
    added(store, "José O'Neil")
    assert [patient.name for patient in store.patients(search)] == names


def test_a_renamed_patient_is_found_by_the_new_name_only(store):
    store.save_patient(replace(added(store, "Ann"), name="Beth"))
    assert (len(store.patients("ann")), len(store.patients("beth"))) == (0, 1)


def test_a_deleted_patient_leaves_no_trace_in_the_files(store, result):
    rng = random.Random(0)
    with store.transaction():
        people = [added(store, f"{rng.getrandbits(80):020x}") for _ in range(400)]
        for patient in people:
            store.add_visit(
                Visit(replace(result, marks=()), Review(note=patient.name), patient=patient.id),
                patient.name.encode() * 50,
            )
    doomed = rng.sample(people, 60)
    for patient in doomed:
        store.delete_patient(patient.id)
    content = b"".join(file.read_bytes() for file in store.path.parent.iterdir())
    assert {patient.id for patient in people if patient.name[-12:].encode() not in content} == {
        patient.id for patient in doomed
    }


def test_a_visit_is_stored_whole_or_not_at_all(store, result):
    patient = added(store, "Ann")
    with pytest.raises(sqlite3.IntegrityError):
        store.add_visit(Visit(result, patient=patient.id), None)
    assert store.visits(patient.id) == []


def test_a_kept_photo_is_upright_and_has_no_location(clinic, pixels):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (31.0, 14.0, 0.0)}
    stored = Image.open(
        io.BytesIO(clinic.store.photo(kept(clinic, encoded(np.rot90(pixels).copy(), "JPEG", exif=exif)).id))
    )
    assert stored.size == pixels.shape[1::-1]
    assert not stored.getexif()


def test_a_review_keeps_both_values_and_drops_contradicted_marks(clinic, pixels):
    visit = kept(clinic, encoded(pixels))
    clinic.review(visit.id, Review(findings={"fissures": "none"}))
    stored = clinic.store.visit(visit.id)
    assert stored.machine == visit.machine
    assert (stored.final.findings["fissures"].value, stored.final.findings["fissures"].evidence) == (
        "none",
        "practitioner",
    )
    assert marks(stored.machine, "fissure")
    assert not marks(stored.final, "fissure")


def test_a_corrected_outline_is_measured_anew(clinic, pixels):
    visit = clinic.draft(encoded(pixels))
    shorter = tuple((x, min(y, 480)) for x, y in visit.machine.tongue.outline)
    final = clinic.review(visit.id, Review(outline=shorter)).final
    assert final.tongue.box[3] == pytest.approx(480, abs=0.1)
    assert final.measurements["coating_coverage"] > visit.machine.measurements["coating_coverage"] + 0.03


def test_corrections_export_as_labels_that_training_reads(clinic, pixels, tmp_path):
    kept(clinic, encoded(pixels), "Unreviewed")
    visit = kept(clinic, encoded(pixels), "Secret Name")
    clinic.review(visit.id, Review(findings={"body_color": "crimson"}, note="secret note"))
    clinic.review(kept(clinic, encoded(pixels), "Other").id, Review(outline=visit.machine.tongue.outline))
    export_labels(clinic.store, tmp_path / "labels.zip")
    assert b"ecret" not in (tmp_path / "labels.zip").read_bytes()
    zipfile.ZipFile(tmp_path / "labels.zip").extractall(tmp_path / "data")
    labels = read_labels([tmp_path / "data" / "clinic" / "labels.csv"], [])
    check_labels(labels)
    assert labels.values == {"body_color": ("crimson",)}
    graded, outlined = sorted(labels.cases, key=lambda case: case.has_outline)
    assert (graded.grade("body_color"), graded.has_outline) == ("crimson", False)
    assert np.array_equal(outlined.tongue(), visit.machine.tongue.mask)


def test_restoring_adds_what_is_missing_and_replaces_nothing(clinic, store, pixels, tmp_path):
    first, second = (kept(clinic, encoded(pixels), name) for name in ("Ann", "Beth"))
    back_up(store, tmp_path / "backup")
    photo = store.photo(first.id)
    store.delete_patient(first.patient)
    with pytest.raises(NotFound):
        store.photo(first.id)
    clinic.review(second.id, Review(note="later"))
    assert restore(store, tmp_path / "backup") == Restored(1, 1)
    assert (store.visit(first.id), store.photo(first.id)) == (first, photo)
    assert store.visit(second.id).review.note == "later"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"tonguescope visit", b"tonguescope vizit"),
    ],
)
def test_a_damaged_backup_changes_nothing(spoil, clinic, store, pixels, tmp_path):
    visit = kept(clinic, encoded(pixels))
    back_up(store, tmp_path / "backup")
    store.delete_patient(visit.patient)
    (tmp_path / "backup").write_bytes(spoil((tmp_path / "backup").read_bytes()))
    with pytest.raises(FormatError):
        restore(store, tmp_path / "backup")
    assert store.patients() == []


def test_version_1_records_still_open_and_newer_ones_are_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as old:
        old.executescript((STORED / "records-1.sql").read_text(encoding="utf-8"))
    with closing(Store(tmp_path / "old")) as store:
        (visit,) = store.visits(store.patients("张")[0].id)
        assert (visit.review.findings, store.photo(visit.id), store.profiles()[0].name) == (
            {"fissures": "none"},
            b"jpeg",
            "room 1",
        )
        with store.transaction() as db:
            db.execute("PRAGMA user_version = 2")
    with pytest.raises(FormatError, match="newer"):
        Store(tmp_path / "old")


def test_a_change_must_beat_noise_and_colour_needs_calibration(result):
    def verdicts(color, profiles=(None, None), **moves):
        moved = result.measurements | {name: result.measurements[name] + move for name, move in moves.items()}
        first, second = replace(result, color=color), replace(result, color=color, measurements=moved)
        return {
            change.measure: change.verdict
            for change in changes(Visit(first, profile=profiles[0]), Visit(second, profile=profiles[1]))
        }

    assert verdicts(Color(), coating_coverage=0.03)["coating_coverage"] == "same"
    assert verdicts(Color(), coating_coverage=-0.2)["coating_coverage"] == "less"
    assert verdicts(Color(), body_lab_a=9)["body_lab_a"] == "uncalibrated"
    assert verdicts(Color("chart"), body_lab_a=9)["body_lab_a"] == "more"
    one = Profile.load(STORED / "profile-1.json")
    estimated = Color("profile", estimated=True)
    assert verdicts(estimated, (one, one), body_lab_a=9)["body_lab_a"] == "more"
    assert verdicts(estimated, (one, replace(one, name="other")), body_lab_a=9)["body_lab_a"] == "uncalibrated"
