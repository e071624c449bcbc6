"""The grading folder's database. A look is on disk before the rater sees the next photo."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from tonguescope.datasets.grade_tables import GRADING_STATE
from tonguescope.study.database import open_database
from tonguescope.study.outputs import Outputs

VERSION = 1
# Whatever may hold a file's name is stored as JSON, because that may not be valid Unicode.
SCHEMA = """
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS photos (sha256 TEXT PRIMARY KEY, photo TEXT);
CREATE TABLE IF NOT EXISTS looks (
    rater TEXT, sha256 TEXT, occasion TEXT, look TEXT, PRIMARY KEY (rater, sha256, occasion)
)
"""
MOST_STEPS_UP = 2  # a photo that lies further from the folder is unlikely to move with it

Occasion: TypeAlias = Literal["first", "repeat", "settled"]


@dataclass
class Entry:
    """A photo to grade. It is known by its content, so its grades follow it when it is renamed."""

    path: str  # from the grading folder, or absolute
    stamp: list[int]  # its size and times when it was last checksummed
    columns: dict[str, str] = field(default_factory=dict)  # those of the list's that `train` reads
    sureness: dict[str, float] = field(default_factory=dict)  # by the versions of the models that gave it


class Turn(NamedTuple):
    rater: str
    sha256: str
    occasion: Occasion


@dataclass(frozen=True)
class Look:
    answers: dict[str, str]  # empty text where the rater could not tell
    # Left, top, right and bottom in the upright photo, by kind. None where the photo could not be graded.
    boxes: dict[str, list[list[float]] | None]
    size: list[int] | None  # of the upright photo, if boxes were asked for
    seconds: float
    time: str


Looks: TypeAlias = dict[Turn, Look]


class Store:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self.folder = db, folder.resolve()
        self.outputs = Outputs(folder, db)
        self._settings = {name: json.loads(value) for name, value in db.execute("SELECT * FROM settings")}
        self.photos = {sha256: Entry(**json.loads(photo)) for sha256, photo in db.execute("SELECT * FROM photos")}
        rows = db.execute("SELECT * FROM looks ORDER BY rowid")
        self.looks: Looks = {Turn(*turn): Look(**json.loads(look)) for *turn, look in rows}
        self.seed: str = self.setting("seed", None) or self.keep("seed", secrets.token_hex(16))

    def setting(self, name: str, default: Any) -> Any:
        return self._settings.get(name, default)

    def keep(self, name: str, value: Any) -> Any:
        self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))
        self._settings[name] = value
        return value

    def save_photos(self) -> None:
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute("DELETE FROM photos")
            rows = ((sha256, json.dumps(vars(entry))) for sha256, entry in self.photos.items())
            self._db.executemany("INSERT INTO photos VALUES (?, ?)", rows)

    def save_look(self, turn: Turn, look: Look) -> None:
        self._db.execute("INSERT OR REPLACE INTO looks VALUES (?, ?, ?, ?)", (*turn, json.dumps(vars(look))))
        self.looks.pop(turn, None)  # so that the looks stay in the order in which they were last saved
        self.looks[turn] = look

    def path_to(self, file: Path) -> str:
        """How the folder's files name a file: relative to the folder if it is near, so that both can move."""
        absolute = file.parent.resolve() / file.name
        if absolute.is_relative_to([self.folder, *self.folder.parents][: MOST_STEPS_UP + 1][-1]):
            return os.path.relpath(absolute, self.folder).replace(os.sep, "/")
        return absolute.as_posix()


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    folder.mkdir(parents=True, exist_ok=True)
    with open_database(folder / GRADING_STATE, SCHEMA, VERSION) as db:
        yield Store(db, folder)
