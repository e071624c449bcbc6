"""Real servers on loopback."""

import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from functools import cache

import httpx

from tonguescope import Analyzer
from tonguescope.clinic.store import Store
from tonguescope.web.app import create_app
from tonguescope.web.listening import listen, server_for, url_of

shared_analyzer = cache(Analyzer)


def command_for(data, *options):
    return [sys.executable, "-m", "tonguescope", "serve", "--port", "0", "--data", str(data), *options]


@contextmanager
def running(data, *options, **popen):
    """The server's process and its address."""
    command = command_for(data, "--no-browser", *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **popen) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


class Served:
    """The app in a thread, which starts far sooner than a process. It comes back on the same port."""

    def __init__(self, data):
        self.data, self.port = data, 0
        self.start()
        self.http = httpx.Client(base_url=f"{self.url}api", trust_env=False, timeout=60)

    def start(self):
        listener = listen("127.0.0.1", self.port)
        self.port, self.url = listener.getsockname()[1], url_of(listener)
        app = create_app(self.data, shared_analyzer(), None, lambda: ["127.0.0.1"], lambda: self.stop(wait=False))
        self.server = server_for(app)
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def stop(self, wait=True):
        self.server.should_exit = True
        if wait:
            self.thread.join()

    @contextmanager
    def records(self):
        """The store, while the server is stopped."""
        self.stop()
        with closing(Store(self.data / "records.sqlite")) as store, store.transaction():
            yield store
        self.start()

    def fields(self, path):
        return self.http.get(path).json()["fields"]
