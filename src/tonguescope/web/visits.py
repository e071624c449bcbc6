"""The page's routes for one visit."""

import base64
from typing import Annotated

from fastapi import APIRouter, Body, Response
from fastapi.responses import HTMLResponse

from tonguescope import render
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.store import NO_RECORD, NotFound
from tonguescope.clinic.visit import Shot, Visit
from tonguescope.imaging import jpeg_of, read_photo
from tonguescope.language import Language
from tonguescope.language.app import APP
from tonguescope.language.phrases import COMMA
from tonguescope.render.framing import frame
from tonguescope.web.base import working
from tonguescope.web.views import Edit, View, visit_view

THUMBNAIL = 200  # pixels
Id = Annotated[str, Body(embed=True, pattern="^[0-9a-f]{32}$")]


def last_visit(clinic: Clinic, visit: Visit) -> render.LastVisit | None:
    """The latest earlier visit in which anything was seen."""
    visits = clinic.store.visits(visit.patient) if visit.patient else []
    last = next((other for other in reversed(visits) if other.taken < visit.taken and other.final.findings), None)
    if not last:
        return None
    return render.LastVisit(
        taken=last.taken.astimezone(),
        result=last.final,
        photo=clinic.photo(last.main_id),
        line=last.line,
        added_signs=last.added_signs,
    )


def report_of(clinic: Clinic, visit: Visit, language: Language, for_patient: bool, with_last_visit: bool) -> str:
    settings, taken = clinic.store.report_settings(), visit.taken.astimezone()
    patient = clinic.store.patient(visit.patient) if visit.patient else None
    details = render.ReportDetails(
        clinic=settings.clinic,
        logo=base64.b64decode(settings.logo) or None,
        doctor=settings.doctor,
        patient=patient.name if patient else "",
        number=patient.number if patient else "",
        age=patient.age_on(taken.date()) if patient else None,
        taken=taken,
        line=visit.line,
        added_signs=visit.added_signs,
        last_visit=last_visit(clinic, visit) if with_last_visit else None,
        for_patient=for_patient,
        tradition=settings.tradition,
    )
    intake = COMMA.join([APP[name] for name in visit.intake])
    remark = APP["intake_remark"].format(intake=intake)[language] if visit.intake else ""
    return render.report(clinic.photo(visit.main_id), visit.final, language, details=details, remark=remark)


def visit_routes(clinic: Clinic) -> APIRouter:
    router = APIRouter(prefix="/visits/{visit}")

    def shot_of(visit: str, key: str) -> Shot:
        if not (shot := clinic.visit(visit).shots.get(key)):
            raise NotFound(NO_RECORD)
        return shot

    @router.get("")
    def show(visit: str, lang: Language = "en") -> View:
        return visit_view(clinic.store, clinic.visit(visit), lang)

    @router.patch("")
    def edit(visit: str, edit: Edit, lang: Language = "en") -> View:
        return visit_view(clinic.store, clinic.edit_visit(visit, edit.changes, edit.revision, edit.editor), lang)

    @router.put("/patient", status_code=204)
    def keep(visit: str, patient: Id) -> None:
        clinic.keep(visit, patient)

    @router.post("/move", status_code=204)
    def move(visit: str, patient: Id) -> None:
        clinic.move(visit, patient)

    @router.post("/photos", status_code=204)
    def attach(visit: str, draft: Id) -> None:
        clinic.attach(draft, visit)

    @router.delete("", status_code=204)
    def delete(visit: str) -> None:
        if clinic.is_draft(visit):
            clinic.discard(visit)
        else:
            clinic.set_deleted("visits", visit, True)

    @router.get("/photos/{key}")
    def photo(visit: str, key: str) -> Response:
        shot_of(visit, key)
        return Response(clinic.photo(key), media_type="image/jpeg")

    @router.delete("/photos/{key}", status_code=204)
    def remove_photo(visit: str, key: str) -> None:
        clinic.remove_photo(visit, key)

    @router.get("/photos/{key}/thumbnail")
    def thumbnail(visit: str, key: str) -> Response:
        shot = shot_of(visit, key)
        with working:
            framed = frame(read_photo(clinic.photo(key)), shot.measured, THUMBNAIL, with_face=shot.part == "face")
        return Response(jpeg_of(framed.pixels), media_type="image/jpeg")

    @router.get("/report")
    def report(visit: str, lang: Language = "en", for_patient: bool = False, last_visit: bool = False) -> HTMLResponse:
        with working:
            return HTMLResponse(report_of(clinic, clinic.visit(visit), lang, for_patient, last_visit))

    return router
