"""The commands that turn many photos into one table, and hand its outlines to a labelling tool."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tonguescope import Profile
from tonguescope.cli.label_options import LabelEncoding, encoding_of_labels
from tonguescope.cli.options import (
    SYSTEM_LANGUAGE,
    DeviceProfile,
    Encoding,
    FacePhoto,
    Lang,
    Models,
    PhotoFolder,
    Research,
    WholeFace,
    needing,
)
from tonguescope.cli.terminal import complain, progress_bar, say
from tonguescope.datasets.text import UTF8
from tonguescope.language import Text
from tonguescope.language.study_messages import MESSAGES
from tonguescope.signs import MARKS
from tonguescope.study.refusals import refusal

if TYPE_CHECKING:
    from tonguescope.study.batch import Finished

MOST_WORKERS = 61  # Windows allows no more
ALL_CORES = min(os.cpu_count() or 1, MOST_WORKERS)

PhotoSources = Annotated[
    list[Path], typer.Argument(help="Folders, photos, or a CSV or XLSX list with a `photo` column.")
]
Patients = Annotated[Path | None, typer.Option(help="A CSV or XLSX table with one row a patient, to join on.")]


def batch(
    sources: PhotoSources,
    out: Annotated[Path, typer.Option(help="Where results.csv and study.html go. Run again to resume.")],
    compare: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Compare the groups that this column names, or `folder`.")
    ] = None,
    patients: Patients = None,
    xlsx: Annotated[bool, typer.Option("--xlsx", help="Also write results.xlsx.")] = False,
    parquet: Annotated[bool, typer.Option("--parquet", help="Also write results.parquet.")] = False,
    masks: Annotated[bool, typer.Option("--masks", help="Also write each tongue's mask.")] = False,
    pictures: Annotated[bool, typer.Option("--pictures", help="Also write each marked picture.")] = False,
    face_photo: FacePhoto = False,
    corrections: Annotated[
        list[Path] | None, typer.Option(help="LabelMe, COCO or YOLO labels. The study remembers them.")
    ] = None,
    forget_corrections: Annotated[
        bool, typer.Option("--forget-corrections", help="Drop the corrections that earlier runs were given.")
    ] = False,
    research: Research = False,
    whole_face: WholeFace = False,
    profile: DeviceProfile = None,
    models: Models = None,
    workers: Annotated[int | None, typer.Option(min=1, max=MOST_WORKERS, show_default="all cores")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address, to work on its cluster.")] = None,
    photos: PhotoFolder = None,
    encoding: Encoding = UTF8,
    label_encoding: LabelEncoding = None,
    lang: Lang = SYSTEM_LANGUAGE,
) -> None:
    """Analyse many photos into one table, with a row for each, usable or not."""
    # The commands for one photo need not pay for these imports.
    from tonguescope.datasets.exchange import read_annotations
    from tonguescope.datasets.tables import TABLE_SUFFIXES
    from tonguescope.study.batch import Request, run_batch
    from tonguescope.study.corrections import Correction
    from tonguescope.study.inputs import Sources
    from tonguescope.study.patients import PatientSheet
    from tonguescope.study.work import Settings
    from tonguescope.study.workers import ClusterWorkers, LocalWorkers

    written = [out.resolve(), *((out / f"results.{kind}").resolve() for kind in ("csv", "xlsx", "parquet"))]
    if any(source.resolve() in written for source in sources):
        raise refusal("out_is_source")
    has_list = bool(patients) or any(source.suffix.lower() in TABLE_SUFFIXES for source in sources)
    drawn = tuple(
        Correction(str(source.resolve()), annotation)
        for source in corrections or ()
        for annotation in read_annotations(source, photos, encoding_of_labels(label_encoding, encoding, has_list))
    )
    inputs = Sources(sources, photos, out, encoding, PatientSheet(patients, encoding) if patients else None)
    request = Request(
        inputs, out, ["csv", *["xlsx"] * xlsx, *["parquet"] * parquet], drawn, forget_corrections, compare
    )
    device = Profile.load(profile) if profile else None
    settings = Settings(models and models.absolute(), device, whole_face, research, masks, pictures, face_photo, lang)
    shared = [str(path.absolute()) for path in (*sources, photos, models) if path and path.exists()]
    with (
        needing("study"),
        closing(ClusterWorkers(scheduler, shared) if scheduler else LocalWorkers(workers or ALL_CORES)) as pool,
        progress_bar(MESSAGES["analysing"]) as progress,
    ):
        try:
            finished = run_batch(request, settings, pool, progress)
        except KeyboardInterrupt:
            complain(MESSAGES["stopped"])
            raise
    for line in closing_lines(finished, out):
        say(line)


def closing_lines(finished: "Finished", out: Path) -> Iterator[Text]:
    """What a run made, and all that it left out, set aside or took from an earlier run."""
    from tonguescope.study.methods import camera_note, comparison_notes, omissions

    summary, corrections = finished.summary, finished.corrections
    counts = {status: summary.tally.statuses[status] for status in ("usable", "unusable", "error")}
    yield MESSAGES["finished"].format(table=out / "results.csv", page=out / "study.html", **counts)
    yield from omissions(summary.sources)
    if comparison := summary.comparison:
        yield MESSAGES["compared"].format(
            name=comparison.column, found=comparison.discoveries, tested=len(comparison.tested)
        )
        yield from comparison_notes(comparison)
        if comparison.is_confounded:
            yield camera_note(comparison)
    yield from (MESSAGES["remembered"].format(path=source) for source in finished.remembered)
    if unmatched := corrections.unmatched:
        yield MESSAGES["unmatched"].format(count=len(unmatched), name=unmatched[0].name)
    if custom_kinds := sorted(corrections.kinds - MARKS.keys()):
        yield MESSAGES["custom_kinds"].format(names=", ".join(custom_kinds))
    lost = {"lost_results": finished.lost_results, "lost_corrections": finished.lost_corrections}
    yield from (MESSAGES[key].format(count=count) for key, count in lost.items() if count)
    yield from (MESSAGES[kept.why].format(name=kept.name, copy=kept.copy) for kept in finished.kept)


def export(
    study: Annotated[Path, typer.Argument(help="A folder that `batch` wrote.")],
    to: Annotated[Literal["labelme", "coco", "yolo", "yolo-seg"], typer.Option(case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="A new folder.")],
    least_sure: Annotated[int | None, typer.Option(min=1, help="Only this many photos, least sure first.")] = None,
) -> None:
    """Write a study's outlines and marks for a labelling tool. `batch --corrections` and `train` read them back."""
    from tonguescope.study.export import export_study

    say(MESSAGES["exported"].format(count=export_study(study, to, out, least_sure), path=out))
