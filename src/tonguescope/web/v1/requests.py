"""What a request may hold. Whatever it holds is either used or refused."""

from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, TypeVar, get_origin
from urllib.parse import urlencode

from fastapi import HTTPException, Request, Response, UploadFile
from fastapi.routing import APIRoute
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, TypeAdapter, WithJsonSchema
from starlette.requests import ClientDisconnect

from tonguescope import Analysis, Analyzer, FormatError, Profile, TonguescopeError
from tonguescope.language import Language, Text, language_of
from tonguescope.result import Point, Polygon
from tonguescope.stored import LARGEST_DOCUMENT

Parsed = TypeVar("Parsed")

Tag = Annotated[Language, BeforeValidator(language_of)]
Photo = Annotated[UploadFile, WithJsonSchema({"type": "string", "format": "binary"})]
Json = Annotated[UploadFile | str | None, WithJsonSchema({"type": "string", "contentMediaType": "application/json"})]
OUTLINE = TypeAdapter(tuple[tuple[FiniteFloat, FiniteFloat], ...])

REPEATED = Text("{name}: give it only once.", "{name}：只能提供一次。")
REPEATED_PHOTO = Text(
    "Send one photo at a time. Several frames of one tongue go to /v1/analyze-frames.",
    "每次只能发送一张照片。同一舌头的多帧请发送到 /v1/analyze-frames。",
)
UNKNOWN = Text("{name}: this route does not take it. It takes {known}.", "{name}：此接口没有这一项。可用的有 {known}。")
HALF_A_POINT = Text("Give both white_x and white_y, or neither.", "white_x 和 white_y 须同时提供。")
NOT_AN_OUTLINE = Text("Give the points in JSON, as [[x, y], ...].", "请用 JSON 给出各点，形如 [[x, y], ...]。")
TOO_LARGE = Text("It is over {most} MB.", "超过了 {most} MB。")


class CheckOptions(BaseModel):
    model_config = ConfigDict(frozen=True)

    lang: Tag | None = Field(None, description="Add words in this language. Errors come in it too.")
    whole_face: bool = Field(False, description="Also require a whole face, eyes open, not smiling.")
    underside: bool = Field(False, description="The photo shows the underside (experimental).")


class ColorOptions(CheckOptions):
    white_x: FiniteFloat | None = Field(None, description="Where a white or grey card is, in the upright photo.")
    white_y: FiniteFloat | None = Field(None, description="Goes with `white_x`.")
    gray_world: bool = Field(False, description="Take the photo's average colour as grey. Not for close-ups.")

    def keywords(self) -> dict[str, Any]:
        """The options under the names that `Analyzer.analyze` gives them."""
        names = {"whole_face", "underside", "gray_world", "research", "heat_maps"}
        return self.model_dump(include=names) | {"white": self.white()}

    def white(self) -> Point | None:
        if (self.white_x is None) != (self.white_y is None):
            raise TonguescopeError(HALF_A_POINT)
        return None if self.white_x is None or self.white_y is None else (self.white_x, self.white_y)


class AnalysisOptions(ColorOptions):
    research: bool = Field(False, description="Add colour statistics and texture.")
    heat_maps: bool = Field(False, description="Add what drove each learned grade.")


class PictureOptions(ColorOptions):
    face_photo: bool = Field(False, description="Show the face, not only the mouth.")


class ReportOptions(PictureOptions):
    subtitle: str = Field("", max_length=200, description="A line under the title.")
    remark: str = Field("", max_length=2000, description="A note to print under the findings.")


def parse(name: str, part: UploadFile | str | None, parser: Callable[[bytes], Parsed]) -> Parsed | None:
    """Read a JSON part, sent as a file or as text. An error names the part."""
    # A web form sends a field that was left blank as empty text, or as a file with no name.
    if not part or (not isinstance(part, str) and not part.filename and not part.size):
        return None
    content = part.encode() if isinstance(part, str) else part.file.read(LARGEST_DOCUMENT + 1)
    try:
        if len(content) > LARGEST_DOCUMENT:
            raise FormatError(TOO_LARGE.format(most=LARGEST_DOCUMENT // 10**6))
        return parser(content)
    except FormatError as error:
        text = Text("{name}: {why}", "{name}：{why}").format(name=name, why=error.text)
        raise FormatError(text, error.code) from error


def outline_of(content: bytes) -> Polygon:
    try:
        return OUTLINE.validate_json(content)
    except ValueError as error:
        raise FormatError(NOT_AN_OUTLINE, "invalid_input") from error


# These are the last base of each form below, which puts the photo first in the schema.
class OnePhoto(BaseModel):
    photo: Photo = Field(description="JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP.")


class SeveralFrames(BaseModel):
    photo: list[Photo] = Field(description="One part for each frame, or one short video.")


class DeviceParts(BaseModel):
    profile: Json = Field(None, description="A device profile from `calibrate`, in place of the server's.")

    def applied_to(self, analyzer: Analyzer) -> Analyzer:
        profile = parse("profile", self.profile, Profile.from_json)
        return analyzer.with_profile(profile) if profile else analyzer


class CheckParts(DeviceParts, OnePhoto):
    pass


class BaselineParts(DeviceParts):
    baseline: Json = Field(None, description="The same person's earlier result, against which complexion is judged.")

    def keywords(self) -> dict[str, Any]:
        return {"baseline": parse("baseline", self.baseline, Analysis.from_json)}


class AnalysisParts(BaselineParts, OnePhoto):
    outline: Json = Field(None, description="Your own outline of the tongue: `[[x, y], ...]`.")

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | {"outline": parse("outline", self.outline, outline_of)}


class FramesParts(BaselineParts, SeveralFrames):
    pass


class StrictRoute(APIRoute):
    """Takes an option from the form as from the query, and refuses a name that is unknown or repeated."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        options, parts = (
            field.field_info.annotation.model_fields  # type: ignore[union-attr]
            for field in (*self.dependant.query_params, *self.dependant.body_params)
        )

        async def handle_strictly(request: Request) -> Response:
            try:
                form = (await request.form()).multi_items()
            except (ValueError, LookupError, ClientDisconnect) as error:
                raise HTTPException(400, "The body is not multipart form data.") from error
            # A second Request, because this one would keep the query as it first read it.
            query = Request(request.scope).query_params.multi_items()
            query += [(name, value) for name, value in form if name not in parts and isinstance(value, str)]
            request.scope["query_string"] = urlencode(query, errors="replace").encode()
            files = [name for name, value in form if name in parts or not isinstance(value, str)]
            for names, known in (([name for name, _ in query], options), (files, parts)):
                for name, count in Counter(names).items():
                    if name not in known:
                        text = UNKNOWN.format(name=ascii(name)[1:-1], known=", ".join(known))
                        raise TonguescopeError(text, "unknown_parameter")
                    if count > 1 and get_origin(known[name].annotation) is not list:
                        text = REPEATED_PHOTO if name == "photo" else REPEATED.format(name=name)
                        raise TonguescopeError(text, "repeated_parameter")
            return await handle(request)

        return handle_strictly
