"""The spellings by which a patient is found."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import islice, product

from anyascii import anyascii

from tonguescope.clinic.patient import Patient
from tonguescope.language.traditional_chinese import HAN

MOST_WORDS = 8
# A character may have several readings, and a surname's is often not the commonest.
MOST_READINGS, MOST_SPELLINGS = 3, 81


@cache
def simplifier() -> Callable[[str], str]:
    from opencc import OpenCC  # its dictionaries are slow to load, and only Chinese names need them

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def words_of(text: str) -> list[str]:
    """Split into words that have lost their case, accents, full-width and Traditional forms and punctuation."""
    text = "".join(letter for letter in unicodedata.normalize("NFKC", text) if letter.isalnum() or letter.isspace())
    text = re.sub(f"{HAN}+", lambda run: simplifier()(run[0]), text)
    folded = "".join(letter if re.match(HAN, letter) else anyascii(letter) or letter for letter in text).casefold()
    return [word for part in folded.split() if (word := "".join(filter(str.isalnum, part)))]


def canonical(text: str) -> str:
    """One spelling of a name or a number, whatever the order of its words."""
    words = words_of(text)
    return "".join(words if re.search(HAN, text) else sorted(words))


def romanized(name: str) -> list[str]:
    """A Chinese name in pinyin, and as its initials."""
    if not (characters := re.findall(HAN, name)):
        return []
    from pypinyin import Style, pinyin  # slow to import

    readings = [found[:MOST_READINGS] for found in pinyin(characters, style=Style.NORMAL, heteronym=True)]
    spellings = list(islice(product(*readings), MOST_SPELLINGS))
    whole = ["".join(syllables) for syllables in spellings]
    # ü is typed as v or as u.
    return [*whole, *(word.replace("v", "u") for word in whole), *("".join(s[0] for s in one) for one in spellings)]


def search_text(patient: Patient) -> str:
    """Every spelling, each between spaces."""
    name, number = words_of(patient.name), "".join(words_of(patient.number))
    spellings = [*name, "".join(name), *romanized("".join(name)), number, *re.findall(r"[1-9]\d*", patient.number)]
    return f" {' '.join(dict.fromkeys(filter(None, spellings)))} "
