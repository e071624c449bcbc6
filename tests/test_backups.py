"""Backups, restoring, repair, and records of version 1."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from servers import shared_analyzer
from shots import encoded
from visits import add_patient, add_visit, reading

from tonguescope import FormatError, Profile
from tonguescope.clinic.backup import DAILY_BACKUPS, back_up
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.encryption import CHUNK, BackupKey, decrypt, encrypt, encrypted_size
from tonguescope.clinic.housekeeping import UNDO_DAYS, Housekeeping
from tonguescope.clinic.opening import open_records
from tonguescope.clinic.restoring import Difference, Restored, restore
from tonguescope.clinic.settings import Calibration
from tonguescope.clinic.store import PAGE_SIZE, Store

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "记录 #1" / "records.sqlite")) as opened:
        yield opened


@pytest.fixture
def clinic(store):
    return Clinic(store, shared_analyzer())


@pytest.fixture
def fresh(tmp_path):
    with closing(Store(tmp_path / "another computer" / "records.sqlite")) as opened:
        yield opened


@pytest.fixture(scope="module")
def jpeg(pixels):
    return encoded(pixels, "JPEG")


@pytest.fixture
def visits(store, result, jpeg):
    return [
        add_visit(store, add_patient(store, name), reading(result), jpeg + name.encode()) for name in ("Ann", "Beth")
    ]


def test_restoring_adds_what_is_missing_lets_the_later_edit_win_and_says_so(clinic, store, fresh, visits, tmp_path):
    first, second = visits
    back_up(store, tmp_path / "early")
    assert restore(fresh, tmp_path / "early") == Restored(2, 2)
    clinic.edit_visit(first.id, {"grades.fissures": "none", "note": "older"})
    clinic.edit_visit(second.id, {f"shots.{second.main_id}.outline": second.machine.tongue.outline})
    Clinic(fresh, clinic.analyzer).edit_visit(first.id, {"note": "newer"})
    store.save_calibration(calibration := Calibration(Profile.load(STORED / "profile-1.json"), "Scope"))
    store.save_report_settings(store.report_settings().edited({"doctor": "Lin"}))
    back_up(store, tmp_path / "late")

    report = restore(fresh, tmp_path / "late")
    assert Difference("Ann", first.taken, ("grades.fissures",), ("note",)) in report.differences
    assert (fresh.visit(first.id).grades, fresh.visit(first.id).note) == ({"fissures": "none"}, "newer")
    assert fresh.visit(second.id).shots == store.visit(second.id).shots
    assert (list(fresh.calibrations().values()), fresh.report_settings().doctor) == ([calibration], "Lin")
    restore(fresh, tmp_path / "early")
    assert fresh.visit(first.id).grades == {"fissures": "none"}


def test_restoring_undoes_a_deletion_but_not_a_move_or_a_merge(clinic, store, visits, tmp_path):
    first, second = visits
    back_up(store, tmp_path / "backup")
    clinic.merge_patients(second.patient, first.patient)
    clinic.set_deleted("visits", first.id, True)
    assert restore(store, tmp_path / "backup", clinic.reworking).visits == 1
    assert (len(store.patients()), len(store.visits(first.patient))) == (1, 2)


@pytest.mark.parametrize("spoil", [lambda _: b"", lambda _: b"not a database" * 99, lambda data: data[:9000]])
def test_what_is_no_backup_changes_nothing(spoil, store, fresh, visits, tmp_path):
    back_up(store, path := tmp_path / "backup")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(FormatError):
        restore(fresh, path)
    assert fresh.patients() == []


def test_damage_in_a_backup_is_named_and_costs_only_what_it_touches(store, fresh, visits, jpeg, tmp_path):
    back_up(store, whole := tmp_path / "whole")
    content = whole.read_bytes().replace(b"\xff\xd9Ann", b"\xff\xd9Anx")
    (path := tmp_path / "backup").write_bytes(content.replace(b'"name":"Beth"', b'"name":{Beth"'))
    report = restore(fresh, path)
    assert (report.visits, report.unreadable, report.damaged_photos) == (1, 2, [Difference("Ann", visits[0].taken)])
    restore(fresh, whole)
    assert fresh.photo(visits[0].main_id) == jpeg + b"Ann"


def damage(store, table):
    (page,) = store.column("SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
    with store.path.open("r+b") as file:
        file.seek((page - 1) * PAGE_SIZE)
        file.write(b"\xff" * PAGE_SIZE)


@pytest.mark.parametrize("table", ["photos_by_visit", "visits"])
def test_damaged_records_give_no_backup_and_are_repaired_at_the_start(table, clinic, store, visits, tmp_path):
    Housekeeping(store).make_round(date(2024, 1, 1), time.time())
    later = add_patient(store, "Later")
    damage(store, table)
    with closing(sqlite3.connect(store.path)) as other:  # or the store would go on reading its cache
        other.execute("PRAGMA user_version = 2")
    with pytest.raises(FormatError, match="damaged"):
        back_up(store, tmp_path / "backup")
    housekeeping = Housekeeping(store)
    housekeeping.make_round(date(2024, 1, 2), time.time())
    assert (housekeeping.failure.code, [path.stem for path in housekeeping.backups.paths]) == (
        "damaged_records",
        ["2024-01-01"],
    )
    store.close()
    repaired, repair = open_records(store.path)
    with closing(repaired):
        assert (repair.backup, repair.damaged_copy.exists()) == ("2024-01-01", True)
        assert ([repaired.visit(visit.id) for visit in visits], repaired.patient(later.id)) == (visits, later)


def test_a_few_daily_backups_are_kept_and_erasing_reaches_them(clinic, store, visits, tmp_path):
    def holders(text):
        return sum(text in file.read_bytes() for file in store.path.parent.rglob("*") if file.is_file())

    housekeeping, (first, second) = Housekeeping(store), visits
    for day in range(1, 6):
        housekeeping.make_round(date(2024, 1, day), time.time())
    # The copies have this visit under Ann.
    clinic.move(first.id, second.patient)
    clinic.set_deleted("patients", second.patient, True)
    back_up(store, tmp_path / "backup")
    assert b'"Beth"' not in (tmp_path / "backup").read_bytes()
    housekeeping.make_round(date(2024, 1, 5), time.time())
    assert holders(b'"Beth"') == 1 + DAILY_BACKUPS
    housekeeping.make_round(date(2024, 1, 5), time.time() + UNDO_DAYS * 86400 + 1)
    assert [holders(text) for text in (b'"Beth"', b"\xff\xd9Ann", b'"Ann"')] == [0, 0, 1 + DAILY_BACKUPS]


def test_an_encrypted_backup_needs_its_password_and_all_its_bytes(tmp_path):
    chunks, sealed, plain = [b"a" * CHUNK, b"b" * CHUNK], tmp_path / "sealed", tmp_path / "plain"
    sealed.write_bytes(content := b"".join(encrypt(chunks, BackupKey.of("芝麻"))))
    assert (len(content), b"aaaa" * 4 in content) == (encrypted_size(2 * CHUNK), False)
    decrypt(sealed, plain, "芝麻")
    assert plain.read_bytes() == b"".join(chunks)
    with pytest.raises(FormatError, match="password"):
        decrypt(sealed, plain, "guess")
    for cut in (CHUNK + 17, len(content) - 40):
        sealed.write_bytes(content[:-cut])
        with pytest.raises(FormatError, match="whole"):
            decrypt(sealed, plain, "芝麻")


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as connection:
        connection.executescript((STORED / "records-1.sql").read_text(encoding="utf-8"))
        connection.executescript("UPDATE profiles SET active = 1")
    return tmp_path / "old"


def test_version_1_records_open_whole_and_newer_ones_are_left_alone(old):
    with closing(sqlite3.connect(old)) as connection:
        before = json.loads(connection.execute("SELECT document FROM visits").fetchone()[0])
    store, repair = open_records(old)
    with closing(store):
        (visit,) = store.visits(store.patients("zhang a1")[0].patient.id)
        (calibration,) = store.calibrations().values()
        assert (repair, calibration.profile.name, calibration.camera) == (None, "room 1", None)
        assert (visit.grades, visit.intake, visit.note) == ({"fissures": "none"}, ("drink",), "note")
        assert (visit.to_dict()["taken"], store.photo(visit.main_id)) == (before["taken"], b"jpeg")
        assert visit.shot("tongue").profile == calibration.profile
        assert visit.machine.to_dict()["marks"] == before["machine"]["marks"]
        assert before["machine"]["findings"].keys() <= visit.machine.findings.keys()
        store.rows("PRAGMA user_version = 3")
    with pytest.raises(FormatError, match="newer"):
        open_records(old)


def test_a_version_1_backup_brings_its_later_corrections(old, tmp_path):
    shutil.copy(old, tmp_path / "backup")
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript("""
            UPDATE visits SET document = replace(document, '"findings":{"fissures":"none"}', '"findings":{}');
            UPDATE patients SET document = replace(document, 'A-1', '')""")
    store, _ = open_records(old)
    with closing(store):
        report = restore(store, tmp_path / "backup")
        (visit,) = store.all_visits()
        assert (visit.grades, store.patient(visit.patient).number) == ({"fissures": "none"}, "A-1")
        assert [one.taken for one in report.differences] == [("number",), ("grades.fissures",)]
