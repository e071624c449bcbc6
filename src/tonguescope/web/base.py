"""What every server shares: the guard, errors, and the static pages."""

import mimetypes
import os
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, File, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from starlette.requests import ClientDisconnect

from tonguescope import TonguescopeError, __version__
from tonguescope.errors import as_text, system_reason
from tonguescope.language import Text
from tonguescope.web.guard import LARGEST_PHOTO, Access, Guard, Refusal, error_response

STATIC = Path(__file__).parent / "static"
# A browser that cannot run the script leaves the notice in place, and the style sheet then shows it.
SHELL = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tonguescope</title>
<link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/static/app.css">
<script type="module" src="/static/{script}.js"></script>
</head>
<body><div id="old-browser">
<p>This browser is too old for tonguescope, or has JavaScript turned off. Open this address in a recent Edge, Chrome,
Firefox or Safari.</p>
<p lang="zh-Hans">此浏览器版本过旧，或已禁用 JavaScript。请用新版 Edge、Chrome、Firefox 或 Safari 打开本地址；
如使用双核浏览器，请切换到极速模式。</p>
</div></body>
</html>
"""
UNREACHABLE = Text(
    "The records could not be reached, and nothing was changed: {reason}.", "无法读写档案，未作任何更改：{reason}。"
)
DATABASE_REASONS = {
    sqlite3.SQLITE_FULL: Text("the disk is full", "磁盘已满"),
    sqlite3.SQLITE_BUSY: Text("another program is using them", "档案正被其他程序占用"),
    sqlite3.SQLITE_READONLY: Text("their folder is read-only", "档案所在的文件夹为只读"),
    sqlite3.SQLITE_CORRUPT: Text(
        "their file is damaged; quit tonguescope and start it again to repair it",
        "档案文件已损坏，请退出 tonguescope 后重新启动以便修复",
    ),
}
STATUSES = {"not_found": 404, "conflict": 409}
PhotoUpload = Annotated[UploadFile, File(description="JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP.")]
# More photos at once than cores would only take more memory.
working = threading.BoundedSemaphore(min(os.cpu_count() or 1, 4))

# Otherwise an upload over 1 MB passes through a temporary file.
MultiPartParser.spool_max_size = LARGEST_PHOTO
# Windows' registry may call any of these plain text, which browsers will not run, apply or draw.
for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(media_type, suffix)


def text_of(error: Exception) -> Text:
    """What to tell the user of an error of ours, of the system's or of the database's."""
    if isinstance(error, TonguescopeError):
        return error.text
    if isinstance(error, OSError):
        return UNREACHABLE.format(reason=system_reason(error))
    number = getattr(error, "sqlite_errorcode", 0) % 256
    return UNREACHABLE.format(reason=DATABASE_REASONS.get(number, Text(str(error), f"数据库错误 {number}")))


def explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        name, message = (ascii(str(part))[1:-1] for part in (first["loc"][-1], first["msg"]))
        return error_response(
            request, 422, Text(f"{name}: {message}", f"{name}：缺少该项，或取值无效"), "invalid_input"
        )
    if isinstance(error, HTTPException):
        response = error_response(request, error.status_code, as_text(error.detail), "invalid_request")
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, ClientDisconnect):
        return JSONResponse(None, 400)
    if isinstance(error, TonguescopeError):
        status = error.status if isinstance(error, Refusal) else STATUSES.get(error.code, 422)
        return error_response(request, status, error.text, error.code)
    return error_response(request, 503, text_of(error), "records_out_of_reach")


def page(script: str) -> HTMLResponse:
    """An empty page that a script in `static` fills."""
    return HTMLResponse(SHELL.format(script=script))


def base_app(home_page: Callable[[], Any], access: Access | None = None, **settings: Any) -> FastAPI:
    app = FastAPI(
        title="tonguescope",
        version=__version__,
        # FastAPI's own docs pages load scripts from outside.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        **settings,
    )
    app.add_middleware(Guard, access=access or Access())
    explained = (
        RequestValidationError,
        HTTPException,
        ClientDisconnect,
        TonguescopeError,
        sqlite3.DatabaseError,
        OSError,
    )
    for kind in explained:
        app.add_exception_handler(kind, explain)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_api_route("/", lambda: home_page(), include_in_schema=False)
    return app
