"""The processes that do the work: this machine's, or a Dask cluster's."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Protocol

import cv2

from tonguescope.imaging.reading import reuse_picture_memory
from tonguescope.language.study_messages import MESSAGES
from tonguescope.study.inputs import Job
from tonguescope.study.refusals import refusal
from tonguescope.study.work import Outcome, Settings, failure, work_on

QUEUED_PER_WORKER = 8
CLUSTER_PATIENCE = 20  # seconds


class Workers(Protocol):
    queue_length: int

    def submit(self, job: Job, settings: Settings) -> Callable[[], Outcome]:
        """Starts the job, and gives what waits for it."""

    def close(self) -> None: ...


def start_worker() -> None:
    """Set a worker up. It leaves Ctrl+C to its parent, and does not outlive it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    cv2.setNumThreads(1)
    reuse_picture_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def new_pool(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), start_worker)


class LocalWorkers:
    def __init__(self, count: int) -> None:
        self._count, self._pool = count, new_pool(count)
        self.queue_length = QUEUED_PER_WORKER * count

    def submit(self, job: Job, settings: Settings) -> Callable[[], Outcome]:
        try:
            future = self._pool.submit(work_on, job, settings)
        except BrokenProcessPool:
            self._pool = new_pool(self._count)
            future = self._pool.submit(work_on, job, settings)
        return partial(self._wait, future, job, settings)

    @staticmethod
    def _wait(future: Future[Outcome], job: Job, settings: Settings) -> Outcome:
        try:
            return future.result()
        except BrokenProcessPool:
            # One crash takes every job in hand with it. Alone, only the photo at fault crashes again.
            with new_pool(1) as alone:
                try:
                    return alone.submit(work_on, job, settings).result()
                except BrokenProcessPool:
                    return failure(MESSAGES["crashed"])

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class ClusterWorkers:
    """A Dask cluster, which runs a lost worker's jobs again on another."""

    def __init__(self, scheduler: str, shared: list[str]) -> None:
        """`shared` are paths that every worker must see."""
        from distributed import Client

        try:
            self._client = Client(scheduler, timeout=CLUSTER_PATIENCE, set_as_default=False)
            self._client.wait_for_workers(1, CLUSTER_PATIENCE)
        except (OSError, ValueError) as error:
            raise refusal("no_scheduler", address=scheduler) from error
        self._client.run(cv2.setNumThreads, 1)
        for path in shared:
            if blind := [worker for worker, sees in self._client.run(os.path.exists, path).items() if not sees]:
                self.close()
                raise refusal("unshared_path", address=blind[0], path=path)
        self.queue_length = 4 * QUEUED_PER_WORKER * sum(self._client.nthreads().values())

    def submit(self, job: Job, settings: Settings) -> Callable[[], Outcome]:
        from distributed import KilledWorker

        # Dask would take a dataclass among the arguments apart.
        future = self._client.submit(partial(work_on, job, settings), pure=False)

        def wait() -> Outcome:
            try:
                outcome: Outcome = future.result()
            except KilledWorker:
                return failure(MESSAGES["crashed"])
            return outcome

        return wait

    def close(self) -> None:
        self._client.close()
