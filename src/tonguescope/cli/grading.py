"""The command that opens the blind grading page."""

import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from tonguescope import Analyzer
from tonguescope.cli.options import SYSTEM_LANGUAGE, Encoding, Lang, Models, PhotoFolder
from tonguescope.cli.study import ALL_CORES, Patients, PhotoSources
from tonguescope.cli.terminal import plain, progress_bar, say
from tonguescope.datasets.text import UTF8
from tonguescope.language import Text

DEFAULT_PORT = 8737


def grade(
    sources: PhotoSources,
    out: Annotated[Path, typer.Option(help="Where the grades go. Run again to go on; `train` reads it.")],
    finding: Annotated[
        list[str] | None, typer.Option(help="A finding to grade, or your own as NAME=VALUE,VALUE. Give it for each.")
    ] = None,
    boxes: Annotated[
        list[str] | None, typer.Option(help="A kind of mark to draw boxes around. Give it for each.")
    ] = None,
    least_sure_first: Annotated[
        bool, typer.Option("--least-sure-first", help="Start with the photos that the model is least sure of.")
    ] = False,
    repeats: Annotated[int, typer.Option(min=0, max=100, help="The percentage of photos that a rater sees twice.")] = 5,
    patients: Patients = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    models: Models = None,
    photos: PhotoFolder = None,
    encoding: Encoding = UTF8,
    lang: Lang = SYSTEM_LANGUAGE,
) -> None:
    """Open a page on which several raters grade photos blind."""
    # The other commands need not pay for these imports.
    import webbrowser

    from tonguescope.language.grading import MESSAGES
    from tonguescope.study.grading.catalog import rank_photos, take_catalog
    from tonguescope.study.grading.session import Session, adopt_rubric
    from tonguescope.study.grading.store import open_store
    from tonguescope.study.inputs import Sources
    from tonguescope.study.methods import omissions
    from tonguescope.study.patients import PatientSheet
    from tonguescope.study.survey import take_survey
    from tonguescope.study.work import Settings
    from tonguescope.study.workers import LocalWorkers
    from tonguescope.web.grading.app import create_app
    from tonguescope.web.listening import listen, server_for, url_of

    def report(text: Text) -> None:
        print(plain(text[lang]), file=sys.stderr, flush=True)

    inputs = Sources(sources, photos, out, encoding, PatientSheet(patients, encoding) if patients else None)
    take_survey(inputs)
    analyzer = Analyzer(models)
    with closing(listen("127.0.0.1", port)) as listener, open_store(out) as store:
        rubric, sureness = adopt_rubric(store, finding or [], boxes or []), {}
        with progress_bar(MESSAGES["reading"]) as progress:
            catalog = take_catalog(store, list(inputs), progress)
        if least_sure_first:
            settings = Settings(models and models.absolute(), versions=tuple(analyzer.versions.items()))
            with closing(LocalWorkers(ALL_CORES)) as workers, progress_bar(MESSAGES["ranking"]) as progress:
                sureness = rank_photos(store, catalog.given, settings, workers, progress)
        say(MESSAGES["serving"].format(count=len(catalog.given), url=url_of(listener)))
        say(MESSAGES["saved_in"].format(path=out))
        for note in (*omissions(inputs), *catalog.omissions()):
            say(note)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(url_of(listener),), daemon=True).start()
        session = Session(store, rubric, catalog, sureness, repeats / 100, analyzer)
        server_for(create_app(session, lang, report)).run([listener])
