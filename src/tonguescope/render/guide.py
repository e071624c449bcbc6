"""The illustrated guide to the signs and to taking photos, as Markdown or as one self-contained page."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from tonguescope.language import PROBLEMS, Language, Text, html_lang
from tonguescope.language.added_signs import ADDED_SIGNS
from tonguescope.language.customary import ORDER
from tonguescope.language.guide import GUIDE, SIGN_NOTES
from tonguescope.language.phrases import PHRASES, SPACE
from tonguescope.render.observation import DEVIATED_FROM
from tonguescope.render.pages import data_url, markdown_table, template
from tonguescope.signs import FINDINGS
from tonguescope.signs.sign import Part, Sign

PICTURES = Path(__file__).parent / "assets" / "guide"  # drawn by recipes/guide.py
PICTURES_IN_A_ROW = 4


def picture_path(*names: str) -> Path:
    """The picture of a finding's value, or of a problem."""
    return PICTURES / f"{'-'.join(names)}.webp"


def guide_markdown(language: Language, link_to: Callable[[Path], str]) -> str:
    words = {key: text.format(degrees=DEVIATED_FROM)[language] for key, text in GUIDE.items()}

    def image(name: Text, *names: str) -> str:
        return f"![{name[language]}]({link_to(path)})" if (path := picture_path(*names)).exists() else ""

    def section(sign: Sign[Any]) -> list[str]:
        texts = [text for text in (sign.explanation, SIGN_NOTES.get(sign.key)) if text and text.en]
        columns = [(name[language], image(name, sign.key, value)) for value, name in sign.values.items()]
        groups = (columns[start : start + PICTURES_IN_A_ROW] for start in range(0, len(columns), PICTURES_IN_A_ROW))
        tables = [markdown_table([name for name, _ in group], [[cell for _, cell in group]]) for group in groups]
        return [f"### {sign.name[language]}", SPACE.join(texts)[language], *tables]

    signs = [FINDINGS[key] for key in dict.fromkeys([*ORDER, *FINDINGS]) if key in FINDINGS]
    blocks = [
        f"# {words['title']}",
        words["opening"],
        f"## {words['line']}",
        words["line_text"],
        words["evidence_text"],
    ]
    for part in get_args(Part):
        blocks += [f"## {words[part]}", *(block for sign in signs if sign.part == part for block in section(sign))]
    added = [(sign.name[language], sign.explanation[language]) for sign in ADDED_SIGNS.values()]
    problems = [(image(p.name, code), p.name[language], p.advice[language]) for code, p in PROBLEMS.items()]
    blocks += [
        f"## {words['added']}",
        words["added_text"],
        markdown_table((words["name"], PHRASES["meaning"][language]), added),
        f"## {words['photos']}",
        words["photos_text"],
        markdown_table((words["example"], words["problem"], words["advice"]), problems),
    ]
    return "\n\n".join(blocks) + "\n"


@lru_cache(8)
def guide_page(language: Language = "en", manual: str = "") -> str:
    """The guide as an HTML page that needs no other file.

    manual: Markdown to put first, in English or Simplified Chinese. Its links become plain text, and its pictures go.
    """
    from markdown_it import MarkdownIt

    guide = guide_markdown(language, lambda path: data_url(path.read_bytes(), "image/webp"))
    first = manual if language == "en" else Text("", manual)[language]
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(f"{first}\n\n{guide}")
    contents = []
    for index, token in enumerate(tokens):
        if token.children:
            token.children = [
                child
                for child in token.children
                if not child.type.startswith("link") and str(child.attrs.get("src", "data:")).startswith("data:")
            ]
        if token.type == "heading_open" and token.tag in ("h1", "h2"):
            token.attrSet("id", f"part-{index}")
            contents.append((f"part-{index}", token.tag, tokens[index + 1].content))
    body = parser.renderer.render(tokens, parser.options, {})
    return template("guide.html").render(language=html_lang(language), contents=contents, body=body)
