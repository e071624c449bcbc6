"""Real servers on loopback."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def running(data, *options, **popen):
    """The server's process and its address."""
    command = [
        sys.executable,
        "-m",
        "tonguescope",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--data",
        str(data),
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **popen) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()
