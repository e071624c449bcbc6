"""Versioned JSON for the things that users keep, and files that are written whole or not at all."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from tonguescope.errors import FormatError, TonguescopeError, system_reason
from tonguescope.language.text import Text

if TYPE_CHECKING:
    from pydantic import TypeAdapter

LARGEST_DOCUMENT = 20_000_000  # bytes

TAKEN = Text(
    "{path} exists already. Choose another --out, or remove it.", "{path} 已存在。请换一个 --out，或先删除它。"
)
FOREIGN = Text("This is not a {kind}.", "文件的种类不对。")
UNVERSIONED = Text("This {kind} is damaged: it has no version.", "文件已损坏：没有版本号。")
NEWER = Text(
    "This {kind} has version {version}; upgrade tonguescope to read it.", "文件的版本是 {version}，请先升级本软件。"
)
DAMAGED = Text("This {kind} is damaged at {place}: {why}.", "文件在 {place} 处已损坏。")
TOP = Text("its top", "最外层")
TOO_LARGE = Text("It is over {size} MB, so it is not a {kind}.", "文件超过 {size} MB，种类不对。")
UNREADABLE = Text("Cannot read {path}: {why}.", "无法读取 {path}：{why}。")
IN_FILE = Text("Cannot read {path}. {why}", "无法读取 {path}。{why}")


@cache
def adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter  # slow to import, and most calls store nothing

    return TypeAdapter(kind)


def unfinished_name(target: Path) -> Path:
    """The same each time, so that what a killed run left is written over by the next."""
    return target.with_name(f".{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}.part")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """An error names the file that was asked for, and not its hidden stand-in."""
    try:
        yield
    except OSError as error:
        if error.filename and ".part" not in str(error.filename):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    target = Path(path)
    unfinished = unfinished_name(target)
    try:
        with writing(target):
            yield unfinished
            unfinished.replace(target)
    finally:
        if unfinished.exists():
            unfinished.unlink()


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """Empty at the start, whatever a killed run left, and gone at the end."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which appears at `path` only once it is whole. People's work there is never written over."""
    target = path.resolve()

    def refuse_if_taken() -> None:
        if target.exists() and (target.is_file() or any(child.suffix != ".part" for child in target.iterdir())):
            raise TonguescopeError(TAKEN.format(path=path), "output_exists")

    refuse_if_taken()
    # An empty folder that is there already may be a mount point or the working folder, so it is filled, not replaced.
    in_place = target.exists()
    with (
        writing(path),
        scratch_folder((target if in_place else target.parent) / f".{uuid.uuid4().hex}.part") as unfinished,
    ):
        yield unfinished
        refuse_if_taken()
        if target.exists():
            for child in list(unfinished.iterdir()):
                child.rename(target / child.name)
        else:
            unfinished.rename(target)


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


class Stored:
    """A dataclass that is saved with the name and version of its format."""

    FORMAT: ClassVar[str]
    VERSION: ClassVar[int]
    MIGRATIONS: ClassVar[tuple[Callable[[dict[str, Any]], dict[str, Any]], ...]] = ()  # the steps from version 1 up

    @classmethod
    def upgraded(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Run the migrations that stored JSON still needs."""
        try:
            for migrate in cls.MIGRATIONS[data["version"] - 1 :]:
                data = migrate(data)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            text = DAMAGED.format(kind=cls.FORMAT, place=TOP, why="its version's fields are not there")
            raise FormatError(text, "damaged_file") from error
        return data

    def to_dict(self) -> dict[str, Any]:
        kind: type = type(self)
        return {
            "format": self.FORMAT,
            "version": self.VERSION,
            **adapter(kind).dump_python(self, mode="json"),
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        from pydantic import ValidationError

        if not isinstance(data, dict) or data.get("format") != cls.FORMAT:
            raise FormatError(FOREIGN.format(kind=cls.FORMAT), "wrong_format")
        if not isinstance(data.get("version"), int) or data["version"] < 1:
            raise FormatError(UNVERSIONED.format(kind=cls.FORMAT), "damaged_file")
        if data["version"] > cls.VERSION:
            raise FormatError(NEWER.format(kind=cls.FORMAT, version=data["version"]), "newer_version")
        kind: type = cls
        try:
            loaded: Self = adapter(kind).validate_python(cls.upgraded(data))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or TOP
            raise FormatError(DAMAGED.format(kind=cls.FORMAT, place=place, why=first["msg"]), "damaged_file") from error
        return loaded

    def to_json(self) -> bytes:
        kind: type = type(self)
        fields = adapter(kind).dump_json(self)
        return f'{{"format":"{self.FORMAT}","version":{self.VERSION},'.encode() + fields[1:]

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.to_json() + b"\n")

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        try:
            return cls.from_dict(json.loads(text))
        except (TypeError, ValueError, RecursionError) as error:
            raise FormatError(FOREIGN.format(kind=cls.FORMAT), "wrong_format") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            if Path(path).stat().st_size > LARGEST_DOCUMENT:
                raise FormatError(TOO_LARGE.format(size=LARGEST_DOCUMENT // 10**6, kind=cls.FORMAT), "too_large")
            return cls.from_json(Path(path).read_bytes())
        except OSError as error:
            raise FormatError(UNREADABLE.format(path=os.fspath(path), why=system_reason(error))) from error
        except FormatError as error:
            raise FormatError(IN_FILE.format(path=os.fspath(path), why=error.text), error.code) from error
