"""On the held-out part of `train`, so that nothing here tempts tuning to `test`."""

import numpy as np
import pytest
from shots import marks

import tonguescope
from benchmarks.accuracy.colors import with_dark_skin
from benchmarks.accuracy.faces import SKIN_SHIFTS, shift_skin
from benchmarks.accuracy.grades import RATED, right
from benchmarks.accuracy.outlines import overlap
from benchmarks.accuracy.study import Study, value_of
from recipes.subjects import blend_tongue, face_subject, tongue_subject
from tonguescope import render
from tonguescope.imaging.color_spaces import relight


@pytest.fixture(scope="module")
def study(data):
    return Study(data, tonguescope.Analyzer(), "validation")


@pytest.fixture(scope="module")
def neutral_faces(study):
    return [e for e in study.examples("faces") if e["source"] == "london" and e["smile"] == "no"]


def with_tongue(study, face):
    donor = study.tongues("closeup")[0]
    subject = face_subject(face.pixels(), face.landmarks(), 1400 if face["source"] == "london" else 700)
    return blend_tongue(subject, tongue_subject(donor.pixels(), donor.mask(), 400), np.random.default_rng(0)).pixels


@pytest.mark.parametrize("source", ["biohit", "closeup", "lowerface"])
def test_clinic_photos_pass_and_are_outlined(source, study):
    examples = study.tongues(source)
    assert np.mean([overlap(study.result(e), e.mask()) for e in examples]) > 0.96
    assert np.mean([study.result(e).quality.ok for e in examples]) >= 0.97


def test_grades_agree_with_the_raters(study):
    assert np.mean([np.mean(right(study.tongues("tonguexpert"), name, study.result)) for name in RATED]) > 0.82


@pytest.mark.parametrize("source", ["tonguexpert", "closeup"])
def test_dark_skin_does_not_change_a_tongues_colours(source, study):
    pairs = [(study.result(e), study.analyzer.analyze(with_dark_skin(e))) for e in study.tongues(source)[:60]]
    for name in ("body_color", "coating_color"):
        assert np.mean([value_of(before, name) == value_of(after, name) for before, after in pairs]) >= 0.9


def test_marks_never_contradict_a_grade(study):
    for example in study.tongues("tonguexpert", "wild"):
        result = study.result(example)
        for name, kind in (
            ("fissures", "fissure"),
            ("tooth_marks", "tooth_mark"),
            ("spots", "spot"),
            ("peeling", "peeled"),
        ):
            assert bool(marks(result, kind)) == (name in result.findings and result.findings[name].value != "none")


def test_a_closed_mouth_is_asked_to_put_the_tongue_out_and_an_object_is_no_face(study):
    closed = [e for e in study.examples("lowerface") if e["tongue"] == "no"]
    assert all(study.result(e).quality.codes == ["tongue_not_out"] for e in closed)
    assert all("no_face" in study.result(e).quality.codes for e in study.examples("nonface"))


def test_a_face_with_no_tongue_gets_face_findings_and_its_tone_is_never_one(study, neutral_faces):
    for face in neutral_faces:
        result = study.result(face)
        assert set(result.findings) == {"lip_color", "face_gloss"}
        assert {"forehead", "nose", "left_cheek", "right_cheek", "lips"} <= set(result.face.regions)


def test_complexion_follows_the_skin_and_not_the_lamp(study, neutral_faces):
    face = neutral_faces[0]

    def against_baseline(pixels):
        return tonguescope.analyze(pixels, baseline=study.result(face)).findings["complexion"].value

    assert [against_baseline(shift_skin(face, change)) for change in SKIN_SHIFTS.values()] == list(SKIN_SHIFTS)
    assert against_baseline(relight(face.pixels(), (0.6, 0.55, 0.45))) == "normal"


def test_closed_eyes_leave_the_tongues_findings_standing(study):
    sleeper = next(
        e
        for e in study.examples("faces")
        if e["eyes"] == "closed" and study.result(e).quality.codes == ["tongue_not_out"]
    )
    assert {"eyes_closed", "tongue_not_out"} <= set(tonguescope.check(sleeper.path, whole_face=True).codes)
    result = tonguescope.analyze(with_tongue(study, sleeper), whole_face=True)
    assert "eyes_closed" in result.quality.codes
    assert {"body_color", "fissures"} <= set(result.findings)


def test_two_people_are_several_faces(neutral_faces):
    result = tonguescope.analyze(np.hstack([face.pixels() for face in neutral_faces[:2]]), whole_face=True)
    assert "several_faces" in result.quality.codes
    assert "lip_color" not in result.findings


def test_the_report_shows_a_face_only_on_request(study, neutral_faces):
    photo = with_tongue(study, neutral_faces[0])
    result = tonguescope.analyze(photo, whole_face=True)
    assert result.quality.ok
    assert 'class="region"' not in render.report(photo, result)
    assert 'class="region"' in render.report(photo, result, face_photo=True)
    assert "<image" not in render.report(neutral_faces[0].path, study.result(neutral_faces[0]))


def test_nostrils_in_a_close_up_are_not_a_face(study):
    assert [e.path.name for e in study.tongues("lowerface", "closeup", "biohit") if study.result(e).face] == []
