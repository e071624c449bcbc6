"""The HTTP API. It stores nothing."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from tonguescope import Analysis, Analyzer, Quality, TonguescopeError, __version__
from tonguescope.web.base import PhotoUpload, working

WholeFace = Annotated[bool, Query(description="Also require a whole face, eyes open, not smiling.")]
Coordinate = Annotated[float | None, Query(description="Where a white or grey card is, in the upright photo's pixels.")]


@dataclass(frozen=True)
class AnalysisDocument(Analysis):
    """`Analysis.to_dict()`. Every position is in the upright photo's pixels."""

    format: Literal["tonguescope result"]
    version: Literal[1]


@dataclass(frozen=True)
class CheckDocument(Quality):
    """`Quality.to_dict()`."""

    format: Literal["tonguescope check"]
    version: Literal[1]


@dataclass(frozen=True)
class Error:
    """One line that says what was wrong."""

    detail: str


@dataclass(frozen=True)
class Health:
    """The server is up."""

    status: Literal["ok"]
    version: str


ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        400: "The body is not multipart form data.",
        401: "The server has a token; send it as `Authorization: Bearer TOKEN`.",
        403: "The request came from another web page, or names another host.",
        413: "The upload is over 64 MB.",
        422: "The photo cannot be read, or a parameter is wrong.",
        503: "Sixteen uploads are in hand. Try again after `Retry-After` seconds.",
    }.items()
}


def public_routes(analyzer: Analyzer) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/analyze", response_model=AnalysisDocument, responses=ERRORS)
    def analyze(
        photo: PhotoUpload,
        whole_face: WholeFace = False,
        underside: Annotated[bool, Query(description="The photo shows the underside (experimental).")] = False,
        white_x: Coordinate = None,
        white_y: Coordinate = None,
        research: Annotated[bool, Query(description="Add colour statistics and texture.")] = False,
        heat_maps: Annotated[bool, Query(description="Add what drove each learned grade.")] = False,
    ) -> Response:
        """Say whether a photo is usable, then grade, measure and mark its signs. An unusable photo is still a 200."""
        if (white_x is None) != (white_y is None):
            raise TonguescopeError("Give both white_x and white_y, or neither.")
        white = None if white_x is None or white_y is None else (white_x, white_y)
        with working:
            result = analyzer.analyze(
                photo.file.read(),
                whole_face=whole_face,
                underside=underside,
                white=white,
                research=research,
                heat_maps=heat_maps,
            )
        return Response(result.to_json(), media_type="application/json")

    @router.post("/v1/check", response_model=CheckDocument, responses=ERRORS)
    def check(photo: PhotoUpload, whole_face: WholeFace = False) -> Response:
        """Say whether a photo is usable, and what to do if it is not. Fast enough for live video."""
        with working:
            quality = analyzer.check(photo.file.read(), whole_face=whole_face)
        return Response(quality.to_json(), media_type="application/json")

    @router.get("/health")
    async def health() -> Health:
        """Whether the server is up."""
        return Health("ok", __version__)

    return router
