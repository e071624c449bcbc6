"""Many photos in, one table out."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing

import cv2

from tonguescope.batch.inputs import Job
from tonguescope.batch.ledger import Ledger
from tonguescope.batch.rows import Row, Settings, analyzer_for, make_row
from tonguescope.errors import TonguescopeError
from tonguescope.formats.tables import write_table

QUEUED_PER_WORKER = 8


def start_worker() -> None:
    """A worker leaves Ctrl+C to its parent, and does not outlive it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def run_batch(
    jobs: Callable[[], Iterator[Job]], settings: Settings, workers: int, progress: Callable[[int, int], None]
) -> Counter[str]:
    """Writes `results.csv`, with a row for each job, and counts the rows by status. `jobs` lists them afresh."""
    analyzer_for(settings.models, settings.profile)
    own: dict[str, None] = {}
    total = 0
    for job in jobs():
        own |= dict.fromkeys(job.columns)
        total += 1
    if not total:
        raise TonguescopeError("There are no photos there.")
    # A list's own grade must not be mistaken for ours.
    taken = set(settings.columns)
    renamed = {name: f"listed_{name}" if name in taken else name for name in own}
    for folder in ("", *["masks"] * settings.masks, *["pictures"] * settings.pictures):
        (settings.out / folder).mkdir(parents=True, exist_ok=True)
    statuses: Counter[str] = Counter()

    def rows(ledger: Ledger) -> Iterator[Row]:
        for job, row in finished(jobs(), settings, workers, ledger):
            statuses[str(row["status"])] += 1
            progress(statuses.total(), total)
            carried = {renamed[name]: cell for name, cell in job.columns.items()}
            yield {"photo": job.name, **carried, **row, "duplicate_of": ledger.earlier_copy(row, job.name)}

    with closing(Ledger(settings)) as ledger:
        write_table(settings.out / "results.csv", ["photo", *renamed.values(), *settings.columns], rows(ledger))
    return statuses


def finished(jobs: Iterator[Job], settings: Settings, workers: int, ledger: Ledger) -> Iterator[tuple[Job, Row]]:
    """Each job with its row, in order. Only those that the ledger lacks are worked on."""
    queue: deque[tuple[Job, bytes, Future[Row] | Row]] = deque()

    def take() -> tuple[Job, Row]:
        job, key, row = queue.popleft()
        if isinstance(row, Future):
            ledger.put(key, row := row.result())
        return job, row

    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start_worker) as pool:
        for job in jobs:
            key = ledger.key(job)
            queue.append((job, key, ledger.done(key) or pool.submit(make_row, job, settings)))
            if len(queue) > QUEUED_PER_WORKER * workers:
                yield take()
        while queue:
            yield take()
