"""The command that runs the app and the API."""

import ctypes
import os
import platform
import re
import secrets
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tonguescope import Analyzer, TonguescopeError
from tonguescope.cli.options import DeviceProfile, Models
from tonguescope.cli.terminal import say
from tonguescope.imaging.reading import reuse_picture_memory
from tonguescope.language import Text

if TYPE_CHECKING:
    from tonguescope.web.instance import Instance

DEFAULT_PORT = 8736
M_ARENA_MAX = -8  # from glibc's malloc.h
FIRST_SERVER_SECONDS = 60  # to start in
ORIGIN = r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?P<host>[a-z0-9._-]+|\[[0-9a-f:]+\])(?P<port>:\d+)?/?"
BAD_ORIGIN = Text(
    "{origin} is not an origin. Give a scheme and a host, such as https://app.example.",
    "{origin} 不是有效的来源。请给出协议和主机名，例如 https://app.example。",
)
IS_AT = Text("tonguescope is at {url}", "tonguescope 的地址：{url}")
RUNNING = Text(
    "tonguescope is already running on the records in {data}, at {url}",
    "tonguescope 已在使用 {data} 中的档案，地址：{url}",
)
RECORDS = Text("Records are in {data}.", "档案保存在 {data}。")
TOKEN = Text(
    "The HTTP API's token, which does not open the records: {token}", "HTTP 接口的令牌（不能打开档案）：{token}"
)


def origin_of(given: str) -> str:
    """An origin as browsers spell it."""
    if not (found := re.fullmatch(ORIGIN, given.lower())):
        raise TonguescopeError(BAD_ORIGIN.format(origin=given), "invalid_origin")
    is_default = (found["scheme"], found["port"]) in (("http", ":80"), ("https", ":443"))
    return f"{found['scheme']}://{found['host']}{'' if is_default else found['port'] or ''}"


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each keeps the most that it ever held."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def open_page(url: str) -> None:
    import webbrowser

    webbrowser.open(url)


def join(first: "Instance", data: Path, no_browser: bool) -> None:
    """Open the page of the server that has these records, or else refuse."""
    deadline = time.monotonic() + FIRST_SERVER_SECONDS
    while not (url := first.address()) and not no_browser and time.monotonic() < deadline:
        time.sleep(0.2)
    running = RUNNING.format(data=data, url=url or "…")
    if no_browser or not url:
        raise TonguescopeError(running, "already_running")
    say(running)
    open_page(url)


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    data: Annotated[Path | None, typer.Option(help="Where records are kept; by default, your own data folder.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a token: TONGUESCOPE_TOKEN, or a new one.")
    ] = "127.0.0.1",
    api_only: Annotated[bool, typer.Option("--api-only", help="Serve the HTTP API alone, with no records.")] = False,
    allow_origin: Annotated[
        list[str] | None, typer.Option(help="Let this web page's origin call the HTTP API. Repeat it for more.")
    ] = None,
    profile: DeviceProfile = None,
    models: Models = None,
) -> None:
    """Open the clinic app, and serve the HTTP API."""
    share_one_heap()
    # These take half a second to import, which the other commands need not pay.
    import platformdirs

    from tonguescope.web.app import create_api, create_app
    from tonguescope.web.guard import LOOPBACK_NAMES, Access
    from tonguescope.web.instance import Instance
    from tonguescope.web.listening import listen, server_for, url_of

    origins = tuple(map(origin_of, allow_origin or ()))
    token = os.environ.get("TONGUESCOPE_TOKEN") or (None if host in LOOPBACK_NAMES else secrets.token_urlsafe(24))
    data = data or platformdirs.user_data_path("tonguescope", appauthor=False)
    instance = None if api_only else Instance(data)
    if instance and not instance.claim():
        return join(instance, data, no_browser)
    analyzer = Analyzer(models, profile)
    reuse_picture_memory()
    listener = listen(host, port)
    access = Access(token, instance.key() if instance and token else None, origins)
    url = url_of(listener) + (f"#key={access.key}" if access.key else "")
    if instance:
        server = server_for(create_app(data, analyzer, access, stop=lambda: setattr(server, "should_exit", True)))
        instance.announce(url)
    else:
        server = server_for(create_api(analyzer, access))
    say(IS_AT.format(url=url))
    if token:
        say(TOKEN.format(token=token))
    if instance:
        say(RECORDS.format(data=data))
    say(Text("Press Ctrl+C to stop.", "按 Ctrl+C 停止。"))
    if instance and not no_browser:
        threading.Thread(target=open_page, args=(url,), daemon=True).start()
    server.run([listener])
