"""CPU time of a comparison of 50,000 rows, and of grading 10,000 photos. Nothing that large is analysed or graded.

python -m benchmarks.large_study compare|grade FOLDER [COUNT]

The rows are made from the results of the first photos in FOLDER, with noise, and their files are a few bytes long. So
the times are what a study costs beyond analysing its photos and reading them for their checksums.
"""

import hashlib
import random
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient

from tonguescope import Analyzer
from tonguescope.datasets.files import files_under
from tonguescope.study.batch import Request, run_batch
from tonguescope.study.grading.catalog import take_catalog
from tonguescope.study.grading.exports import export
from tonguescope.study.grading.session import Session, adopt_rubric
from tonguescope.study.grading.store import Look, Turn, open_store
from tonguescope.study.inputs import Job, Sources
from tonguescope.study.work import Settings, work_on
from tonguescope.web.grading.app import create_app

ANALYSED = 40
RATERS = ("a", "b", "c")


@contextmanager
def timed(work, times=1):
    started = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{work}: {(time.process_time() - started) / times:.3f} s, {peak} MB at most so far", flush=True)


class MadeResults:
    """Stands in for the workers. Fingerprints vary as the real ones do, so the search for copies is as hard."""

    queue_length = 0

    def __init__(self, photos):
        settings = Settings(versions=tuple(Analyzer().versions.items()))
        self.real = [work_on(Job(photo.name, photo), settings) for photo in photos]
        self.cells = np.array([np.frombuffer(outcome.fingerprint, np.uint8) for outcome in self.real], np.float32)
        self.mean, self.rng = self.cells.mean(0), np.random.default_rng(0)
        self.cells = (self.cells - self.mean) / len(photos) ** 0.5
        self.seconds = 0

    def submit(self, job, _):
        started, real = time.process_time(), self.real[self.rng.integers(len(self.real))]
        numbers = {name: value for name, value in real.row.items() if isinstance(value, float)}
        noisy = (np.array(list(numbers.values())) * self.rng.normal(1, 0.05, len(numbers))).round(4)
        row = real.row | dict(zip(numbers, noisy.tolist(), strict=True))
        row["sha256"] = hashlib.sha256(job.name.encode()).hexdigest()
        cells = self.mean + self.rng.standard_normal(len(self.real), np.float32) @ self.cells
        outcome = replace(real, row=row, fingerprint=cells.clip(0, 255).astype(np.uint8).tobytes())
        self.seconds += time.process_time() - started
        return lambda: outcome


def made_list(folder, count):
    """Two photos a patient, in two arms, on three devices."""
    for number in range(count):
        (folder / f"{number}.jpg").write_text(f"{number}.jpg")
    lines = (f"{number}.jpg,P{number // 2},{number // 2 % 2},{number // 2 % 3}" for number in range(count))
    (folder / "list.csv").write_text("\n".join(["photo,patient,arm,device", *lines]))
    return Sources([folder / "list.csv"])


def compare(folder, photos, count=50_000):
    request, workers = Request(made_list(folder, count), folder / "out", compare="arm"), MadeResults(photos)
    with timed(f"compare {count:,} rows"):
        run_batch(request, Settings(), workers, lambda *_: None)
    print(f"of which making the rows: {workers.seconds:.3f} s")
    with timed("run again, with --xlsx"):
        run_batch(replace(request, formats=("csv", "xlsx")), Settings(), workers, lambda *_: None)


def grade(folder, photos, count=10_000):
    sources, rng = made_list(folder, count), random.Random(0)
    with timed(f"start with {count:,} photos"), open_store(folder / "out") as store:
        rubric, catalog = adopt_rubric(store, [], []), take_catalog(store, list(sources), lambda *_: None)
    scales = {finding: list(rubric.sign(finding).values) for finding in rubric.findings}
    with open_store(folder / "out") as store:
        store._db.execute("PRAGMA synchronous = OFF")
        for rater, sha256 in ((rater, sha256) for rater in RATERS for sha256 in catalog.given[100:]):
            answers = {finding: rng.choice(values * 2 + values[:1] * 20) for finding, values in scales.items()}
            store.save_look(Turn(rater, sha256, "first"), Look(answers, {}, None, 3, ""))
    with timed(f"start again, nearly all graded by {len(RATERS)} raters"), open_store(folder / "out") as store:
        take_catalog(store, list(sources), lambda *_: None)
    with open_store(folder / "out") as store:
        session = Session(store, rubric, catalog, {}, 0.05, analyzer := Analyzer())
        client = TestClient(create_app(session, "en", print), "http://localhost")
        for work, rater in (("save a grade", RATERS[0]), ("settle a dispute", "chief")):
            progress = client.get("/grading/tasks", params={"rater": rater, "settling": rater == "chief"}).json()
            with timed(f"{work} and get the next", 20):
                for _ in range(20):
                    task = progress["tasks"][0]
                    answers = {finding: scales[finding][0] for finding in task["findings"]}
                    progress = client.put(f"/grading/tasks/{task['token']}", json={"answers": answers}).json()
        with timed("show agreement"):
            client.get("/grading/agreement").raise_for_status()
        with timed("renew the folder's files, in the background"):
            export(session)
    with timed("for scale, analyse one photo", len(photos)):
        for photo in photos:
            analyzer.analyze(photo)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        first = list(islice(files_under(Path(sys.argv[2]).absolute()), ANALYSED))
        {"compare": compare, "grade": grade}[sys.argv[1]](Path(scratch), first, *map(int, sys.argv[3:]))
