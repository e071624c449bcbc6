"""Finding the photos to grade, and those that earlier sittings graded."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tonguescope.language import Text
from tonguescope.language.grading import MESSAGES
from tonguescope.study.grading.store import Entry, Store
from tonguescope.study.inputs import Job
from tonguescope.study.ledger import content_of
from tonguescope.study.refusals import refusal
from tonguescope.study.work import Outcome, Settings
from tonguescope.study.workers import Workers

CARRIED = ("patient", "device", "split")
NO_TONGUE = 2.0  # as a sureness, so that photos with nothing to grade come last
SAVE_EVERY = 1000  # photos, while ranking


@dataclass
class Catalog:
    """Each photo is named by its SHA-256."""

    given: list[str] = field(default_factory=list)  # to be graded in this sitting
    present: set[str] = field(default_factory=set)  # those, and the earlier ones whose files are still the same
    copies: int = 0
    missing: list[str] = field(default_factory=list)  # listed files that cannot be read
    gone: list[str] = field(default_factory=list)  # the files of graded photos that have moved or changed

    def omissions(self) -> list[Text]:
        named = {"missing": self.missing, "gone": self.gone}
        notes = [MESSAGES[key].format(count=len(names), name=names[0]) for key, names in named.items() if names]
        return notes + [MESSAGES["copies"].format(count=self.copies)] * bool(self.copies)


def stamp_of(path: Path) -> list[int]:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def take_catalog(store: Store, jobs: list[Job], progress: Callable[[int, int], None]) -> Catalog:
    """Enter these photos in the store. A file whose stamp has not changed is checksummed only when it is shown."""
    known = {(entry.path, *entry.stamp): sha256 for sha256, entry in store.photos.items()}
    catalog = Catalog()

    def identify(path: str) -> tuple[str | None, list[int]]:
        stamp = stamp_of(store.folder / path)
        return known.get((path, *stamp)) or content_of(store.folder / path), stamp

    for done, job in enumerate(jobs, 1):
        sha256, stamp = identify(path := store.path_to(job.photo))
        if sha256 is None:
            catalog.missing.append(job.name)
        elif sha256 in catalog.present:
            catalog.copies += 1
        else:
            entry = store.photos.setdefault(sha256, Entry(path, stamp))
            entry.path, entry.stamp = path, stamp
            # A later sitting that is given only the folder keeps what a list said of the photo.
            entry.columns |= {name: job.columns[name] for name in CARRIED if name in job.columns}
            files = {"mask": job.mask, "profile": job.profile}
            entry.columns |= {name: store.path_to(file) for name, file in files.items() if file}
            catalog.given.append(sha256)
            catalog.present.add(sha256)
        progress(done, len(jobs))
    if not catalog.given:
        raise refusal("no_photos")
    graded = {turn.sha256 for turn in store.looks}
    for sha256 in sorted(store.photos.keys() - catalog.present):
        if sha256 not in graded:
            del store.photos[sha256]
        elif identify(store.photos[sha256].path)[0] == sha256:
            catalog.present.add(sha256)
        else:
            catalog.gone.append(store.photos[sha256].path)
    store.save_photos()
    return catalog


def rank_photos(
    store: Store, photos: list[str], settings: Settings, workers: Workers, progress: Callable[[int, int], None]
) -> dict[str, float]:
    """Each photo's sureness, as `batch` gives it. It is stored, so a photo is analysed once for these models."""
    models = " ".join(version for _, version in settings.versions)
    waiting: deque[tuple[Entry, Callable[[], Outcome]]] = deque()
    unranked = [store.photos[sha256] for sha256 in photos if models not in store.photos[sha256].sureness]
    try:
        for done in range(len(unranked)):
            for entry in unranked[done + len(waiting) : done + workers.queue_length + 1]:
                waiting.append((entry, workers.submit(Job(entry.path, store.folder / entry.path), settings)))
            entry, outcome = waiting.popleft()
            sureness = outcome().row.get("sureness")
            entry.sureness = {models: NO_TONGUE if sureness is None else sureness}
            progress(done + 1, len(unranked))
            if done % SAVE_EVERY == SAVE_EVERY - 1:
                store.save_photos()
    finally:
        store.save_photos()
    return {sha256: store.photos[sha256].sureness[models] for sha256 in photos}
