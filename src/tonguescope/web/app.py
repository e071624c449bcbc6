"""The main server."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from tonguescope import Analyzer
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.housekeeping import Housekeeping
from tonguescope.clinic.opening import open_records
from tonguescope.language import Language
from tonguescope.language.app import APP
from tonguescope.web.base import base_app, page, text_of
from tonguescope.web.capture import capture_routes
from tonguescope.web.files import file_routes
from tonguescope.web.guard import Access
from tonguescope.web.lock import Lock
from tonguescope.web.networks import local_addresses
from tonguescope.web.patients import patient_routes
from tonguescope.web.phone import Pairings
from tonguescope.web.public import public_routes
from tonguescope.web.settings import setting_routes
from tonguescope.web.views import View, words
from tonguescope.web.visits import visit_routes

DESCRIPTION = "Tongue and face inspection. These routes store nothing."
# A wheel has the clinic's guide in this package, and a checkout has it in docs.
GUIDE_FOLDERS = Path(__file__).parent, Path(__file__).parents[3] / "docs"


def create_api(analyzer: Analyzer, access: Access | None = None) -> FastAPI:
    """The public API alone, with no records and no page."""
    app = base_app(lambda: RedirectResponse("docs"), access, description=DESCRIPTION)
    app.include_router(public_routes(analyzer))
    return app


def create_app(
    data: Path,
    analyzer: Analyzer,
    access: Access | None = None,
    phone_addresses: Callable[[], list[str]] = local_addresses,
    stop: Callable[[], None] = lambda: None,
) -> FastAPI:
    """`/v1` is the public API. `/api` is the page's own, and may change. `stop` is called when the user quits."""
    store, repair = open_records(data / "records.sqlite")
    clinic, housekeeping = Clinic(store, analyzer), Housekeeping(store)
    pairings = Pairings(clinic, phone_addresses)
    lock = Lock(data / "password.json", pairings.end_all)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        ended = threading.Event()
        threading.Thread(target=housekeeping.run_until, args=(ended,), daemon=True).start()
        yield
        ended.set()
        pairings.end_all()

    app = base_app(lambda: page("app"), access, description=DESCRIPTION, lifespan=lifespan)
    app.include_router(public_routes(analyzer))
    app.add_api_route("/words", words, include_in_schema=False)
    unlocked = APIRouter()

    @unlocked.get("/state")
    async def state(request: Request, lang: Language = "en") -> View:
        """Every tab asks each second, and so learns of a lock."""
        remaining, notices = lock.remaining(request), []
        if repair:
            key = "repaired" if repair.backup else "repaired_alone"
            notices.append(APP[key].format(day=repair.backup, path=repair.damaged_copy))
        if housekeeping.failure:
            notices.append(APP["backup_failed"].format(reason=text_of(housekeeping.failure)))
        shown = [notice[lang] for notice in notices if remaining]
        return {"hasPassword": lock.has_password, "remaining": remaining, "notices": shown}

    @unlocked.post("/quit", status_code=204)
    def quit_app() -> None:
        stop()

    @app.get("/help", include_in_schema=False)
    def guide(lang: Language = "en") -> HTMLResponse:
        from tonguescope.render.guide import guide_page  # it draws its pictures

        name = "clinic.md" if lang == "en" else "clinic.zh.md"
        manual = next(folder / name for folder in GUIDE_FOLDERS if (folder / name).exists())
        return HTMLResponse(guide_page(lang, manual.read_text(encoding="utf-8")))

    for router in (unlocked, lock.routes()):
        app.include_router(router, prefix="/api", include_in_schema=False)
    for router in (
        capture_routes(clinic),
        visit_routes(clinic),
        patient_routes(clinic, housekeeping),
        setting_routes(clinic),
        file_routes(clinic, housekeeping.backups, lock),
        pairings.routes(lock.remaining),
    ):
        app.include_router(router, prefix="/api", include_in_schema=False, dependencies=[Depends(lock.require)])
    return app
