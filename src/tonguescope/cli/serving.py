"""The command that runs the app and the API."""

import os
import secrets
import threading
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from tonguescope import Analyzer
from tonguescope.cli.options import DeviceProfile, Models
from tonguescope.imaging.reading import reuse_picture_memory

DEFAULT_PORT = 8736


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    data: Annotated[Path | None, typer.Option(help="Where records are kept; by default, your own data folder.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a token: TONGUESCOPE_TOKEN, or a new one.")
    ] = "127.0.0.1",
    profile: DeviceProfile = None,
    models: Models = None,
) -> None:
    """Open the clinic app, and serve the HTTP API."""
    # These take half a second to import, which the other commands need not pay.
    import webbrowser

    import platformdirs

    from tonguescope.web.app import create_app
    from tonguescope.web.guard import LOOPBACK_NAMES
    from tonguescope.web.listening import listen, server_for, url_of

    token = os.environ.get("TONGUESCOPE_TOKEN") or (None if host in LOOPBACK_NAMES else secrets.token_urlsafe(24))
    data = data or platformdirs.user_data_path("tonguescope", appauthor=False)
    analyzer = Analyzer(models, profile)
    reuse_picture_memory()
    listener = listen(host, port)
    app = create_app(data, analyzer, token)
    url = url_of(listener) + (f"#token={quote(token)}" if token else "")
    print(f"tonguescope is at {url}\nRecords are in {data}. Press Ctrl+C to stop.", flush=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    server_for(app).run([listener])
