"""The grading server. It gives a page no file name, and no answer of the machine's."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, FiniteFloat

from tonguescope.language import LANGUAGE_NAMES, Language, Text, html_lang
from tonguescope.language.grading import PAGE
from tonguescope.signs import FINDINGS, mark_kind
from tonguescope.study.grading.agreement import graded_findings
from tonguescope.study.grading.exports import exporting
from tonguescope.study.grading.session import Progress, Session
from tonguescope.web.base import base_app, working
from tonguescope.web.grading.report import report_tables

STATIC = Path(__file__).parent / "static"

Box = Annotated[list[FiniteFloat], Field(min_length=4, max_length=4)]


class Answer(BaseModel):
    answers: dict[str, str]
    boxes: dict[str, list[Box] | None] = {}
    seconds: Annotated[FiniteFloat, Field(ge=0)] = 0


def create_app(session: Session, language: Language, report: Callable[[Text], None]) -> FastAPI:
    """`language` is the page's until a rater chooses another. `report` tells the terminal about the folder's files."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with exporting(session, report):
            yield

    app = base_app(
        lambda: HTMLResponse((STATIC / "index.html").read_bytes()), None, lifespan=lifespan, openapi_url=None
    )
    app.mount("/grading/static", StaticFiles(directory=STATIC))

    @app.get("/grading/setup")
    def setup(lang: Language = language) -> dict[str, Any]:
        looks = session.looks()
        signs = {key: session.rubric.sign(key) for key in graded_findings(looks, session.rubric)}
        return {
            "language": lang,
            "htmlLang": html_lang(lang),
            "languages": LANGUAGE_NAMES,
            "words": {key: text[lang] for key, text in PAGE.items()},
            "photos": len(session.catalog.given),
            "raters": sorted({turn.rater for turn in looks}),
            "findings": {
                key: {
                    "name": sign.name[lang],
                    "values": [[value, text[lang]] for value, text in sign.values.items()],
                    # Nothing is known of a custom finding's values, and some of ours have two ordinary ones.
                    "ordinary": sign.ordinary[0] if key in FINDINGS and len(sign.ordinary) == 1 else None,
                }
                for key, sign in signs.items()
            },
            "kinds": {k: {"name": mark_kind(k).name[lang], "ink": mark_kind(k).ink} for k in session.rubric.kinds},
        }

    @app.get("/grading/tasks")
    def tasks(rater: str, settling: bool = False) -> Progress:
        return session.settling(rater) if settling else session.grading(rater)

    @app.get("/grading/tasks/{token}/picture")
    def picture(token: str, whole: bool = False) -> Response:
        with working:
            shown = session.picture(token, whole)
        return Response(shown.jpeg, media_type="image/jpeg", headers={"x-window": json.dumps(shown.window)})

    @app.put("/grading/tasks/{token}")
    def answer(token: str, given: Answer) -> Progress:
        return session.answer(token, given.answers, given.boxes, given.seconds)

    @app.get("/grading/agreement")
    def agreement(lang: Language = language) -> list[dict[str, Any]]:
        return report_tables(session, lang)

    return app
