"""The commands that turn many photos into one table, and hand its outlines to a labelling tool."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import typer

from tonguescope import Profile, TonguescopeError
from tonguescope.cli.options import DeviceProfile, Encoding, Lang, Models, PhotoFolder, Research, WholeFace, needing
from tonguescope.cli.terminal import plain, progress_bar
from tonguescope.datasets.text import UTF8
from tonguescope.signs import MARKS

MOST_WORKERS = 61  # Windows allows no more


def batch(
    sources: Annotated[
        list[Path], typer.Argument(help="Folders, photos, or a CSV or XLSX list with a `photo` column.")
    ],
    out: Annotated[Path, typer.Option(help="Where results.csv and study.html go. Run again to resume.")],
    xlsx: Annotated[bool, typer.Option("--xlsx", help="Also write results.xlsx.")] = False,
    parquet: Annotated[bool, typer.Option("--parquet", help="Also write results.parquet.")] = False,
    masks: Annotated[bool, typer.Option("--masks", help="Also write each tongue's mask.")] = False,
    pictures: Annotated[bool, typer.Option("--pictures", help="Also write each marked picture.")] = False,
    corrections: Annotated[
        list[Path] | None, typer.Option(help="LabelMe, COCO or YOLO labels. Give it once for each round.")
    ] = None,
    research: Research = False,
    whole_face: WholeFace = False,
    profile: DeviceProfile = None,
    models: Models = None,
    workers: Annotated[int | None, typer.Option(min=1, max=MOST_WORKERS, show_default="all cores")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address, to work on its cluster.")] = None,
    photos: PhotoFolder = None,
    encoding: Encoding = UTF8,
    lang: Lang = "en",
) -> None:
    """Analyse many photos into one table, with a row for each, usable or not."""
    # The commands for one photo need not pay for these imports.
    from tonguescope.datasets.exchange import read_annotations
    from tonguescope.study import run_batch
    from tonguescope.study.corrections import Corrections
    from tonguescope.study.inputs import Sources
    from tonguescope.study.work import Settings
    from tonguescope.study.workers import ClusterWorkers, LocalWorkers

    formats = ["csv", *["xlsx"] * xlsx, *["parquet"] * parquet]
    written = [out.resolve(), *((out / f"results.{kind}").resolve() for kind in formats)]
    if any(source.resolve() in written for source in sources):
        raise TonguescopeError("--out must be a folder of its own, or the results would be taken for input.")
    drawn = Corrections([each for source in corrections or () for each in read_annotations(source, photos, encoding)])
    device = Profile.load(profile) if profile else None
    settings = Settings(models and models.absolute(), device, whole_face, research, masks, pictures, lang)
    shared = [str(path.absolute()) for path in (*sources, photos, models) if path and path.exists()]
    count = workers or min(os.cpu_count() or 1, MOST_WORKERS)
    with (
        needing("study"),
        closing(ClusterWorkers(scheduler, shared) if scheduler else LocalWorkers(count)) as pool,
        progress_bar("Analysing") as progress,
    ):
        try:
            tally = run_batch(Sources(sources, photos, out, encoding), drawn, settings, pool, out, formats, progress)
        except KeyboardInterrupt:
            print("Stopped. Run the same command again to go on from here.", file=sys.stderr)
            raise
    counts = "{usable} usable, {unusable} unusable, {error} unreadable".format_map(tally.statuses)
    print(f"{plain(str(out / 'results.csv'))}: {counts}. Open {plain(str(out / 'study.html'))} to look through them.")
    if unmatched := drawn.unmatched:
        print(f"{len(unmatched)} corrections are for other photos, such as {plain(unmatched[0].name)}.")
    if own_kinds := sorted(drawn.kinds - MARKS.keys()):
        print(f"These marks are not ours, and have counts of their own: {', '.join(own_kinds)}.")
    if tally.lost_corrections:
        print(f"{tally.lost_corrections} photos were corrected last time and are not now. Give every --corrections.")
    for kind in ("xlsx", "parquet"):
        if kind not in formats and (out / f"results.{kind}").exists():
            print(f"results.{kind} is from an earlier run. Add --{kind} to renew it.")


def export(
    study: Annotated[Path, typer.Argument(help="A folder that `batch` wrote.")],
    to: Annotated[Literal["labelme", "coco", "yolo", "yolo-seg"], typer.Option(case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="A new folder.")],
    least_sure: Annotated[int | None, typer.Option(min=1, help="Only this many photos, least sure first.")] = None,
) -> None:
    """Write a study's outlines and marks for a labelling tool. `batch --corrections` and `train` read them back."""
    from tonguescope.study.export import export_study

    print(f"Saved {export_study(study, to, out, least_sure)} photos with their labels in {plain(str(out))}.")
