"""The page's routes for calibration, backup and the export of labels."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Query, Request
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from tonguescope import TonguescopeError
from tonguescope.calibrate import profile_from_chart
from tonguescope.clinic.backup import Restored, back_up, restore
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.labels import export_labels
from tonguescope.clinic.store import Store
from tonguescope.web.base import PhotoUpload, working
from tonguescope.web.guard import MEGABYTE
from tonguescope.web.views import View


def setting_routes(clinic: Clinic) -> APIRouter:
    router, store = APIRouter(), clinic.store
    # Copies of the records stay beside them, and any that a crash left are removed.
    scratch = store.path.with_name("in-transit")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(0o700, exist_ok=True)

    def download(write: Callable[[Store, Path], None], name: str) -> StreamingResponse:
        folder = tempfile.TemporaryDirectory(dir=scratch)
        path = Path(folder.name) / name
        write(store, path)

        def content() -> Iterator[bytes]:
            with folder, path.open("rb") as file:
                yield from iter(lambda: file.read(MEGABYTE), b"")

        headers = {"content-disposition": f'attachment; filename="{name}"', "content-length": str(path.stat().st_size)}
        return StreamingResponse(content(), headers=headers, media_type="application/octet-stream")

    @router.get("/backup")
    def backup() -> StreamingResponse:
        return download(back_up, f"tonguescope-{date.today()}.backup")

    @router.get("/labels")
    def labels() -> StreamingResponse:
        return download(export_labels, f"tonguescope-labels-{date.today()}.zip")

    @router.post("/restore")
    async def restore_backup(request: Request) -> Restored:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            path = Path(folder) / "backup"
            with path.open("wb") as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
            return await run_in_threadpool(restore, store, path)

    @router.get("/profiles")
    def profiles() -> View:
        listed = [{"name": profile.name, "error": profile.error} for profile in store.profiles()]
        return {"profiles": listed, "active": active.name if (active := clinic.profile) else None}

    @router.post("/profiles", status_code=204)
    def calibrate(photo: PhotoUpload, name: Annotated[str, Query(min_length=1, max_length=60)]) -> None:
        with working:
            profile = profile_from_chart(photo.file.read(), name, clinic.analyzer())
        if not store.add_profile(profile):
            raise TonguescopeError("There is a calibration with that name already. Choose another.")
        store.use_profile(name)

    @router.put("/profiles/active", status_code=204)
    def choose(name: Annotated[str | None, Body(embed=True, max_length=60)] = None) -> None:
        store.use_profile(name)

    return router
