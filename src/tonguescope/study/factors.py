"""A column that sorts photos into levels: patients, groups, devices or cameras."""

import re
import unicodedata
from array import array
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tonguescope.datasets.tables import is_blank
from tonguescope.datasets.terms import DASHES
from tonguescope.imaging.arrays import Floats

MISSING = -1
CHINESE_ORDINALS = str.maketrans("一二三四五六七八九甲乙丙丁戊", "12345678912345")
# A leading zero or a sixteenth digit marks an identifier. A comma before three digits may part thousands.
NUMBER = re.compile(r"(?!(?:\D*\d){16})[+-]?(0|[1-9]\d*)(\.\d+|,\d\d?)?([eE][+-]\d\d?)?", re.ASCII)


def number_in(cell: str) -> float | None:
    """The number that a cell plainly holds, however a spreadsheet spelled it."""
    spelled = unicodedata.normalize("NFKC", cell).translate(DASHES)
    return float(spelled.replace(",", ".")) if NUMBER.fullmatch(spelled) else None


@lru_cache(maxsize=256)
def level_key(cell: str) -> str:
    """One spelling of a level, whatever its letter case, width, spacing or full stop, and whether 1 or 1.0."""
    words = unicodedata.normalize("NFKC", cell).translate(DASHES).casefold().split()
    spelled = "".join(filter(str.isprintable, " ".join(words)))
    spelled = spelled.rstrip(".。") or spelled
    return spelled if (number := number_in(spelled)) is None else f"{number:.15g}"


def natural_order(name: str) -> list[str | int]:
    """A sort key by which week 2 comes before week 10, and 甲组 before 乙组."""
    parts = re.split(r"(\d{1,18})", level_key(name).translate(CHINESE_ORDINALS))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


class Factor:
    """Gathers one cell a photo. Levels are numbered as they first appear, and keep their first spelling."""

    def __init__(self, key: Callable[[str], str] = level_key) -> None:
        self._key = key
        self._codes = array("i")
        self._by_key: dict[str, int] = {}
        self.levels: list[str] = []

    def add(self, cell: str) -> None:
        code = self._by_key.setdefault(self._key(cell), len(self.levels))
        if code == len(self.levels):
            self.levels.append(cell)
        self._codes.append(code)

    @property
    def known(self) -> list[int]:
        """The levels that are not placeholders. A dash is one, except beside a plus sign, where it means negative."""
        has_plus = "+" in self._by_key
        return [
            code for key, code in self._by_key.items() if not is_blank(self.levels[code]) or (has_plus and key == "-")
        ]

    def codes(self) -> Floats:
        """Each photo's level, or MISSING."""
        codes = np.array(self._codes, np.intp)
        return np.where(np.isin(codes, self.known), codes, MISSING)
