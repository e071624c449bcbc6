"""The app under strain, on loopback: live video, kills, many clients and many records. Linux only.

python benchmarks/clinic.py [live] [kills] [load] [scale]
"""

import http.client
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np
from browsers import frame_of, launch
from playwright.sync_api import sync_playwright
from servers import running
from timing import Connection, medians

import tonguescope
from tonguescope.clinic.store import Store
from tonguescope.clinic.types import Patient, Visit
from tonguescope.imaging import jpeg_of
from tonguescope.learning.metrics.figures import table
from tonguescope.phantom import Phantom

PIXELS = Phantom(fissures=(0.3,), tooth_marks=5).draw().pixels
PHOTO = jpeg_of(PIXELS)
COUNT_REQUESTS = """() => new Promise((done) => {
    const seen = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries())).observe({ type: "resource" });
    const rate = (kind) => seen.filter((one) => one.name.includes(kind)).length / 10;
    setTimeout(() => done(["outline", "marks"].map(rate)), 10000);
})"""


def live(folder):
    """The tongue never holds still, so no photo is taken."""
    frames = [np.roll(frame_of(PIXELS), round(120 * np.sin(step * np.pi / 15)), 1) for step in range(30)]
    (folder / "video.mjpeg").write_bytes(b"".join(map(jpeg_of, frames)))
    with running(folder) as (_, url), sync_playwright() as playwright:
        page = launch(playwright, folder / "video.mjpeg").new_page(locale="en")
        page.goto(url)
        page.get_by_text("Start the camera").click()
        page.wait_for_selector(".stage .tooth_mark")
        outlines, marks = page.evaluate(COUNT_REQUESTS)
    print(
        f"Live, from a 1280×720 camera at 30 frames/s: {outlines:.1f} outlines and {marks:.1f} sets of marks a second."
    )


def kills(folder, times=50):
    acknowledged, rng, mid_write = [], random.Random(0), 0
    for _ in range(times):
        with running(folder) as (process, url), suppress(OSError, http.client.HTTPException):
            server = Connection(url)
            patient = json.loads(server.send("POST", "/api/patients", {"name": "Phantom"})[1])["id"]
            drafts = [json.loads(server.upload("/api/visits", PHOTO)[1])["id"] for _ in range(12)]
            threading.Timer(rng.uniform(0.002, 0.025), process.kill).start()
            for visit in drafts:
                if server.send("PUT", f"/api/visits/{visit}/patient", {"patient": patient})[0] == 204:
                    acknowledged.append(visit)
        mid_write += (folder / "records.sqlite-journal").exists()
    with closing(Store(folder / "records.sqlite")) as store:
        whole = {visit.id for visit in store.all_visits() if store.photo(visit.id).endswith(b"\xff\xd9")}
        broken = store.column("SELECT count(*) FROM visits")[0] - len(whole)
        lost, integrity = len(set(acknowledged) - whole), store.column("PRAGMA integrity_check")[0]
    print(
        f"Killed {times} times, {mid_write} of them mid-write: {len(acknowledged)} acknowledged, {lost} lost,", end=" "
    )
    print(f"{broken} half stored, integrity {integrity}.")


def load(folder, clients=16, seconds=60):
    def client(url):
        server, end = Connection(url), time.monotonic() + seconds
        return Counter(server.upload("/v1/analyze", PHOTO)[0] for _ in iter(lambda: time.monotonic() < end, False))

    with running(folder) as (process, url), ThreadPoolExecutor(clients) as pool:
        runs, memory = [pool.submit(client, url) for _ in range(clients)], []
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) // 256)
        statuses = sum((run.result() for run in runs), Counter())
    print(f"{clients} clients for {seconds} s: statuses {dict(statuses)}; megabytes every ten seconds {memory}.")


def scale(folder):
    result, rng, columns = tonguescope.analyze(PIXELS), random.Random(0), {}
    for count in (100, 10_000):
        with closing(Store(folder / str(count) / "records.sqlite")) as store, store.transaction():
            for number in range(count):
                patient = Patient(
                    rng.choice("王李") + "".join(chr(0x4E00 + rng.randrange(900)) for _ in range(2)), f"A{number}"
                )
                store.save_patient(patient)
                for _ in range(5):
                    store.add_visit(Visit(result, patient=patient.id), PHOTO[:2000])
        with running(folder / str(count)) as (_, url):
            paths = {
                "list": "",
                "common search": "?q=%E7%8E%8B",
                "search with no match": "?q=zz",
                "history": f"/{patient.id}/history",
            }
            server = Connection(url)
            columns[count] = medians(
                {name: partial(server.send, "GET", f"/api/patients{path}") for name, path in paths.items()}
            )
    rows = [(name, *(f"{times[name]:.1f}" for times in columns.values())) for name in columns[100]]
    print(table(("median ms", "100 patients, 500 visits", "10,000 patients, 50,000 visits"), rows))


if __name__ == "__main__":
    for run in (live, kills, load, scale):
        if run.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                run(Path(scratch))
