"""The page's routes for patients, their history, and what has been deleted."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.housekeeping import Housekeeping
from tonguescope.clinic.patient import Patient
from tonguescope.clinic.store import PAGE, Listed, Table
from tonguescope.clinic.visit import Visit
from tonguescope.language import Language
from tonguescope.web.views import Edit, View, comparison_view, history_view, patient_view
from tonguescope.web.visits import Id

Words = Annotated[str, Query(max_length=200)]


def listed_view(listed: Listed) -> View:
    return patient_view(listed.patient) | {"lastVisit": listed.last_visit}


def patient_routes(clinic: Clinic, housekeeping: Housekeeping) -> APIRouter:
    router, store = APIRouter(), clinic.store

    @router.get("/patients")
    def search(q: Words = "", skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> View:
        found = store.patients(q, skip)
        return {"patients": list(map(listed_view, found)), "more": len(found) == PAGE}

    @router.get("/namesakes")
    def namesakes(name: Words = "", number: Words = "") -> list[View]:
        return list(map(listed_view, store.namesakes(name, number)))

    @router.post("/patients")
    def add(details: Annotated[dict[str, Any], Body()]) -> View:
        return patient_view(clinic.add_patient(details))

    @router.get("/patients/{patient}")
    def show(patient: str) -> View:
        return patient_view(store.patient(patient))

    @router.patch("/patients/{patient}")
    def edit(patient: str, edit: Edit) -> View:
        return patient_view(clinic.edit_patient(patient, edit.changes, edit.revision, edit.editor))

    @router.get("/patients/{patient}/history")
    def history(patient: str, lang: Language = "en") -> View:
        return history_view(store.visits(patient), lang)

    @router.post("/patients/{patient}/merge", status_code=204)
    def merge(patient: str, duplicate: Id) -> None:
        clinic.merge_patients(duplicate, patient)

    @router.delete("/patients/{patient}", status_code=204)
    def delete(patient: str) -> None:
        clinic.set_deleted("patients", patient, True)

    @router.get("/comparison")
    def compare(first: str, second: str, lang: Language = "en") -> View:
        return comparison_view(store, store.visit(first), store.visit(second), lang)

    @router.get("/deleted")
    def deleted() -> list[View]:
        def entry(table: Table, key: str, when: float) -> View:
            visit = Visit.from_json(store.document(table, key) or b"") if table == "visits" else None
            patient = Patient.from_json(store.document("patients", visit.patient or "" if visit else key) or b"")
            found = {"patient": patient_view(patient), "taken": visit and visit.taken}
            return found | {"table": table, "id": key, "deleted": datetime.fromtimestamp(when, UTC)}

        with store.transaction():
            entries = [entry("patients", *one) for one in store.deleted("patients").items()]
            hidden = {one["id"] for one in entries}
            entries += [
                entry("visits", *one) for one in store.deleted("visits").items() if store.owner(one[0]) not in hidden
            ]
        return sorted(entries, key=lambda one: one["deleted"], reverse=True)

    @router.post("/deleted/{table}/{key}", status_code=204)
    def put_back(table: Table, key: str) -> None:
        clinic.set_deleted(table, key, False)

    @router.delete("/deleted/{table}/{key}", status_code=204)
    def erase(table: Table, key: str) -> None:
        housekeeping.erase(table, key)

    return router
