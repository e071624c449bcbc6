"""Many photos in, one table out."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tonguescope import Analyzer, TonguescopeError
from tonguescope.datasets.table_writers import WRITERS
from tonguescope.datasets.tables import LONGEST_LINE
from tonguescope.stored import write_whole
from tonguescope.study.columns import result_columns
from tonguescope.study.corrections import Corrections
from tonguescope.study.inputs import Job, Sources
from tonguescope.study.ledger import Ledger, key_of, open_ledger
from tonguescope.study.page import write_page
from tonguescope.study.tally import Tally
from tonguescope.study.work import Outcome, Settings
from tonguescope.study.workers import Workers


def run_batch(
    sources: Sources,
    corrections: Corrections,
    settings: Settings,
    workers: Workers,
    out: Path,
    formats: Collection[str],
    progress: Callable[[int, int], None],
) -> Tally:
    """Writes `results` in each format, with a row for each job, and `study.html`."""
    analyzer = Analyzer(settings.models)
    settings = replace(settings, versions=tuple(analyzer.versions.items()))
    versions = {f"{name}_version": version for name, version in settings.versions}
    ours = result_columns(analyzer.networks.custom, corrections.kinds, settings.research)
    listed: dict[str, None] = {}
    total = 0
    for job in map(corrections.added_to, sources):
        listed |= dict.fromkeys(job.columns)
        total += 1
    if not total:
        raise TonguescopeError("There are no photos there.")
    corrections.check()
    carried = {name: carried_name(name, ours, listed) for name in listed}
    columns = {"photo": str, **dict.fromkeys(carried.values(), str), **ours}
    refuse_foreign_table(out / "results.csv")
    out.mkdir(parents=True, exist_ok=True)

    tally = Tally(analyzer.networks.custom)
    with open_ledger(out) as ledger:
        with ExitStack() as stack:
            writers = [stack.enter_context(WRITERS[kind](out / f"results.{kind}", columns)) for kind in formats]
            for job, key, outcome in finished(map(corrections.added_to, sources), settings, workers, ledger, out):
                row = {"photo": job.name, **outcome.row, **versions, "duplicate_of": ledger.enlist(key, job, outcome)}
                tally.add(job, row)
                row |= {carried[name]: cell for name, cell in job.columns.items()}
                for write in writers:
                    write(row)
                progress(tally.statuses.total(), total)
        tally.lost_corrections = ledger.lost_corrections()
        ledger.finish()
        write_page(out / "study.html", tally, ledger, analyzer.versions, settings.language)
    return tally


def refuse_foreign_table(path: Path) -> None:
    """Ours ends with the versions, so another table, or ours with columns added, is someone's own work."""
    if path.is_file():
        with path.open("rb") as file:
            if not file.readline(LONGEST_LINE).rstrip().endswith(b"own_version"):
                raise TonguescopeError(f"{path} is not as we wrote it. Move it, or choose another --out.")


def carried_name(name: str, ours: Collection[str], listed: Collection[str]) -> str:
    """A list's own grade must not be mistaken for ours."""
    carried = name
    while carried in ours or (carried != name and carried in listed):
        carried = f"listed_{carried}"
    return carried


def finished(
    jobs: Iterable[Job], settings: Settings, workers: Workers, ledger: Ledger, out: Path
) -> Iterator[tuple[Job, bytes, Outcome]]:
    """Each job with its key and outcome, in order. Only those that the ledger lacks are worked on."""
    queue: deque[tuple[Job, bytes, Outcome | Callable[[], Outcome]]] = deque()

    def take() -> tuple[Job, bytes, Outcome]:
        job, key, outcome = queue.popleft()
        if not isinstance(outcome, Outcome):
            outcome = outcome()
            for name, content in outcome.files.items():
                (out / name).parent.mkdir(exist_ok=True)
                write_whole(out / name, content)
            ledger.put(key, outcome)
        return job, key, outcome

    for job in jobs:
        key = key_of(job, settings)
        queue.append((job, key, ledger.done(key) or workers.submit(job, settings)))
        if len(queue) > workers.queue_length:
            yield take()
    while queue:
        yield take()
