"""What every request passes through: who may ask, how much they may send, and how many at once."""

import asyncio
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tonguescope.errors import TonguescopeError
from tonguescope.language import Text, language_of

MEGABYTE = 1024 * 1024
LARGEST_PHOTO = 64 * MEGABYTE
LARGEST_JSON = MEGABYTE
LARGEST_BACKUP = 256 * 1024 * MEGABYTE
MOST_UPLOADS = 16  # in hand at once, which bounds memory
STALL_SECONDS = 30
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
KEY_COOKIE = "tonguescope_key"
OPEN_PATHS = ("/", "/docs", "/help", "/openapi.json", "/health", "/words")
POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    # A browser's cache would outlive a deleted patient.
    (b"cache-control", b"no-store"),
]
STATUS_HEADERS = {503: {"retry-after": "1"}, 401: {"www-authenticate": "Bearer"}}
REFUSALS = {
    "wrong_host": (403, Text("This server answers only as localhost.", "本服务只接受通过 localhost 的访问。")),
    "foreign_page": (403, Text("Other web pages may not use this server.", "其他网页不能使用本服务。")),
    "needs_token": (401, Text("This needs the token that the server showed.", "需要服务启动时显示的令牌。")),
    "needs_key": (
        401,
        Text(
            "Open the whole link that tonguescope showed when it started.", "请打开 tonguescope 启动时显示的完整链接。"
        ),
    ),
    "too_large": (413, Text("The upload is over the limit of {limit} MB.", "上传的内容超过了 {limit} MB 的上限。")),
    "busy": (503, Text("The server is busy. Try again in a moment.", "服务正忙，请稍后再试。")),
    "stalled": (408, Text("The upload stalled.", "上传中断了。")),
}


class Refusal(TonguescopeError):
    """An error with an HTTP status of its own."""

    def __init__(self, status: int, text: Text, code: str) -> None:
        super().__init__(text, code)
        self.status = status


def error_response(request: HTTPConnection, status: int, text: Text, code: str) -> JSONResponse:
    """In the language of the request's `lang`."""
    detail = text[language_of(request.query_params.get("lang", "en"), "en")]
    printable = detail.encode(errors="backslashreplace").decode()
    return JSONResponse({"detail": printable, "code": code}, status, STATUS_HEADERS.get(status))


def host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def is_public_api(path: str) -> bool:
    return path.startswith("/v1/") or path in ("/health", "/openapi.json")


def matches(given: str, secret: str | None) -> bool:
    return secret is not None and secrets.compare_digest(given.encode(), secret.encode())


@dataclass(frozen=True)
class Access:
    """With no token, only this computer's own names are served. With one, the API needs it and the records the key."""

    token: str | None = None
    key: str | None = None
    origins: tuple[str, ...] = ()  # other web pages that may call the API

    def refusal(self, request: HTTPConnection) -> str | None:
        headers, path = request.headers, request.scope["path"]
        host, is_page = headers.get("host", ""), path in OPEN_PATHS or path.startswith("/static/")
        # A hostile page can point its own name at 127.0.0.1, but cannot make the browser send ours.
        if self.token is None and host_name(host) not in LOOPBACK_NAMES:
            return "wrong_host"
        foreign = headers.get("origin", f"//{host}").partition("//")[2] != host
        foreign |= not is_page and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if foreign and not (is_public_api(path) and headers.get("origin") in self.origins):
            return "foreign_page"
        if self.token is None or is_page:
            return None
        if path.startswith("/api/"):
            return None if matches(request.cookies.get(KEY_COOKIE, ""), self.key) else "needs_key"
        return None if matches(headers.get("authorization", "").removeprefix("Bearer "), self.token) else "needs_token"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access, self.uploads = app, access, 0
        # Outermost, so that a preflight needs no token and an allowed page can read a refusal.
        self.cross_origin = CORSMiddleware(
            self.guarded,
            allow_origins=access.origins,
            allow_methods=("GET", "POST"),
            allow_headers=("authorization",),
            allow_private_network=True,
            expose_headers=("retry-after",),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        shared = self.access.origins and is_public_api(scope["path"])
        await (self.cross_origin if shared else self.guarded)(scope, receive, send)

    async def guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        is_upload = request.headers.get("content-type", "").lower().startswith("multipart/")
        limit = LARGEST_BACKUP if scope["path"] == "/api/restore" else LARGEST_PHOTO if is_upload else LARGEST_JSON
        received, whole, answered = 0, False, False

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            if not answered:
                await send(message)

        async def refuse(code: str) -> Message:
            """Answer in the app's place. To the app, the client has gone."""
            nonlocal answered
            status, text = REFUSALS[code]
            response = error_response(request, status, text.format(limit=limit // MEGABYTE), code)
            await response(scope, receive, send_with_headers)
            answered = True
            return {"type": "http.disconnect"}

        async def receive_within_limits() -> Message:
            nonlocal received, whole
            try:
                async with asyncio.timeout(None if whole else STALL_SECONDS):
                    message = await receive()
            except TimeoutError:
                return await refuse("stalled")
            received, whole = received + len(message.get("body", b"")), not message.get("more_body")
            return await refuse("too_large") if received > limit else message

        too_large = int(request.headers.get("content-length", 0)) > limit
        busy = is_upload and self.uploads >= MOST_UPLOADS
        if code := self.access.refusal(request) or ("too_large" if too_large else "busy" if busy else None):
            await refuse(code)
            return
        self.uploads += is_upload
        try:
            await self.app(scope, receive_within_limits, send_with_headers)
        finally:
            self.uploads -= is_upload
