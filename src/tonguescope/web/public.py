"""The HTTP API. It stores nothing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Depends, File, Query, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer

from tonguescope import Analysis, Analyzer, __version__, render
from tonguescope.imaging import Photo, jpeg_of, read_photo
from tonguescope.language import Language
from tonguescope.web.base import working
from tonguescope.web.v1.requests import (
    AnalysisOptions,
    AnalysisParts,
    CheckOptions,
    CheckParts,
    ColorOptions,
    FramesParts,
    PictureOptions,
    ReportOptions,
    StrictRoute,
)
from tonguescope.web.v1.schema import ERRORS, CheckDocument, analysis_document
from tonguescope.web.v1.words import worded_analysis, worded_check

DOCS_PAGE = Path(__file__).parent / "static" / "docs.html"
PICTURE_QUALITY = 92
# This only declares the token. The guard checks it, before any upload is read.
TOKEN = HTTPBearer(scheme_name="token", description="Needed if the server was started with one.", auto_error=False)
TOKEN_MAY_BE_OFF: dict[str, Any] = {"security": [{}]}


@dataclass(frozen=True)
class Health:
    """The server is up."""

    status: Literal["ok"]
    version: str


def answer(result: Analysis, language: Language | None) -> Response:
    if language:
        return JSONResponse(worded_analysis(result, language))
    return Response(result.to_json(), media_type="application/json")


def photo_routes(analyzer: Analyzer) -> APIRouter:
    router = APIRouter(prefix="/v1", route_class=StrictRoute, dependencies=[Depends(TOKEN)], responses=ERRORS)
    document = analysis_document(analyzer)

    def analysed(parts: AnalysisParts, options: ColorOptions) -> tuple[Photo, Analysis]:
        for_device, keywords = parts.applied_to(analyzer), parts.keywords() | options.keywords()
        photo = read_photo(parts.photo.file.read(), in_full=options.whole_face)
        return photo, for_device.analyze(photo, **keywords)

    @router.post("/analyze", response_model=document, openapi_extra=TOKEN_MAY_BE_OFF)
    def analyze(parts: Annotated[AnalysisParts, File()], options: Annotated[AnalysisOptions, Query()]) -> Response:
        """Say whether a photo is usable, then grade, measure and mark its signs. An unusable photo is still a 200."""
        with working:
            return answer(analysed(parts, options)[1], options.lang)

    @router.post("/analyze-frames", response_model=document, openapi_extra=TOKEN_MAY_BE_OFF)
    def analyze_frames(parts: Annotated[FramesParts, File()], options: Annotated[AnalysisOptions, Query()]) -> Response:
        """Give one reading for several frames of one tongue. Positions are in the frame that `burst.shown` names."""
        keywords = parts.keywords() | options.keywords()
        with working:
            frames = [frame.file.read() for frame in parts.photo]
            return answer(parts.applied_to(analyzer).analyze_frames(frames, **keywords), options.lang)

    @router.post("/check", response_model=CheckDocument, openapi_extra=TOKEN_MAY_BE_OFF)
    def check(parts: Annotated[CheckParts, File()], options: Annotated[CheckOptions, Query()]) -> Response:
        """Say whether a photo is usable, and what to do if it is not. Fast enough for live video."""
        with working:
            quality = parts.applied_to(analyzer).check(parts.photo.file.read(), **options.model_dump(exclude={"lang"}))
        return JSONResponse(worded_check(quality, options.lang) if options.lang else quality.to_dict())

    jpeg = {"content": {"image/jpeg": {"schema": {"type": "string", "format": "binary"}}}}

    @router.post("/picture", response_class=Response, responses={200: jpeg}, openapi_extra=TOKEN_MAY_BE_OFF)
    def picture(parts: Annotated[AnalysisParts, File()], options: Annotated[PictureOptions, Query()]) -> Response:
        """Draw the outline, the marks and a legend on the mouth."""
        with working:
            marked = render.annotate(*analysed(parts, options), options.lang or "en", face_photo=options.face_photo)
            return Response(jpeg_of(np.asarray(marked), PICTURE_QUALITY), media_type="image/jpeg")

    html = {"content": {"text/html": {"schema": {"type": "string"}}}}

    @router.post("/report", response_class=Response, responses={200: html}, openapi_extra=TOKEN_MAY_BE_OFF)
    def report(parts: Annotated[AnalysisParts, File()], options: Annotated[ReportOptions, Query()]) -> Response:
        """Write the report: one HTML page, which needs no other file."""
        layout = options.model_dump(include={"subtitle", "remark", "face_photo"})
        with working:
            return HTMLResponse(render.report(*analysed(parts, options), options.lang or "en", **layout))

    return router


def public_routes(analyzer: Analyzer) -> APIRouter:
    # A generated client names its methods after these.
    router = APIRouter(generate_unique_id_function=lambda route: route.name)
    router.include_router(photo_routes(analyzer))

    @router.get("/health")
    async def health() -> Health:
        """Whether the server is up."""
        return Health("ok", __version__)

    @router.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return HTMLResponse(DOCS_PAGE.read_bytes())

    return router
