"""Replacing a folder's output files all together, without losing what someone changed in them."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from tonguescope.datasets.files import sha256_of
from tonguescope.stored import scratch_folder, writing
from tonguescope.study.refusals import refusal

WRITTEN_TABLE = "CREATE TABLE IF NOT EXISTS written (name TEXT, sha256 TEXT, PRIMARY KEY (name, sha256))"


@dataclass(frozen=True)
class Kept:
    """An output that was set aside, in place of being written over."""

    name: str
    copy: str
    why: Literal["edited", "earlier"]


class Outputs:
    """The database's `written` table holds the checksum of each file as we wrote it."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self._folder, self._db = folder, db
        self.kept: list[Kept] = []

    def check_closed(self, names: Iterable[str] = ()) -> None:
        """Raise if one of these files, or one that we wrote, cannot be replaced. Excel on Windows locks its files."""
        for path in (self._folder / name for name in {*names, *self.written()}):
            try:
                path.open("r+b").close()
            except PermissionError as error:
                raise refusal("output_in_use", path=path) from error
            except FileNotFoundError:
                continue

    @contextmanager
    def staging(self, keep_earlier: Collection[str] = ()) -> Iterator[Path]:
        """A folder to fill. Its files then take the place of the last ones: all of them, or none.

        `keep_earlier` names files to set aside even if untouched. It is read only at the end.
        """
        with writing(self._folder), scratch_folder(self._folder / ".outputs.part") as scratch:
            (staged := scratch / "new").mkdir()
            yield staged
            self._publish(staged, scratch, keep_earlier)

    def written(self) -> dict[str, set[str]]:
        """The checksums that are ours, by file."""
        written: dict[str, set[str]] = {}
        for name, sha256 in self._db.execute("SELECT name, sha256 FROM written"):
            written.setdefault(name, set()).add(sha256)
        return written

    def _publish(self, staged: Path, trash: Path, keep_earlier: Collection[str]) -> None:
        new = {path.relative_to(staged).as_posix(): sha256_of(path) for path in staged.rglob("*") if path.is_file()}
        written, moves, kept = self.written(), [], []
        for number, name in enumerate(sorted(new.keys() | written.keys())):
            if not (path := self._folder / name).exists():
                continue
            content = sha256_of(path)
            # A page is for reading, and holds nothing that the tables lack.
            is_ours = content in (*written.get(name, ()), new.get(name)) or path.suffix == ".html"
            if is_ours and name not in keep_earlier:
                moves.append((path, trash / str(number)))
            elif name in new:
                why: Literal["edited", "earlier"] = "edited" if name in written and not is_ours else "earlier"
                copies = (f"{path.stem}.{why}-{index}{path.suffix}" for index in count(1))
                kept.append(Kept(name, next(copy for copy in copies if not (self._folder / copy).exists()), why))
                moves.append((path, self._folder / kept[-1].copy))
        # Both the old and the new checksums count as ours until the files have moved, so a kill misleads no later run.
        self._db.executemany("INSERT OR IGNORE INTO written VALUES (?, ?)", new.items())
        move_all([*moves, *((staged / name, self._folder / name) for name in new)])
        outdated = [(name, sha256) for name in written for sha256 in written[name] if new.get(name) != sha256]
        self._db.executemany("DELETE FROM written WHERE name = ? AND sha256 = ?", outdated)
        self.kept += kept


def move_all(moves: list[tuple[Path, Path]]) -> None:
    """Move each file, or if one will not move, put the others back."""
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except BaseException as error:
        for origin, moved in reversed(done):
            moved.replace(origin)
        if isinstance(error, PermissionError):
            raise refusal("output_in_use", path=moves[len(done)][0]) from error
        raise
