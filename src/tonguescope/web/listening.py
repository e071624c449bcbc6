"""Sockets, and the server that runs on them."""

import os
import socket

import uvicorn
from starlette.types import ASGIApp

from tonguescope import TonguescopeError


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "there is no such address"
        raise TonguescopeError(f"Cannot listen on {host}, port {port}: {reason}.") from error
    # asyncio does this only for sockets that it made. Without it, each small answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_for(app: ASGIApp) -> uvicorn.Server:
    # An access log would hold the names that people search for.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", proxy_headers=False, timeout_graceful_shutdown=3
    )
    return uvicorn.Server(config)
