import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from shots import encoded

from tonguescope.vocabulary import FINDINGS, PROBLEMS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.S)]


COMMANDS = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("tonguescope ")]
EXAMPLES = [["-c", block] for block in blocks("python")] + [["-m", *shlex.split(line)] for line in COMMANDS]


@pytest.mark.parametrize("arguments", EXAMPLES)
def test_an_example_runs(arguments, pixels, tmp_path):
    (tmp_path / "photos").mkdir()
    for name in ("photo.jpg", "photos/photo.jpg"):
        (tmp_path / name).write_bytes(encoded(pixels, "JPEG", quality=95))
    done = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[target], re.M)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (page, anchor)


def test_every_finding_and_problem_is_documented():
    assert [name for name in FINDINGS if f"`{name}`" not in PAGES[ROOT / "docs" / "findings.md"]] == []
    assert [code for code in PROBLEMS if f"`{code}`" not in PAGES[ROOT / "docs" / "photo-check.md"]] == []
