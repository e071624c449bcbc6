"""What every request passes through: who may ask, how much they may send, and how many at once."""

import asyncio
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MEGABYTE = 1024 * 1024
LARGEST_PHOTO = 64 * MEGABYTE
LARGEST_JSON = MEGABYTE
LARGEST_BACKUP = 256 * 1024 * MEGABYTE
MOST_UPLOADS = 16  # in hand at once, which bounds memory
STALL_SECONDS = 30
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
TOKEN_COOKIE = "tonguescope_token"
OPEN_PATHS = ("/", "/docs", "/openapi.json", "/health", "/words")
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


def host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


@dataclass
class Guard:
    """With no token, only this computer's own names are served. With one, it is needed for anything but pages."""

    app: ASGIApp
    token: str | None = None
    uploads: int = 0

    def refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        is_page = path in OPEN_PATHS or path.startswith("/static/")
        # A hostile page can point its own name at 127.0.0.1, but cannot make the browser send ours.
        if self.token is None and host_name(host) not in LOOPBACK_NAMES:
            return 403, "This server answers only as localhost."
        foreign = headers.get("origin", f"//{host}").partition("//")[2] != host
        if foreign or (not is_page and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")):
            return 403, "Other web pages may not use this server."
        given = headers.get("authorization", "").removeprefix("Bearer ") or request.cookies.get(TOKEN_COOKIE, "")
        if self.token and not is_page and not secrets.compare_digest(given.encode(), self.token.encode()):
            return 401, "This needs the token that the server showed."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        request = HTTPConnection(scope)
        is_upload = request.headers.get("content-type", "").lower().startswith("multipart/")
        limit = LARGEST_BACKUP if scope["path"] == "/api/restore" else LARGEST_PHOTO if is_upload else LARGEST_JSON
        too_large = 413, f"The upload is over the limit of {limit // MEGABYTE} MB."
        refusal = self.refusal(request)
        if not refusal and int(request.headers.get("content-length", 0)) > limit:
            refusal = too_large
        if not refusal and is_upload and self.uploads >= MOST_UPLOADS:
            refusal = 503, "The server is busy. Try again in a moment."
        if refusal:
            headers = {503: {"retry-after": "1"}, 401: {"www-authenticate": "Bearer"}}.get(refusal[0])
            return await JSONResponse({"detail": refusal[1]}, refusal[0], headers)(scope, receive, send_with_headers)
        received, whole = 0, False

        async def receive_within_limits() -> Message:
            nonlocal received, whole
            try:
                async with asyncio.timeout(None if whole else STALL_SECONDS):
                    message = await receive()
            except TimeoutError as error:
                raise HTTPException(408, "The upload stalled.") from error
            received, whole = received + len(message.get("body", b"")), not message.get("more_body")
            if received > limit:
                raise HTTPException(*too_large)
            return message

        self.uploads += is_upload
        try:
            await self.app(scope, receive_within_limits, send_with_headers)
        finally:
            self.uploads -= is_upload
