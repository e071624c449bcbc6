"""Making records for tests, with findings that do not depend on the weights."""

from dataclasses import replace
from datetime import UTC, datetime

from PIL import ExifTags, Image
from shots import encoded

from tonguescope import Finding
from tonguescope.clinic.patient import Patient, new_id
from tonguescope.clinic.visit import Shot, Visit, digest_of
from tonguescope.result import Mark
from tonguescope.signs.amending import with_findings, with_marks


def sure(value, *others):
    return Finding(value, (value, *others), None, "rated")


def square(x, y):
    return (x, y), (x + 20, y), (x + 20, y + 20), (x, y + 20)


def reading(result, fissures=2, findings=None, **measurements):
    """A result with this many fissures, each 0.4 long, and no other mark."""
    marks = [Mark("fissure", (x, 300, x + 20, 320), square(x, 300), 1.0) for x in range(220, 220 + 60 * fissures, 60)]
    marked = with_marks(replace(result, marks=()), ["fissure"], marks, {"fissures": sure("mild" if marks else "none")})
    ordinary = {"body_color": sure("light_red"), "coating_thickness": sure("thin"), "coating_color": sure("white")}
    graded = with_findings(marked, ordinary | (findings or {}))
    return replace(graded, measurements=graded.measurements | {"fissure_total_length": 0.4 * fissures} | measurements)


def visit_of(result, month=1, day=1, shot=None, **fields):
    return Visit(
        {new_id(): Shot("tongue", result, **shot or {})}, taken=datetime(2024, month, day, tzinfo=UTC), **fields
    )


def add_patient(store, name="张三", **details):
    patient = Patient(name, **details)
    store.save_patient(patient)
    return patient


def add_visit(store, patient, result, jpeg, **fields):
    visit = visit_of(result, patient=patient.id, shot={"digest": digest_of(jpeg)}, **fields)
    store.save_visit(visit, {visit.main_id: jpeg})
    return visit


def with_exif(pixels, taken=None, camera=None):
    exif = Image.Exif()
    if taken:
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}"}
    if camera:
        exif[ExifTags.Base.Model] = camera
    return encoded(pixels, "JPEG", quality=95, exif=exif)
