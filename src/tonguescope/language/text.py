"""A term in both languages."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Language: TypeAlias = Literal["en", "zh"]


@dataclass(frozen=True)
class Text:
    en: str
    zh: str

    def __getitem__(self, language: str) -> str:
        return {"en": self.en, "zh": self.zh}[language]

    def __str__(self) -> str:
        return self.en

    def format(self, **parts: "Text | str | float") -> "Text":
        def filled(language: str) -> str:
            return self[language].format(**{k: v[language] if isinstance(v, Text) else v for k, v in parts.items()})

        return Text(filled("en"), filled("zh"))

    def join(self, parts: "list[Text]") -> "Text":
        return Text(self.en.join(part.en for part in parts), self.zh.join(part.zh for part in parts))
