"""Timing, and an HTTP client light enough not to be what is timed."""

import http.client
import json
import time
from urllib.parse import urlsplit

import numpy as np


def medians(works, rounds=5, repeats=7):
    """Milliseconds for each piece of work. They take turns, so that the machine's moods touch all alike."""
    times = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            work()
            for _ in range(repeats):
                start = time.perf_counter()
                work()
                times[name].append(1000 * (time.perf_counter() - start))
    return {name: float(np.median(values)) for name, values in times.items()}


class Connection:
    def __init__(self, url):
        self._http = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)

    def send(self, method, path, body=None, kind="application/json"):
        """The status and the body."""
        self._http.request(
            method, path, json.dumps(body).encode() if isinstance(body, dict) else body, {"content-type": kind}
        )
        response = self._http.getresponse()
        return response.status, response.read()

    def upload(self, path, photo):
        head = b'--edge-of-part\r\nContent-Disposition: form-data; name="photo"; filename="photo"\r\n\r\n'
        return self.send(
            "POST",
            path,
            b"".join([head, photo, b"\r\n--edge-of-part--\r\n"]),
            "multipart/form-data; boundary=edge-of-part",
        )
