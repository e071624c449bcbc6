"""The main server."""

from collections.abc import Callable
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import HTMLResponse

from tonguescope import Analyzer
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.store import Store
from tonguescope.web.base import base_app, page
from tonguescope.web.lock import Lock
from tonguescope.web.patients import patient_routes
from tonguescope.web.phone import local_addresses, phone_routes
from tonguescope.web.public import public_routes
from tonguescope.web.settings import setting_routes
from tonguescope.web.visits import visit_routes

APP_FRAME = '<header></header><div id="toast" role="status"></div>'


def create_app(
    data: Path, analyzer: Analyzer, token: str | None = None, phone_addresses: Callable[[], list[str]] = local_addresses
) -> FastAPI:
    """`/v1` is the public API. `/api` is the page's own, and may change."""
    clinic = Clinic(Store(data / "records.sqlite"), analyzer)
    lock = Lock(data / "password.json")
    app = base_app(
        lambda: page("app", APP_FRAME), token, description="Tongue and face inspection. These routes store nothing."
    )
    app.include_router(public_routes(analyzer))
    app.include_router(lock.routes(), prefix="/api", include_in_schema=False)
    for router in (
        visit_routes(clinic),
        patient_routes(clinic.store),
        setting_routes(clinic),
        phone_routes(clinic, phone_addresses),
    ):
        app.include_router(router, prefix="/api", include_in_schema=False, dependencies=[Depends(lock.require)])

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return page("docs")

    return app
