"""Many photos in; one table, its statistics and a page out."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from tonguescope import Analyzer
from tonguescope.datasets.table_writers import WRITERS, Write, new_workbook
from tonguescope.datasets.tables import LONGEST_LINE
from tonguescope.language import Language, Text
from tonguescope.language.codebook import COLUMN_MEANINGS
from tonguescope.stored import write_whole
from tonguescope.study.columns import Column, Row, carried_name, listed_column, result_columns, signs_in
from tonguescope.study.corrections import Correction, Corrections, merge_corrections
from tonguescope.study.factors import number_in
from tonguescope.study.inputs import PROGRESS, Job, Sources
from tonguescope.study.ledger import Ledger, key_of, open_ledger
from tonguescope.study.observations import Observations
from tonguescope.study.outputs import Kept
from tonguescope.study.page import write_page
from tonguescope.study.refusals import refusal
from tonguescope.study.sheets import add_sheets, write_statistics
from tonguescope.study.summary import Summary, summarize
from tonguescope.study.survey import Survey, take_survey
from tonguescope.study.tally import Tally
from tonguescope.study.work import Outcome, Settings
from tonguescope.study.workers import Workers


@dataclass(frozen=True)
class Request:
    """What to make, apart from how each photo is analysed."""

    sources: Sources
    out: Path
    formats: Collection[str] = ("csv",)
    corrections: tuple[Correction, ...] = ()
    forget_corrections: bool = False
    compare: str | None = None


@dataclass(frozen=True)
class Finished:
    summary: Summary
    corrections: Corrections
    remembered: list[str]  # the sources of corrections that were applied without being given
    kept: list[Kept]
    lost_results: int  # photos that had results in the last run, and have none now
    lost_corrections: int


def run_batch(request: Request, settings: Settings, workers: Workers, progress: Callable[[int, int], None]) -> Finished:
    """Write `results` in each format, with a row for each photo, and `study.html`."""
    sources, out, language = request.sources, request.out, settings.language
    analyzer = Analyzer(settings.models)
    custom, settings = analyzer.networks.custom, replace(settings, versions=tuple(analyzer.versions.items()))
    survey = take_survey(sources, request.compare)
    check_corrections(request)
    check_folder(out)
    out.mkdir(parents=True, exist_ok=True)

    with open_ledger(out) as ledger:
        check_missing(survey, ledger)
        tables = tables_to_write(request, ledger)
        ledger.outputs.check_closed(tables.values())
        remembered = [] if request.forget_corrections else ledger.remembered_corrections()
        ledger.remember(applied := merge_corrections(remembered, list(request.corrections)))
        corrections = Corrections(applied)

        ours = result_columns(custom, corrections.kinds, settings.research, analyzer.versions)
        carried = {name: carried_name(name, ours, survey.listed) for name in survey.listed}
        columns = {"photo": Column(str, COLUMN_MEANINGS["photo"])}
        columns |= {carried[name]: listed_column(name) for name in carried} | ours
        versions = {f"{name}_version": version for name, version in settings.versions}
        tally, observations = Tally(), Observations(signs_in(custom), ours, survey)
        keep_earlier: list[str] = []

        with ledger.outputs.staging(keep_earlier) as staged, ExitStack() as stack:
            kinds = {name: column.kind for name, column in columns.items()}
            writers = [stack.enter_context(WRITERS[k](staged / tables[k], kinds)) for k in tables if k != "xlsx"]
            workbook = stack.enter_context(new_workbook(staged / tables["xlsx"])) if "xlsx" in tables else None
            if workbook:
                numeric = [carried[name] for name, holds_numbers in survey.listed.items() if holds_numbers]
                writers.append(with_numbers(workbook.add_sheet("results", kinds), numeric))
            for job, outcome in outcomes(map(corrections.added_to, sources), settings, workers, ledger, out):
                row = row_of(job, outcome, ledger, language) | versions
                if tally.add(row):
                    observations.add(job, row)
                row |= {carried[name]: cell for name, cell in job.columns.items()}
                for write in writers:
                    write(row)
                progress(tally.statuses.total(), survey.total)
            summary = summarize(tally, observations, sources, analyzer.versions)
            write_statistics(staged, summary)
            if workbook:
                add_sheets(workbook, summary, columns, language)
            write_page(staged, summary, ledger, language)
            if any(lost := ledger.count_lost()):
                keep_earlier.append(tables["csv"])
        ledger.finish()
    given = {correction.source for correction in request.corrections}
    unasked = list(dict.fromkeys(correction.source for correction in applied if correction.source not in given))
    return Finished(summary, corrections, unasked, ledger.outputs.kept, *lost)


def tables_to_write(request: Request, ledger: Ledger) -> dict[str, str]:
    """Each format's file: those asked for, and those that an earlier run wrote, so that the tables never disagree."""
    names = {kind: f"results.{kind}" for kind in WRITERS}
    # Version 1 of the ledger did not record what was written.
    ours = ledger.outputs.written() or (names.values() if ledger.analysed_names() else ())
    return {
        kind: name
        for kind, name in names.items()
        if kind in request.formats or (name in ours and (request.out / name).exists())
    }


def check_corrections(request: Request) -> None:
    """Raise if corrections were given, and none is for these photos."""
    given = Corrections(list(request.corrections))
    if request.corrections and not any(given.added_to(job).corrections for job in request.sources):
        raise refusal("foreign_corrections")


def check_folder(out: Path) -> None:
    """Raise if the folder is no study, and has a results.csv that we did not write. Ours has version columns."""
    if (table := out / "results.csv").is_file() and not (out / PROGRESS).exists():
        with table.open("rb") as file:
            if b"tonguescope_version" not in file.readline(LONGEST_LINE):
                raise refusal("foreign_table", path=table)


def check_missing(survey: Survey, ledger: Ledger) -> None:
    """Raise if most photos are missing, though the last run found some of them. A path is then likely mistyped."""
    if 2 * len(survey.missing) > survey.total and (gone := ledger.analysed_names().intersection(survey.missing)):
        raise refusal("photos_not_found", count=len(survey.missing), total=survey.total, photo=min(gone))


def with_numbers(write: Write, numeric: list[str]) -> Write:
    """A writer that turns these columns' text into numbers."""

    def write_numbers(row: Mapping[str, object]) -> None:
        numbers = {name: number_in(str(row.get(name, ""))) for name in numeric}
        write({**row, **{name: number for name, number in numbers.items() if number is not None}})

    return write_numbers


def row_of(job: Job, outcome: Outcome, ledger: Ledger, language: Language) -> Row:
    row = {"photo": job.name, **outcome.row}
    if outcome.error:
        return row | {"reason": outcome.error[language]}
    row["description"] = Text(*row["description"])[language]
    row["duplicate_of"] = ledger.original_of(job.name, outcome.fingerprint)
    return row


def outcomes(
    jobs: Iterable[Job], settings: Settings, workers: Workers, ledger: Ledger, out: Path
) -> Iterator[tuple[Job, Outcome]]:
    """Each job with its outcome, in order, entered in the ledger. Only those that it lacks are worked on."""
    queue: deque[tuple[Job, bytes, Outcome | Callable[[], Outcome]]] = deque()

    def take() -> tuple[Job, Outcome]:
        job, key, outcome = queue.popleft()
        if not isinstance(outcome, Outcome):
            outcome = outcome()
            for name, content in outcome.files.items():
                (out / name).parent.mkdir(exist_ok=True)
                write_whole(out / name, content)
            ledger.put(key, outcome)
        ledger.enlist(key, job, outcome)
        return job, outcome

    for job in jobs:
        key = key_of(job, settings)
        queue.append((job, key, ledger.find(key, job) or workers.submit(job, settings)))
        if len(queue) > workers.queue_length:
            yield take()
    while queue:
        yield take()
