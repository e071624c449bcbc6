import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
from commands import COMMAND, succeed
from servers import running
from shots import encoded

from tonguescope.datasets import labelme
from tonguescope.datasets.annotation import Annotation, Shape
from tonguescope.language import PROBLEMS
from tonguescope.models.sessions import SHIPPED
from tonguescope.phantom import Phantom
from tonguescope.signs import FINDINGS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
# .ci/run installs and tests with these. The last rebuilds the networks, as tests/test_rebuilding.py does.
RUN_ELSEWHERE = ("python3 -m venv", "uv ", "python -m recipes", "python -m benchmarks")


def blocks(language, text):
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def test_no_example_escapes_these_tests():
    assert {kind for text in PAGES.values() for kind in re.findall(r"```(\w+)", text)} == {"sh", "python", "js", "csv"}


@pytest.fixture(scope="module")
def files(tmp_path_factory, pixels):
    """What the examples name."""
    folder, rows = tmp_path_factory.mktemp("examples"), []
    for name in ("photos", "boxes"):
        (folder / name).mkdir()
    (folder / "photo.jpg").write_bytes(encoded(pixels, "JPEG", quality=95))
    for seed in range(24):
        drawn = Phantom(width=200, petechiae=4 * (seed % 2), length=1 + seed / 100, seed=seed).draw().pixels
        (photo := folder / "photos" / f"{seed}.jpg").write_bytes(encoded(drawn, "JPEG", quality=95))
        rows.append(f"photos/{seed}.jpg,P{seed // 2},{'yes' if seed % 2 else 'no'}")
        box = Shape.of("ulcer", np.array([(150, 150), (180, 180)]))
        labelme.write([Annotation(photo, (0, 0), (box,))], [], folder / "boxes")
    for file in (folder / "boxes").iterdir():
        file.write_text(file.read_text().replace('"imagePath": "', '"imagePath": "../photos/'))
    header = blocks("csv", PAGES[ROOT / "docs" / "your-own-model.md"])[0].splitlines()[0]
    for name, lines in (("grades", rows[:18]), ("others", rows[18:]), ("list", rows[:3])):
        (folder / f"{name}.csv").write_text("\n".join([header, *lines]))
    (folder / "arms.csv").write_text(blocks("csv", PAGES[ROOT / "docs" / "comparing.md"])[0])
    return folder


def run_command(words, folder):
    if words[:2] == ["tonguescope", "serve"]:
        with running(folder / "records", *words[2:]) as (_, url):
            assert httpx.get(url, trust_env=False, follow_redirects=True).status_code == 200
    elif words[:2] == ["tonguescope", "grade"]:
        command = [*COMMAND, *words[1:], "--port", "0", "--no-browser"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                url = re.search(r"http://\S+", process.stdout.readline())[0]
                assert httpx.get(url, trust_env=False, follow_redirects=True).status_code == 200
            finally:
                process.kill()
    elif words[0] == "curl":
        with running(folder / "records") as (_, url):
            here = [word.replace("http://127.0.0.1:8736/", url) for word in words]
            answer = subprocess.check_output([*here, "--noproxy", "*"], cwd=folder)
        assert json.loads(answer)["quality"]["ok"]
    else:
        assert words[0] == "tonguescope"
        succeed(*words[1:], *["--effort", "0.005"] * (words[1] == "train"), cwd=folder)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("```(sh|python)", PAGES[page])], ids=lambda p: p.name
)
def test_a_pages_examples_run_in_order(page, files, tmp_path):
    if page.name == "your-own-model.md" and not find_spec("torch"):
        pytest.skip("needs the train extra")
    folder = shutil.copytree(files, tmp_path / "here")
    for line in "".join(blocks("sh", PAGES[page])).splitlines():
        if not line.startswith(RUN_ELSEWHERE):
            run_command(shlex.split(line), folder)
    for block in blocks("python", PAGES[page]):
        subprocess.run([sys.executable, "-X", "utf8", "-c", block], cwd=folder, check=True)


@pytest.mark.skipif("NODE_PATH" not in os.environ, reason="needs Node.js, and onnxruntime-web in NODE_PATH")
def test_the_javascript_example_finds_the_same_tongue(canvas, tmp_path):
    shutil.copy(SHIPPED / "frame.onnx", tmp_path)
    (tmp_path / "frame.rgb").write_bytes(cv2.resize(canvas.pixels, (192, 192), interpolation=cv2.INTER_AREA).tobytes())
    (tmp_path / "example.js").write_text(blocks("js", PAGES[ROOT / "docs" / "onnx.md"])[0])
    printed = json.loads(subprocess.check_output(["node", "example.js"], cwd=tmp_path))
    assert printed == {"found": True, "share": pytest.approx(canvas.tongue.mean(), abs=0.01)}


def test_the_readmes_give_the_same_commands_and_figures():
    english, chinese = (PAGES[ROOT / name] for name in ("README.md", "README.zh.md"))
    assert blocks("sh", english) == blocks("sh", chinese)
    assert set(re.findall(r"\d+\.\d+", english)) == set(re.findall(r"\d+\.\d+", chinese))


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[target], re.M)
                assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], (
                    page,
                    anchor,
                )


def test_every_finding_and_problem_is_documented():
    assert [name for name in FINDINGS if f"`{name}`" not in PAGES[ROOT / "docs" / "findings.md"]] == []
    assert [code for code in PROBLEMS if f"`{code}`" not in PAGES[ROOT / "docs" / "photo-check.md"]] == []
