"""The page's routes for patients and their history."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, StringConstraints

from tonguescope.clinic.store import PAGE, Store
from tonguescope.clinic.types import Patient
from tonguescope.language import Language
from tonguescope.web.views import View, comparison_view, history_view


class Details(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    number: Annotated[str, StringConstraints(strip_whitespace=True, max_length=50)] = ""
    note: Annotated[str, StringConstraints(max_length=5000)] = ""


def patient_routes(store: Store) -> APIRouter:
    router = APIRouter()

    @router.get("/patients")
    def search(q: str = "", skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> View:
        found = store.patients(q, skip)
        return {"patients": found, "more": len(found) == PAGE}

    @router.post("/patients")
    def add(details: Details) -> Patient:
        patient = Patient(**details.model_dump())
        store.save_patient(patient)
        return patient

    @router.get("/patients/{patient}")
    def show(patient: str) -> Patient:
        return store.patient(patient)

    @router.get("/patients/{patient}/history")
    def history(patient: str, lang: Language = "en") -> View:
        return history_view(store.visits(patient), lang)

    @router.put("/patients/{patient}", status_code=204)
    def edit(patient: str, details: Details) -> None:
        with store.transaction():
            store.save_patient(replace(store.patient(patient), **details.model_dump()))

    @router.delete("/patients/{patient}", status_code=204)
    def delete(patient: str) -> None:
        store.delete_patient(patient)

    @router.get("/comparison")
    def compare(first: str, second: str, lang: Language = "en") -> View:
        return comparison_view(store.visit(first), store.visit(second), lang)

    return router
