"""A text in every language."""

from collections.abc import Sequence
from dataclasses import dataclass

from tonguescope.language.tags import Language, language_of
from tonguescope.language.traditional_chinese import to_traditional

__all__ = ["Language", "Text"]


@dataclass(frozen=True)
class Text:
    """Written in English and Simplified Chinese. `text["zh-TW"]` and `text["zh-HK"]` are made from the latter."""

    en: str
    zh: str

    def __getitem__(self, tag: str) -> str:
        language = language_of(tag)
        if language == "en":
            return self.en
        return self.zh if language == "zh" else to_traditional(self.zh, language, self.en)

    def __str__(self) -> str:
        return self.en

    def format(self, **parts: object) -> "Text":
        """Fill in the fields. A part that is a Text follows the language; any other stands as it is in all."""

        def filled(language: str) -> str:
            return self[language].format(**{k: v[language] if isinstance(v, Text) else v for k, v in parts.items()})

        return Text(filled("en"), filled("zh"))

    def join(self, parts: Sequence["Text"]) -> "Text":
        return Text(self.en.join(part.en for part in parts), self.zh.join(part.zh for part in parts))
