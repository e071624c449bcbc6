"""Versioned JSON for the things that users keep, and files that are written whole or not at all."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from tonguescope.errors import FormatError, TonguescopeError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

LARGEST_DOCUMENT = 20_000_000  # bytes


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
            raise TonguescopeError(f"{path} exists already. Choose another --out, or remove it.")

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
            raise FormatError(f"This is not a {cls.FORMAT}.")
        if not isinstance(data.get("version"), int) or data["version"] < 1:
            raise FormatError(f"This {cls.FORMAT} is damaged: it has no version.")
        if data["version"] > cls.VERSION:
            raise FormatError(f"This {cls.FORMAT} has version {data.get('version')!r}; upgrade tonguescope to read it.")
        kind: type = cls
        try:
            loaded: Self = adapter(kind).validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            raise FormatError(
                f"This {cls.FORMAT} is damaged at {'.'.join(map(str, first['loc'])) or 'its top'}: {first['msg']}."
            ) from error
        return loaded

    def to_json(self) -> bytes:
        kind: type = type(self)
        return f'{{"format":"{self.FORMAT}","version":{self.VERSION},'.encode() + adapter(kind).dump_json(self)[1:]

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.to_json() + b"\n")

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        try:
            return cls.from_dict(json.loads(text))
        except (TypeError, ValueError, RecursionError) as error:
            raise FormatError(f"This is not a {cls.FORMAT}.") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            if Path(path).stat().st_size > LARGEST_DOCUMENT:
                raise FormatError(f"It is over {LARGEST_DOCUMENT // 10**6} MB, so it is not a {cls.FORMAT}.")
            return cls.from_json(Path(path).read_bytes())
        except OSError as error:
            raise FormatError(f"Cannot read {os.fspath(path)}: {error.strerror}.") from error
        except FormatError as error:
            raise FormatError(f"Cannot read {os.fspath(path)}. {error}") from error
