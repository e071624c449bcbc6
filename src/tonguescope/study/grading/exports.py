"""The files that `train`, `evaluate` and people read in a grading folder. All are made from its database."""

import json
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tonguescope.datasets.samples import CONSENSUS
from tonguescope.datasets.table_writers import csv_writer
from tonguescope.errors import TonguescopeError, system_reason
from tonguescope.language import Text
from tonguescope.language.grading import MESSAGES
from tonguescope.language.study_messages import MESSAGES as STUDY_MESSAGES
from tonguescope.study.columns import Row
from tonguescope.study.grading.agreement import Agreement, agreements, graded_findings, settlements
from tonguescope.study.grading.rubric import LOOK_COLUMNS, Rubric
from tonguescope.study.grading.session import Session
from tonguescope.study.grading.store import Entry, Look, Looks

# After each export the thread rests this many times as long as the export took, so that the raters never wait on it.
REST = 20
RETRY_SECONDS = 3


def export(session: Session) -> None:
    """Write grades.csv, looks.csv, agreement.csv and, if there are boxes, boxes.json."""
    store, rubric, every = session.store, session.rubric, session.looks()
    looks = {turn: look for turn, look in every.items() if turn.sha256 in session.catalog.present}
    findings, photos = graded_findings(every, rubric), store.photos
    carried = list(dict.fromkeys(name for entry in photos.values() for name in entry.columns))
    tables: dict[str, tuple[list[str], Iterable[Row]]] = {
        "grades": (["photo", "rater", *carried, *findings], grade_rows(looks, photos)),
        "looks": (["photo", "rater", *findings, *LOOK_COLUMNS], look_rows(every, photos)),
        "agreement": (list(Agreement.__annotations__), agreement_rows(every, rubric)),
    }
    store.outputs.check_closed()
    with store.outputs.staging() as staged:
        for name, (columns, rows) in tables.items():
            with csv_writer(staged / f"{name}.csv", dict.fromkeys(columns, str)) as write:
                for row in rows:
                    write(row)
        if (boxes := coco_boxes(looks, photos))["annotations"]:
            (staged / "boxes.json").write_text(json.dumps(boxes), "utf-8")


def grade_rows(looks: Looks, photos: dict[str, Entry]) -> Iterator[Row]:
    """A row for each rater's first look at a photo, and one for what was settled."""
    given = [(turn.sha256, turn.rater, look.answers) for turn, look in looks.items() if turn.occasion == "first"]
    given += [(sha256, CONSENSUS, values) for sha256, values in settlements(looks).items()]
    boxed = {turn.sha256 for turn, look in looks.items() if look.size}
    for sha256, rater, answers in sorted(given, key=lambda row: (photos[row[0]].path, row[1] == CONSENSUS, row[1])):
        # A photo that could not be graded may not even be readable, and `train` would then refuse the folder.
        if any(answers.values()) or sha256 in boxed:
            yield {"photo": photos[sha256].path, "rater": rater, **photos[sha256].columns, **answers}


def look_rows(looks: Looks, photos: dict[str, Entry]) -> Iterator[Row]:
    for turn, look in looks.items():
        boxes = json.dumps(look.boxes, ensure_ascii=False) if look.boxes else ""
        record = {"seconds": look.seconds, "time": look.time, "boxes": boxes, **turn._asdict()}
        yield {"photo": photos[turn.sha256].path, **look.answers, **record}


def agreement_rows(looks: Looks, rubric: Rubric) -> Iterator[Row]:
    return (vars(found) | {"raters": "|".join(found.raters)} for found in agreements(looks, rubric))


def coco_boxes(looks: Looks, photos: dict[str, Entry]) -> dict[str, list[Any]]:
    """One set of boxes a photo, as COCO. For each kind it is that of the rater who drew the median number.

    COCO cannot say that a kind was not looked for, so a photo is listed only once it has been searched for all.
    """
    drawn: dict[str, list[Look]] = defaultdict(list)
    for turn, look in looks.items():
        if turn.occasion == "first" and look.size:
            drawn[turn.sha256].append(look)
    kinds = sorted({kind for each in drawn.values() for look in each for kind, boxes in look.boxes.items() if boxes})
    images: list[Row] = []
    annotations: list[Row] = []
    for sha256, each in drawn.items():
        sets = [[boxes for look in each if (boxes := look.boxes.get(kind)) is not None] for kind in kinds]
        if not all(sets):
            continue
        width, height = each[0].size or (0, 0)
        images.append({"id": len(images) + 1, "file_name": photos[sha256].path, "width": width, "height": height})
        for category, choices in enumerate(sets, 1):
            for left, top, right, bottom in sorted(choices, key=len)[len(choices) // 2]:
                box = [left, top, round(right - left, 1), round(bottom - top, 1)]
                ids = {"id": len(annotations) + 1, "image_id": len(images), "category_id": category}
                annotations.append({**ids, "bbox": box, "area": round(box[2] * box[3], 2), "iscrowd": 0})
    categories = [{"id": number, "name": kind} for number, kind in enumerate(kinds, 1)]
    return {"images": images, "annotations": annotations, "categories": categories}


@contextmanager
def exporting(session: Session, report: Callable[[Text], None]) -> Iterator[None]:
    """Keep the files up to date from a thread, and write them once more at the end."""
    stopping, failure = threading.Event(), None

    def attempt() -> None:
        nonlocal failure
        earlier, failure = failure, None
        try:
            export(session)
        except TonguescopeError as error:
            failure = error.text
        except OSError as error:
            failure = MESSAGES["export_failed"].format(reason=system_reason(error))
        except sqlite3.Error as error:
            failure = MESSAGES["export_failed"].format(reason=error)
        if failure and (failure != earlier or stopping.is_set()):
            report(failure)
        while session.store.outputs.kept:
            kept = session.store.outputs.kept.pop()
            report(STUDY_MESSAGES[kept.why].format(name=kept.name, copy=kept.copy))

    def keep_up() -> None:
        while session.changed.wait() and not stopping.is_set():
            session.changed.clear()
            started = time.perf_counter()
            attempt()
            if failure:
                session.changed.set()
            if stopping.wait(RETRY_SECONDS if failure else REST * (time.perf_counter() - started)):
                return

    session.changed.set()
    (thread := threading.Thread(target=keep_up, daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        session.changed.set()
        thread.join()
        attempt()
