"""Language tags, as people, browsers and operating systems spell them."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

Language: TypeAlias = Literal["en", "zh", "zh-CN", "zh-TW", "zh-HK"]

# Each language under its own name, by the tag that `language_of` gives.
LANGUAGE_NAMES: dict[Language, str] = {
    "en": "English",
    "zh": "简体中文",
    "zh-TW": "繁體中文（台灣）",
    "zh-HK": "繁體中文（香港）",
}


@lru_cache(256)
def language_of(tag: str, default: Language | None = None) -> Language:
    """Normalise a tag such as `zh_TW.UTF-8`, `zh-Hans-CN` or `en-GB` to `en`, `zh`, `zh-TW` or `zh-HK`.

    Any other language gives `default`, or raises ValueError if there is none.
    """
    first, *rest = re.split(r"[-_.@]", tag.strip().lower())
    if first == "en":
        return "en"
    if first != "zh":
        if default:
            return default
        raise ValueError(f"There is no language {tag!r}. Choose en, zh, zh-CN, zh-TW or zh-HK.")
    if "hans" in rest:
        return "zh"
    if "hk" in rest or "mo" in rest:
        return "zh-HK"
    return "zh-TW" if "tw" in rest or "hant" in rest else "zh"


def html_lang(tag: str) -> str:
    """The value of a page's `lang` attribute, by which a browser chooses each region's character forms."""
    language = language_of(tag)
    return "zh-Hans" if language == "zh" else language
