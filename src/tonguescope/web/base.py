"""What the main server and the phone's share: the guard, errors, and the static pages."""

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
from starlette.formparsers import MultiPartParser

from tonguescope import TonguescopeError, __version__
from tonguescope.clinic.types import NotFound
from tonguescope.language import Language
from tonguescope.web.guard import LARGEST_PHOTO, Guard
from tonguescope.web.views import words

STATIC = Path(__file__).parent / "static"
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
<body>{above}<main tabindex="-1"></main></body>
</html>
"""
PhotoUpload = Annotated[UploadFile, File(description="JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP.")]
# More photos at once than cores would only take more memory.
working = threading.BoundedSemaphore(min(os.cpu_count() or 1, 4))

# Otherwise an upload over 1 MB passes through a temporary file.
MultiPartParser.spool_max_size = LARGEST_PHOTO
# Windows' registry may call scripts plain text, which browsers will not run.
mimetypes.add_type("text/javascript", ".js")


def explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"detail": ascii(f"{first['loc'][-1]}: {first['msg']}")[1:-1]}, 422)
    if isinstance(error, TonguescopeError):
        return JSONResponse({"detail": str(error)}, 404 if isinstance(error, NotFound) else 422)
    return JSONResponse({"detail": f"The records could not be reached, and nothing was changed: {error}."}, 503)


def page(script: str, above: str = "") -> HTMLResponse:
    """An empty page that a script in `static` fills. `above` is markup that stands before its main part."""
    return HTMLResponse(SHELL.format(script=script, above=above))


def base_app(home_page: Callable[[], HTMLResponse], token: str | None, **settings: Any) -> FastAPI:
    app = FastAPI(
        title="tonguescope",
        version=__version__,
        # FastAPI's own docs pages load scripts from outside.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        **settings,
    )
    app.add_middleware(Guard, token=token)
    for kind in (RequestValidationError, TonguescopeError, sqlite3.OperationalError, OSError):
        app.add_exception_handler(kind, explain)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/", include_in_schema=False)
    def home() -> HTMLResponse:
        return home_page()

    @app.get("/words", include_in_schema=False)
    def vocabulary(lang: Language = "en") -> dict[str, Any]:
        return words(lang)

    return app
