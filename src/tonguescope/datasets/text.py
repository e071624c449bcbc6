"""Text as people type it and save it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tonguescope.errors import FormatError

UTF8 = "utf-8-sig"


def tidy_name(cell: str) -> str:
    """One spelling, whatever the letter case, width, spacing, full stop or unseen characters."""
    seen = "".join(letter for letter in unicodedata.normalize("NFKC", cell) if letter.isprintable() or letter.isspace())
    return re.sub(r"[\s_-]+", "_", seen.strip().rstrip(".。").lower())


@contextmanager
def reading(path: Path, encoding: str) -> Iterator[None]:
    """Says what went wrong with a text file."""
    try:
        yield
    except (UnicodeError, LookupError) as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise FormatError(
            f"Cannot read {path} as {encoding}. Name its encoding with --encoding, such as gbk or utf-16."
        ) from error
    except OSError as error:
        raise FormatError(f"Cannot read {path}: {error.strerror}.") from error
