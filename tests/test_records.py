"""Patients, visits, their edits, and what is shown as a change."""

import io
import random
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import python_calamine
from PIL import ExifTags, Image
from servers import shared_analyzer
from shots import encoded, marks
from visits import add_patient, add_visit, reading, square, sure, visit_of, with_exif

from tonguescope import Color, Face, Finding, FormatError, Profile, Quality, TonguescopeError
from tonguescope.clinic.capture import Source
from tonguescope.clinic.change import finding_verdict, measure_change, series
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.edits import Conflict
from tonguescope.clinic.labels import export_labels
from tonguescope.clinic.settings import Calibration
from tonguescope.clinic.store import NotFound, Store
from tonguescope.clinic.tables import Imported, export_visits, import_patients, read_patients
from tonguescope.clinic.tracked import TRACKED
from tonguescope.datasets.sources import read_labels
from tonguescope.learning.checks import check_labels
from tonguescope.signs import MEASUREMENTS
from tonguescope.signs.withholding import drop_withheld

PROFILE = Profile.load(Path(__file__).parent / "stored" / "profile-1.json")


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "记录 #1" / "records.sqlite")) as opened:
        yield opened


@pytest.fixture
def clinic(store):
    return Clinic(store, shared_analyzer())


@pytest.fixture(scope="module")
def jpeg(pixels):
    return encoded(pixels, "JPEG", quality=95)


def names(store, search):
    return [listed.patient.name for listed in store.patients(search)]


@pytest.mark.parametrize(
    ("search", "name"),
    [
        *((search, "张三丰") for search in ("三", "００７", "張三豐", "zhang san", "sanfeng zhang", "ZSF", "丰 a007")),
        *((search, "José O'Neil") for search in ("JOSE o", "oneil jose")),
        *((search, "Đặng Søren Łukasz") for search in ("dang soren", "lukasz", "ŁUK")),
        *((search, "單呂") for search in ("单", "shan lv", "shanlu")),
        *((search, None) for search in ("%", "' OR 1=1 --", "zhang jose")),
    ],
)
def test_search_takes_any_part_spelling_and_order(search, name, store):
    add_patient(store, "张三丰", number="A-007")
    for other in ("José O'Neil", "Đặng Søren Łukasz", "單呂"):
        add_patient(store, other)
    assert names(store, search) == [name] * bool(name)


def test_search_puts_exact_matches_first_and_then_the_most_recent(store, result):
    start = datetime(2020, 1, 1, tzinfo=UTC)
    with store.transaction():
        people = [add_patient(store, f"P{n}", number=str(n), added=start + timedelta(n)) for n in range(800)]
    add_visit(store, people[17], result, b"jpeg")
    assert names(store, "7")[:4] == ["P7", "P17", "P799", "P798"]


def test_a_renamed_patient_is_found_by_the_new_name_only(clinic, store):
    clinic.edit_patient(add_patient(store, "Ann").id, {"name": "Beth"})
    assert (names(store, "ann"), names(store, "beth")) == ([], ["Beth"])


def test_an_erased_patient_leaves_no_trace_in_the_files(store, result):
    rng, bare = random.Random(0), replace(result, marks=(), tongue=None, measurements={})
    with store.transaction():
        people = [add_patient(store, f"{rng.getrandbits(80):020x}") for _ in range(400)]
        for patient in people:
            add_visit(store, patient, bare, patient.name.encode() * 50, note=patient.name)
    doomed = {patient.id for patient in rng.sample(people, 60)}
    store.erase("patients", list(doomed))
    content = b"".join(file.read_bytes() for file in store.path.parent.iterdir())
    assert {patient.id for patient in people if patient.name[-12:].encode() not in content} == doomed


def test_a_visit_is_stored_whole_or_not_at_all(store, result):
    visit = visit_of(result, patient=add_patient(store).id)
    with pytest.raises(sqlite3.IntegrityError):
        store.save_visit(visit, {visit.main_id: None})
    assert store.visits(visit.patient) == []


def test_a_kept_photo_is_upright_and_has_no_location(clinic, store, pixels):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (31.0, 14.0, 0.0)}
    visit = clinic.keep(clinic.draft([encoded(np.rot90(pixels).copy(), "JPEG", exif=exif)]).id, add_patient(store).id)
    stored = Image.open(io.BytesIO(store.photo(visit.main_id)))
    assert stored.size == pixels.shape[1::-1]
    assert not stored.getexif()


def test_a_visit_has_its_photos_date_unless_that_cannot_be(clinic, pixels):
    def taken(exif, modified=None):
        return clinic.draft([with_exif(pixels[::8, ::8].copy(), exif)], Source(modified=modified)).taken.date()

    march, june = datetime(2024, 3, 5, 23, 30), datetime(2024, 6, 1, 12).astimezone()
    assert (taken(march, june), taken(None, june)) == (march.date(), june.date())
    assert taken(datetime(2999, 1, 1)) == taken(datetime(1970, 1, 1)) == taken(None) == date.today()


def test_an_edit_conflicts_only_with_anothers_later_edit_of_the_same_field(clinic, store, result):
    visit = add_visit(store, add_patient(store), result, b"jpeg").id
    clinic.edit_visit(visit, {"note": "a"}, 0, "first")
    clinic.edit_visit(visit, {"grades.fissures": "none"}, 0, "second")
    # Its answer was lost, so the first tab has still seen only revision 0.
    clinic.edit_visit(visit, {"note": "ab"}, 0, "first")
    clinic.edit_visit(visit, {"note": "ab"}, 0, "second")
    with pytest.raises(Conflict):
        clinic.edit_visit(visit, {"note": "other"}, 2, "second")
    assert (store.visit(visit).note, store.visit(visit).grades) == ("ab", {"fissures": "none"})


@pytest.mark.parametrize(
    "changes",
    [
        {"note": "\ud800"},
        {"grades.fissures": "deep"},
        {"grades.nothing": "none"},
        {"taken": "2999-01-01T00:00:00Z"},
        {"taken": "2024-01-01T00:00:00"},
        {"added_signs": ["tough", "tender"]},
        {"patient": "0" * 32},
        {"shots.SHOT.outline": []},
        {"shots.SHOT.outline": [[1, 1], [2, float("nan")], [3, 3]]},
        {"shots.SHOT.outline": [[1, 1], [2, 2], [3, 3]]},
        {"shots.SHOT.machine": None},
        {"shots.other.white": [1, 1]},
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(changes, clinic, store, result, jpeg):
    visit = add_visit(store, add_patient(store), result, jpeg)
    with pytest.raises(TonguescopeError):
        clinic.edit_visit(visit.id, {path.replace("SHOT", visit.main_id): value for path, value in changes.items()})
    assert store.visit(visit.id) == visit


def test_corrections_win_and_the_machines_result_is_kept(clinic, store, result, jpeg):
    visit = add_visit(store, add_patient(store), reading(result), jpeg)
    shot = f"shots.{visit.main_id}"
    final = clinic.edit_visit(
        visit.id, {f"{shot}.marks.fissure": [square(220, 300), square(9, 9), square(50, 9)]}
    ).final
    assert final.measurements["fissure_count"] == 3
    final = clinic.edit_visit(visit.id, {"grades.fissures": "none"}).final
    assert (final.findings["fissures"].evidence, marks(final, "fissure")) == ("practitioner", [])
    shorter = [(x, min(y, 480)) for x, y in result.tongue.outline]
    edited = clinic.edit_visit(visit.id, {f"{shot}.outline": shorter})
    assert edited.final.tongue.box[3] == pytest.approx(480, abs=0.1)
    assert edited.machine == visit.machine
    assert clinic.edit_visit(visit.id, {f"{shot}.outline": None}).measured == visit.machine


def test_a_white_card_corrects_the_colour(clinic, pixels):
    carded = pixels.copy()
    carded[:60, :60] = (220, 205, 185)
    visit = clinic.draft([encoded(carded)])
    edited = clinic.edit_visit(visit.id, {f"shots.{visit.main_id}.white": (30, 30)})
    assert edited.final.color.method == "white"
    assert edited.final.measurements["body_lab_b"] < visit.final.measurements["body_lab_b"] - 3


def test_a_calibration_corrects_only_its_cameras_later_photos(clinic, store, pixels):
    def method(source, **exif):
        return clinic.draft([with_exif(pixels[::8, ::8].copy(), **exif)], source).machine.color.method

    store.save_calibration(Calibration(PROFILE, "Scope", datetime(2024, 6, 1, tzinfo=UTC)))
    assert method(Source("camera", "Scope")) == method(Source(), camera="Scope") == "profile"
    others = [method(Source("camera", "Laptop")), method(Source("phone")), method(Source(), camera="Phone")]
    assert {*others, method(Source()), method(Source(), camera="Scope", taken=datetime(2024, 3, 1))} == {"none"}


class FaceReader:
    """Stands in for the analyzer, since no phantom has a face. It reports its baseline's lightness as the shift."""

    profile = None

    def __init__(self, result):
        self.result = replace(result, face=Face(result.tongue.box, True, False))

    def with_profile(self, _):
        return self

    def analyze(self, jpeg, baseline=None, **_):
        numbers = {"skin_lab_l": Image.open(io.BytesIO(jpeg)).getpixel((0, 0))[0], "skin_lab_a": 0, "skin_lab_b": 0}
        findings = {"lip_color": sure("pale")} | ({"complexion": sure("normal")} if baseline else {})
        numbers |= {"complexion_shift": baseline.measurements["skin_lab_l"]} if baseline else {}
        return replace(self.result, findings=findings, measurements=numbers)


def test_a_complexion_follows_its_baseline_through_moves_dates_merges_and_deletions(store, result):
    clinic, (ann, beth) = Clinic(store, FaceReader(result)), (add_patient(store, name).id for name in ("Ann", "Beth"))
    photos = (with_exif(np.full((8, 8, 3), 10 * month, np.uint8), datetime(2024, month, 1)) for month in (1, 2, 3))
    first, second, third = (clinic.keep(clinic.draft([photo], part="face").id, ann).id for photo in photos)

    def baseline():
        return store.visit(third).final.measurements.get("complexion_shift")

    assert baseline() == 10
    clinic.move(first, beth)
    assert baseline() == 20
    clinic.set_deleted("visits", second, True)
    assert baseline() is None
    clinic.set_deleted("visits", second, False)
    assert baseline() == 20
    clinic.merge_patients(beth, ann)
    assert baseline() == 10
    clinic.edit_visit(first, {"taken": "2024-12-01T00:00:00Z"})
    assert baseline() == 20


def test_a_visit_gathers_each_part_from_its_own_photo(clinic, store, result, jpeg):
    visit = add_visit(store, add_patient(store), reading(result), jpeg)
    faces = Clinic(store, FaceReader(replace(result, quality=Quality.of({"tongue_not_out"}))))
    joined = faces.attach(faces.draft([jpeg], part="face").id, visit.id)
    assert (joined.final.findings["fissures"].value, joined.final.findings["lip_color"].value) == ("mild", "pale")
    assert joined.shot("face").problems == ()
    assert "lip_color" not in clinic.remove_photo(visit.id, joined.shot_id("face")).final.findings
    (alone,) = store.deleted("visits")
    clinic.set_deleted("visits", alone, False)
    assert store.photo(store.visit(alone).main_id)


def test_merging_keeps_every_detail_and_visit(clinic, store, result):
    kept, duplicate = add_patient(store, "Ann", note="a"), add_patient(store, "Anne", number="7", note="b")
    visit = add_visit(store, duplicate, result, b"jpeg")
    clinic.merge_patients(duplicate.id, kept.id)
    merged = store.patient(kept.id)
    assert (merged.number, merged.note, store.visit(visit.id).patient) == ("7", "a\nAnne\nb", kept.id)
    with pytest.raises(NotFound):
        store.patient(duplicate.id)


def test_corrections_and_confirmations_export_as_labels_that_training_reads(clinic, store, result, jpeg, tmp_path):
    patient = add_patient(store, "Secret Name")
    _, graded, outlined = (add_visit(store, patient, reading(result), jpeg) for _ in range(3))
    store.save_calibration(calibration := Calibration(PROFILE))
    clinic.edit_visit(graded.id, {"grades.body_color": "crimson", "grades.fissures": "mild", "note": "secret note"})
    shot = f"shots.{outlined.main_id}"
    clinic.edit_visit(outlined.id, {f"{shot}.outline": result.tongue.outline, f"{shot}.profile": calibration.id})
    export_labels(store, tmp_path / "labels.zip")
    assert b"ecret" not in (tmp_path / "labels.zip").read_bytes()
    zipfile.ZipFile(tmp_path / "labels.zip").extractall(tmp_path / "data")
    assert [Profile.load(path) for path in tmp_path.glob("data/clinic/profiles/*")] == [PROFILE]
    labels = read_labels([tmp_path / "data" / "clinic" / "labels.csv"], [])
    check_labels(labels)
    assert labels.values == {"body_color": ("crimson",), "fissures": ("mild",)}
    assert [np.array_equal(one.mask(), result.tongue.mask) for one in labels.samples if one.has_outline] == [True]


def test_patients_are_imported_once_and_visits_exported(store, result, tmp_path):
    table = tmp_path / "patients.csv"
    rows = [
        "门诊患者",
        "",
        "病历号;姓名;性别;出生日期",
        "007;张三;男;1980年3月5日",
        "8;=1+1;F;25/03/1975",
        "007;李四;;",
    ]
    table.write_text("\n".join(rows), encoding="gbk")
    assert [import_patients(store, table, "gbk") for _ in range(2)] == [Imported(3, 0, 1), Imported(0, 3, 0)]
    first, second = (store.patients(name)[0].patient for name in ("张三", "1+1"))
    assert (first.number, first.sex, first.born, second.born) == ("007", "male", date(1980, 3, 5), date(1975, 3, 25))

    add_visit(store, second, reading(result), b"jpeg", grades={"fissures": "severe"}, day=15)
    export_visits(store, tmp_path / "visits.xlsx", "en")
    sheet = python_calamine.load_workbook(tmp_path / "visits.xlsx").get_sheet_by_name("results", load_merged_cells=True)
    header, row = sheet.to_python()
    assert dict(zip(header, row, strict=True)).items() >= {"Name": "=1+1", "Age": 48, "Fissures": "severe"}.items()


@pytest.mark.parametrize(("plain", "month"), [("25/03/1975", 2), ("03/25/1975", 1)])
def test_one_plain_date_gives_a_column_its_order(plain, month, tmp_path):
    (tmp_path / "patients.csv").write_text(f"name,dob\nAnn,01/02/1980\nBeth,{plain}\n")
    assert [patient.born.month for patient in read_patients(tmp_path / "patients.csv")] == [month, 3]


@pytest.mark.parametrize("cell", ["01/02/1980", "1980", "1980-03", "25/03/80", "31/02/1980", "29305", "2999-01-01"])
def test_a_birth_date_in_doubt_imports_nobody(cell, store, tmp_path):
    (tmp_path / "patients.csv").write_text(f"name,date of birth\nAnn,1980-01-02\nBeth,{cell}\n")
    with pytest.raises(FormatError, match="Line 3"):
        import_patients(store, tmp_path / "patients.csv")
    assert store.patients() == []


def test_every_limit_is_of_a_measurement():
    assert TRACKED.keys() <= MEASUREMENTS.keys()


def test_a_change_must_beat_noise_and_colour_needs_calibration(result):
    def verdict(name, limits, color=None, profiles=(None, None)):
        moved = {name: result.measurements[name] + limits * TRACKED[name].noise}
        results = (replace(reading(result, **numbers), color=color or Color()) for numbers in ({}, moved))
        visits = (visit_of(one, shot={"profile": profile}) for one, profile in zip(results, profiles, strict=True))
        return measure_change(*visits, name).verdict

    assert (verdict("coating_coverage", 0.9), verdict("coating_coverage", -1.1)) == ("same", "less")
    assert (verdict("body_lab_a", 3), verdict("body_lab_a", 3, Color("chart"))) == ("uncalibrated", "more")
    estimated, other = Color("profile", estimated=True), replace(PROFILE, mapping=replace(PROFILE.mapping, gamma=2.0))
    assert verdict("body_lab_a", 3, estimated, (PROFILE, replace(PROFILE, name="renamed"))) == "more"
    assert verdict("body_lab_a", 3, estimated, (PROFILE, other)) == "uncalibrated"


def test_comparison_follows_the_practitioner_and_skips_what_is_undermined(result):
    few, many = reading(result, 1), reading(result, 5, {"fissures": sure("severe"), "coating_thickness": sure("thick")})
    refused = drop_withheld(replace(many, quality=Quality.of({"blurred"})))

    def verdicts(second, first_grades=None, **said):
        pair = visit_of(few, grades=first_grades or {}), visit_of(second, **said)
        length = measure_change(*pair, "fissure_total_length").verdict
        return length, finding_verdict(*pair, "fissures"), finding_verdict(*pair, "coating_thickness")

    assert verdicts(many) == ("more", "more", "more")
    assert verdicts(many, {"fissures": "none"}, grades={"fissures": "none"}) == ("same", "same", "more")
    assert verdicts(many, grades={"fissures": "mild"}) == ("corrected", "same", "more")
    assert verdicts(many, intake=("brushing",)) == ("more", "more", "after_intake")
    assert verdicts(refused) == ("refused",) * 3
    visits = [visit_of(few), visit_of(refused), visit_of(many, grades={"fissures": "none"})]
    assert series(visits, "fissure_total_length") == [0.4, "refused", 0]


def test_a_grade_changes_only_beyond_doubt_and_a_colour_only_with_a_chart_or_by_eye(result):
    def verdict(key, before, after, **said):
        first, second = (reading(result, findings={key: finding}) for finding in (before, after))
        return finding_verdict(
            visit_of(first, grades=said.get("first", {})), visit_of(second, grades=said.get("second", {})), key
        )

    def leaning(value, other, probability):
        return Finding(value, (value,), {value: probability, other: 1 - probability}, "rated")

    assert verdict("tooth_marks", sure("none", "mild"), sure("mild")) == "unsure"
    assert verdict("tooth_marks", leaning("none", "mild", 0.55), leaning("mild", "none", 0.55)) == "unsure"
    assert verdict("tooth_marks", leaning("none", "mild", 0.99), leaning("mild", "none", 0.99)) == "more"
    assert verdict("body_color", sure("pale"), sure("red")) == "uncalibrated"
    by_eye = {"first": {"body_color": "pale"}, "second": {"body_color": "red"}}
    assert verdict("body_color", sure("pale"), sure("pale"), **by_eye) == "changed"
