"""The app under strain, on loopback: live video, kills, many clients, many records and a large backup. Linux only.

python -m benchmarks.clinic [live] [kills] [load] [scale] [backup]
"""

import http.client
import json
import random
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import cv2
import numpy as np
import psutil
from browsers import frame_of, launch
from playwright.sync_api import sync_playwright
from servers import running
from visits import add_patient, add_visit

import tonguescope
from benchmarks.figures import table
from benchmarks.timing import Connection, medians
from tonguescope.clinic.restoring import is_whole
from tonguescope.clinic.store import Store
from tonguescope.imaging import jpeg_of
from tonguescope.phantom import Phantom

PIXELS = Phantom(fissures=(0.3,), tooth_marks=5).draw().pixels
PHOTO = jpeg_of(PIXELS)
COUNT_REQUESTS = """() => new Promise((done) => {
    const seen = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries())).observe({ type: "resource" });
    const rate = (kind) => seen.filter((one) => one.name.includes(kind)).length / 10;
    setTimeout(() => done(["outline", "marks"].map(rate)), 10000);
})"""


def megabytes(process, kind="VmRSS"):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) // 1024 for line in lines if line.startswith(kind))


def live(folder):
    """The tongue never holds still, so no photo is taken."""
    frames = [np.roll(frame_of(PIXELS), round(120 * np.sin(step * np.pi / 15)), 1) for step in range(30)]
    (folder / "video.mjpeg").write_bytes(b"".join(map(jpeg_of, frames)))
    with running(folder) as (_, url), sync_playwright() as playwright:
        page = launch(playwright, folder / "video.mjpeg").new_page(locale="en")
        page.goto(url)
        page.get_by_text("Start the camera").click()
        page.wait_for_selector(".stage .overlay")
        outlines, marks = page.evaluate(COUNT_REQUESTS)
    print(
        f"Live, from a 1280×720 camera at 30 frames/s: {outlines:.1f} outlines and {marks:.1f} sets of marks a second."
    )


def kills(folder, times=50):
    """Each visit is kept and then edited, and the server is killed at a random moment of that."""
    kept, edited, rng, mid_write = set(), set(), random.Random(0), 0
    edit = {"changes": {"note": "edited"}, "revision": 0, "editor": "tab"}
    for _ in range(times):
        with running(folder) as (process, url), suppress(OSError, http.client.HTTPException):
            server = Connection(url)
            patient = json.loads(server.send("POST", "/api/patients", {"name": "Phantom"})[1])["id"]
            drafts = [json.loads(server.upload("/api/visits", PHOTO)[1])["id"] for _ in range(6)]
            started = time.monotonic()
            for number, visit in enumerate(drafts):
                if number == 1:
                    threading.Timer(rng.uniform(0, 3) * (time.monotonic() - started), process.kill).start()
                if server.send("PUT", f"/api/visits/{visit}/patient", {"patient": patient})[0] == 204:
                    kept.add(visit)
                if server.send("PATCH", f"/api/visits/{visit}", edit)[0] == 200:
                    edited.add(visit)
        mid_write += (folder / "records.sqlite-journal").exists()
    with closing(Store(folder / "records.sqlite")) as store:
        whole = {v.id: v for v in store.all_visits() if is_whole(v.shot("tongue"), store.photo(v.main_id))}
        broken = store.column("SELECT count(*) FROM visits")[0] - len(whole)
        integrity = store.column("PRAGMA integrity_check")[0]
    lost = len(kept - whole.keys()) + len(edited - {key for key, visit in whole.items() if visit.note})
    print(
        f"Killed {times} times, {mid_write} of them mid-write: {len(kept)} visits and {len(edited)} edits acknowledged,"
        f" {lost} lost, {broken} half stored, {len(list(folder.glob('damaged-*')))} repairs, integrity {integrity}."
    )


def load(folder, clients=18, seconds=600, every=0):
    """Photos of up to 12 MP, to the API and as drafts. With `every`, the clients send together, so many s apart."""
    sizes = (680, 680), (1280, 1280), (1920, 1920), (3460, 3460)
    photos = [jpeg_of(cv2.resize(PIXELS, size)) for size in sizes]

    def client(url, seed):
        rng, statuses = random.Random(seed), Counter()
        while time.monotonic() < start + seconds:
            path = rng.choice(["/v1/analyze", "/v1/check", "/api/visits"])
            statuses[Connection(url).upload(path, rng.choice(photos))[0]] += 1
            time.sleep(every and -(time.monotonic() - start) % every)
        return statuses

    with running(folder) as (process, url), ThreadPoolExecutor(clients) as pool:
        start, memory = time.monotonic(), []
        runs = [pool.submit(client, url, seed) for seed in range(clients)]
        for _ in range(10):
            samples = [time.sleep(seconds / 600) or megabytes(process) for _ in range(60)]
            memory.append(round(np.median(samples)))
        statuses, peak = sum((run.result() for run in runs), Counter()), megabytes(process, "VmHWM")
    print(f"{clients} clients for {seconds} s: statuses {dict(statuses)}; MB in each tenth {memory}, {peak} at most.")


def scale(folder, counts=(100, 10_000)):
    result, rng, columns = tonguescope.analyze(PIXELS), random.Random(0), {}
    for count in counts:
        with closing(Store(folder / str(count) / "records.sqlite")) as store, store.transaction():
            for number in range(count):
                name = rng.choice("王李") + "".join(chr(0x4E00 + rng.randrange(900)) for _ in range(2))
                patient = add_patient(store, name, number=f"A{number}")
                for _ in range(60 if number == count - 1 else 1):
                    visit = add_visit(store, patient, result, PHOTO[:2000])
        with running(folder / str(count)) as (_, url):
            paths = {
                "list": "",
                "common search": "?q=wang",
                "search with no match": "?q=zzzz",
                "history of 60 visits": f"/{patient.id}/history",
            }
            server = Connection(url)
            works = {name: partial(server.send, "GET", f"/api/patients{path}") for name, path in paths.items()}
            edit = {"changes": {"note": "edited"}, "revision": 0, "editor": "tab"}
            works["an edit"] = partial(server.send, "PATCH", f"/api/visits/{visit.id}", edit)
            columns[f"{count:,} patients"] = medians(works, 3, 5)
    rows = [(name, *(f"{times[name]:.1f}" for times in columns.values())) for name in works]
    print(table(("median ms", *columns), rows))


def backup(folder, gigabytes=2):
    """Saved with a password, and restored into empty records."""

    def transfer(data, method, path, body=None):
        with running(data) as (process, url):
            server = http.client.HTTPConnection(urlsplit(url).netloc, blocksize=2**20)
            server.request("PUT", "/api/password", '{"old": "", "new": "secret"}', {"content-type": "application/json"})
            cookie = (answer := server.getresponse()).getheader("set-cookie").split(";")[0]
            answer.read()
            before, start = megabytes(process, "VmHWM"), time.monotonic()
            used = sum(psutil.Process(process.pid).cpu_times()[:2])
            server.request(method, path, body, {"cookie": cookie, "x-backup-password": "secret"})
            with (answer := server.getresponse()), (data / "answer").open("wb") as file:
                shutil.copyfileobj(answer, file, 2**20)
            used = sum(psutil.Process(process.pid).cpu_times()[:2]) - used
            peaks = f"peak memory {before} MB before and {megabytes(process, 'VmHWM')} MB after"
            took = f"{time.monotonic() - start:.0f} s ({used:.0f} s of CPU)"
            print(f"{path}, {gigabytes} GB: {answer.status} in {took}; {peaks}.")
        return data / "answer"

    result, jpeg = tonguescope.analyze(PIXELS), PHOTO.ljust(10**6, b"\0")
    with closing(Store(folder / "first" / "records.sqlite")) as store, store.transaction():
        for number in range(round(200 * gigabytes)):
            patient = add_patient(store, f"Phantom {number}")
            for _ in range(5):
                add_visit(store, patient, result, jpeg)
    saved = transfer(folder / "first", "GET", "/api/backup").rename(folder / "saved")
    shutil.rmtree(folder / "first")
    with saved.open("rb") as file:
        print(transfer(folder / "second", "POST", "/api/restore", file).read_text())


if __name__ == "__main__":
    for run in (live, kills, load, scale, backup):
        if run.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                run(Path(scratch))
