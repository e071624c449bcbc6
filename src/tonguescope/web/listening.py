"""Sockets, and the server that runs on them."""

import errno
import socket

import uvicorn
from starlette.types import ASGIApp

from tonguescope import TonguescopeError
from tonguescope.language import Text

CANNOT_LISTEN = Text(
    "Cannot listen on {host}, port {port}: {reason}.", "无法在 {host} 的端口 {port} 上监听：{reason}。"
)
IN_USE = Text("another program is using it; choose another with --port", "端口已被其他程序占用，请用 --port 另选一个")
FORBIDDEN = Text("the system reserves it; choose another with --port", "该端口被系统保留，请用 --port 另选一个")
NO_ADDRESS = Text("this computer has no such address", "本机没有这个地址")
WINDOWS_FORBIDDEN = 10013  # WSAEACCES, as for the ports that Hyper-V sets aside


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            reason, code = IN_USE, "port_in_use"
        elif error.errno in (errno.EACCES, WINDOWS_FORBIDDEN):
            reason, code = FORBIDDEN, "port_in_use"
        else:
            reason, code = NO_ADDRESS, "no_such_address"
        raise TonguescopeError(CANNOT_LISTEN.format(host=host, port=port, reason=reason), code) from error
    # asyncio does this only for sockets that it made. Without it, each small answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        # Windows' default, the proactor loop, closes the listening socket after one failed accept.
        loop="asyncio:SelectorEventLoop",
        log_level="warning",
        # An access log would hold the names that people search for.
        access_log=False,
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)
