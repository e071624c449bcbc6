"""The page's routes for files that leave or enter the records: backups, tables and labels."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Header, Request, UploadFile
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from tonguescope.clinic.backup import DailyBackups, back_up
from tonguescope.clinic.desk import Clinic
from tonguescope.clinic.encryption import CHUNK, BackupKey, decrypt, encrypt, encrypted_size, is_encrypted
from tonguescope.clinic.labels import export_labels
from tonguescope.clinic.restoring import restore
from tonguescope.clinic.store import NO_RECORD, NotFound, Store
from tonguescope.clinic.tables import Imported, export_visits, import_patients
from tonguescope.errors import FormatError
from tonguescope.language import Language, Text
from tonguescope.web.lock import Lock
from tonguescope.web.views import View

MOST_LISTED = 200
# The table reader words these for the command line.
TABLE_FAULTS = {
    "wrong_encoding": Text(
        "The table is in another encoding. Choose it above, or save the table as XLSX.",
        "表格使用了其他编码。请在上方选择编码，或把表格另存为 XLSX。",
    ),
    "missing_column": Text("The table has no column called “name”.", "表格中没有“姓名”一列。"),
}


def file_routes(clinic: Clinic, backups: DailyBackups, lock: Lock) -> APIRouter:
    router, store = APIRouter(), clinic.store
    # Copies of the records stay beside them, and any that a crash left are removed.
    scratch = store.path.with_name("in-transit")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(0o700, exist_ok=True)

    def download(write: Callable[[Store, Path], None], name: str, key: BackupKey | None = None) -> StreamingResponse:
        folder = tempfile.TemporaryDirectory(dir=scratch)
        path = Path(folder.name) / name
        try:
            write(store, path)
        except BaseException:
            folder.cleanup()
            raise

        def content() -> Iterator[bytes]:
            with folder, path.open("rb") as file:
                chunks = iter(partial(file.read, CHUNK), b"")
                yield from encrypt(chunks, key) if key else chunks

        size = encrypted_size(path.stat().st_size) if key else path.stat().st_size
        headers = {"content-disposition": f'attachment; filename="{name}"', "content-length": str(size)}
        return StreamingResponse(content(), headers=headers, media_type="application/octet-stream")

    @router.get("/backup")
    def backup() -> StreamingResponse:
        return download(back_up, f"tonguescope-{date.today()}.backup", lock.backup_key)

    @router.get("/labels")
    def labels() -> StreamingResponse:
        return download(export_labels, f"tonguescope-labels-{date.today()}.zip")

    @router.get("/table")
    def table(lang: Language = "en") -> StreamingResponse:
        return download(partial(export_visits, language=lang), f"tonguescope-visits-{date.today()}.xlsx")

    def restored(path: Path, password: str = "") -> View:
        if is_encrypted(path):
            decrypt(path, plain := path.with_name("plain"), password)
            plain.replace(path)
        report = asdict(restore(store, path, clinic.reworking))
        lists = {name: found for name, found in report.items() if isinstance(found, list)}
        unlisted = sum(len(found[MOST_LISTED:]) for found in lists.values())
        return report | {name: found[:MOST_LISTED] for name, found in lists.items()} | {"unlisted": unlisted}

    @router.post("/restore")
    async def restore_upload(request: Request, x_backup_password: Annotated[str, Header()] = "") -> View:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            path = Path(folder) / "backup"
            with path.open("wb") as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
            return await run_in_threadpool(restored, path, unquote(x_backup_password))

    @router.get("/daily-backups")
    def daily_backups() -> list[str]:
        return [path.stem for path in backups.paths]

    @router.post("/daily-backups/{day}")
    def restore_daily(day: date) -> View:
        with backups.held():
            if not (path := next((path for path in backups.paths if path.stem == str(day)), None)):
                raise NotFound(NO_RECORD)
            return restored(path)

    @router.post("/table")
    def import_table(
        table: UploadFile, encoding: Literal["utf-8-sig", "gb18030", "big5", "cp1252", "utf-16"]
    ) -> Imported:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            suffix = "".join(filter(str.isalnum, Path(table.filename or "").suffix))[:8]
            (path := Path(folder) / f"upload.{suffix}").write_bytes(table.file.read())
            try:
                return import_patients(store, path, encoding)
            except FormatError as error:
                # The reader names the file by its path, which here is a temporary one.
                named = (text.replace(os.fspath(path), table.filename or "") for text in (error.text.en, error.text.zh))
                raise FormatError(TABLE_FAULTS.get(error.code, Text(*named)), error.code) from error

    return router
