"""The two files for a device and the JavaScript module, in Chromium, against Python."""

import base64
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import ndonnx as ndx
import numpy as np
import onnx
import pytest
from browsers import frame_of, launch
from playwright.sync_api import expect, sync_playwright
from test_quality import SPOILERS

from benchmarks.browser_reader import CHROMIUM, NODE_MODULES, lay_out, read_in, serving
from recipes.graphs.device import Device
from recipes.graphs.files import write_device_files
from recipes.graphs.steps import graph_of
from recipes.graphs.vectors import expected
from recipes.subjects import Subject, withdraw
from tonguescope import Analyzer
from tonguescope.errors import FormatError
from tonguescope.imaging import jpeg_of, png_of, read_photo
from tonguescope.imaging.backdrop import without_backdrop
from tonguescope.language import PROBLEMS
from tonguescope.models.heads import CUSTOM_NETWORK, SoftmaxHead
from tonguescope.models.manifest import MANIFEST_FILE, Manifest
from tonguescope.models.sessions import Networks
from tonguescope.phantom import Phantom
from tonguescope.signs import FINDINGS
from tonguescope.signs.amending import agreeing
from tonguescope.signs.reading import from_probabilities

ROOT = Path(__file__).parents[1]
ANALYZER = Analyzer()
NEAR = 0.03  # in probability; the two round a few pixels of the crop differently


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not CHROMIUM or not (NODE_MODULES / "onnxruntime-web").is_dir():
        pytest.skip("needs Chromium, and onnxruntime-web in js/node_modules or NODE_PATH")
    folder = lay_out(tmp_path_factory.mktemp("js"))
    command = [sys.executable, "-m", "recipes.graphs", "--out", folder / "models", "--vectors"]
    subprocess.run(command, cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def page(site, pixels):
    (site / "camera.mjpeg").write_bytes(jpeg_of(frame_of(pixels)) * 5)
    with serving(site) as url, sync_playwright() as playwright, launch(playwright, site / "camera.mjpeg") as browser:
        page = browser.new_context(locale="zh-CN").new_page()
        page.goto(url)
        yield page


def assert_same(reading, python):
    """Values and candidates may differ only where Python's own probabilities all but tie."""
    assert (reading["ok"], [problem["code"] for problem in reading["problems"]]) == (python["ok"], python["problems"])
    assert list(reading["findings"]) == list(python["findings"])
    assert (reading["outline"] is None) == (python["outline"] is None)
    if python["outline"]:
        assert np.abs(np.subtract(reading["outline"], python["outline"])).mean() < 0.5
    differing = 0
    for name, theirs in python["findings"].items():
        ours = reading["findings"][name]
        assert ours["probabilities"] == pytest.approx(theirs["probabilities"], abs=NEAR), name
        assert theirs["probabilities"][ours["value"]] > theirs["probabilities"][theirs["value"]] - 2 * NEAR, name
        differing += (ours["candidates"], ours["evidence"]) != (list(theirs["candidates"]), theirs["evidence"])
    assert differing <= 1


def compare(page, pixels):
    reading = read_in(page, png_of(np.ascontiguousarray(pixels)))
    assert_same(reading, expected(ANALYZER, pixels))
    return [problem["code"] for problem in reading["problems"]]


def test_the_module_gives_what_the_test_vectors_hold(site, page):
    script = """async ([photo, picture, matrix, extend]) => {
        const [{ warp }, wanted] = [await import("./src/warp.js"), await decode(picture)];
        const rgb = wanted.data.filter((_, at) => at % 4 < 3);
        const warped = warp(await decode(photo), matrix, wanted.width, wanted.height, extend);
        return rgb.reduce((most, level, at) => Math.max(most, Math.abs(level - warped[at])), 0);
    }"""
    folders = sorted((site / "models" / "vectors").iterdir())
    assert len(folders) == 4
    for folder in folders:
        vector = json.loads((folder / "vector.json").read_text())
        assert_same(read_in(page, (folder / "photo.png").read_bytes()), vector["expected"])
        for name, finding in vector["expected"]["findings"].items():
            if name != "coating_thickness":  # which other findings may narrow
                assert vector["read"][f"findings.{name}"] == pytest.approx(
                    list(finding["probabilities"].values()), abs=NEAR
                )
        files = {file.stem: base64.b64encode(file.read_bytes()).decode() for file in folder.glob("*.png")}
        for name in files.keys() - {"photo"}:
            whole = name == "image"
            matrix = np.linalg.inv(vector["given"]["to_photo"]) if whole else vector["locate"][f"{name}_matrix"]
            assert page.evaluate(script, [files["photo"], files[name], np.ravel(matrix).tolist(), whole]) <= 1


@pytest.mark.parametrize(("code", "spoil"), SPOILERS)
def test_a_fault_is_named_and_withholds_as_in_python(code, spoil, page, pixels):
    # The module takes a camera's frames, and trims no screenshot's bars.
    photo = without_backdrop(read_photo(spoil(pixels)))
    assert compare(page, photo.decoding.pixels) == [code]


def test_a_tongue_that_is_barely_out_is_refused(page, canvas):
    subject = withdraw(Subject(canvas.pixels, {"tongue": canvas.tongue}), 0.45, np.random.default_rng(0))
    assert "tongue_not_out" in compare(page, subject.pixels)


def test_a_small_tongue_gets_a_closer_look(page, pixels):
    small = cv2.resize(pixels, None, fx=0.35, fy=0.35, interpolation=cv2.INTER_AREA)
    wide = cv2.copyMakeBorder(small, 300, 180, 700, 380, cv2.BORDER_REPLICATE)
    assert compare(page, wide + np.random.default_rng(0).integers(0, 2, wide.shape, np.uint8)) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_tongue_on_any_side_reads_as_in_python(seed, page):
    compare(page, np.rot90(Phantom.random(seed).draw().pixels, seed))


def test_candidates_and_contradictions_follow_pythons_rules(site, page):
    signs = json.loads((site / "models" / "metadata.json").read_text(encoding="utf-8"))["findings"]
    rng = np.random.default_rng(0)
    cases = [{key: rng.dirichlet([0.6] * len(s["values"])).tolist() for key, s in signs.items()} for _ in range(150)]
    script = """async ([signs, cases]) => {
        const { grade, agreeing } = await import("./src/findings.js");
        const graded = (outputs) => Object.keys(signs).map((key) => [key, grade(signs[key], 0, outputs[key])]);
        return cases.map((outputs) => agreeing(signs, Object.fromEntries(graded(outputs))));
    }"""
    for case, theirs in zip(cases, page.evaluate(script, [signs, cases]), strict=True):
        findings = {}
        for key, head in ANALYZER.networks.manifest.heads.items():
            probabilities = dict(zip(head.values, case[key], strict=True))
            plausible = {value for value, p in probabilities.items() if p >= head.fit("unknown").conformal_threshold}
            findings[key] = from_probabilities(probabilities, plausible, "agreement", FINDINGS[key].scales)
        for key, finding in agreeing(findings).items():
            assert (theirs[key]["value"], theirs[key]["candidates"]) == (finding.value, list(finding.candidates))
            assert theirs[key]["probabilities"] == pytest.approx(finding.probabilities, abs=1e-3)


@pytest.mark.parametrize("language", ["en", "zh-CN", "zh-TW", "zh-HK"])
def test_it_speaks_every_language(language, page, pixels):
    reading = read_in(page, png_of(cv2.GaussianBlur(pixels, (0, 0), 8)), language)
    color, sign = reading["findings"]["body_color"], FINDINGS["body_color"]
    assert reading["problems"][0]["advice"] == PROBLEMS["blurred"].advice[language]
    assert (color["name"], color["label"]) == (sign.name[language], sign.values[color["value"]][language])


def test_bad_input_gets_a_clear_error_and_odd_shapes_an_answer(page):
    script = """async () => {
        const ready = await reader, said = (promise) => promise.then(({ ok }) => ok, (error) => error.message);
        return Promise.all([
            ready.read(new Image()), ready.read({ data: new Uint8Array(5), width: 2, height: 2 }),
            ready.read(new ImageData(9, 9), "fr"), openReader("nowhere"),
            ready.read(new ImageData(1, 1)), ready.read(new ImageData(3000, 2)),
        ].map(said));
    }"""
    image, short, french, nowhere, *odd = page.evaluate(script)
    assert "ImageData" in image and "ImageData" in short and "zh-HK" in french and "404" in nowhere
    assert odd == [False, False]


def custom_network(image, color):
    """Five scores that depend on both inputs."""
    levels = ndx.mean(image[:, :160, :120, :].astype(ndx.float32), axis=(1, 2)) / 200
    blank = ndx.zeros((1, 4, 80, 80), dtype=ndx.float32)
    grades = ndx.concat([levels[:, :2], color], axis=1) + ndx.asarray([0, 0, 0, 0, 2], dtype=ndx.float32)
    return {"tongue": blank[:, :1, ...], "grades": grades, "centres": blank[:, 1:2, ...], "extents": blank}


def test_a_custom_model_reads_as_in_python(site, page, pixels, tmp_path):
    inputs = {"image": ((1, 320, 320, 3), ndx.uint8), "color": ((1, 3), ndx.float32)}
    arguments = {name: ndx.argument(shape=shape, dtype=dtype) for name, (shape, dtype) in inputs.items()}
    onnx.save(graph_of(custom_network, **arguments), tmp_path / f"{CUSTOM_NETWORK}.onnx")
    ulcer = SoftmaxHead(("no", "yes"), 0, temperature=0.2, conformal_threshold=0.1)
    heads = {"ulcer": ulcer, "body_color": SoftmaxHead(("pale", "light_red", "dark"), 2)}
    Manifest(heads).save(tmp_path / MANIFEST_FILE)
    analyzer = Analyzer(tmp_path)
    write_device_files(analyzer.networks, site / "custom")
    script = "async (photo) => (await openReader('custom/')).read(await decode(photo))"
    reading, python = page.evaluate(script, base64.b64encode(png_of(pixels)).decode()), expected(analyzer, pixels)
    assert_same(reading, python)
    assert reading["findings"]["ulcer"]["name"] == "Ulcer"
    assert reading["findings"]["body_color"]["value"] in FINDINGS["body_color"].groups["dark"]


def test_a_model_that_needs_pythons_measurements_is_refused():
    networks = Networks()
    quick = SoftmaxHead(("no", "yes"), 0, measurements={"coating_coverage": 0.5})
    networks.manifest = replace(networks.manifest, heads={"ulcer": quick})
    with pytest.raises(FormatError, match="`ulcer` rests on measurements"):
        Device(networks)


def test_the_example_page_reads_the_camera_and_asks_only_for_its_own_files(page):
    example, requests = page.context.new_page(), []
    example.on("request", lambda request: requests.append((request.method, request.url)))
    example.goto(page.url + "example/")
    expect(example.get_by_role("status")).to_have_text("照片可用", timeout=120_000)
    expect(example.get_by_role("row")).to_have_count(len(ANALYZER.networks.manifest.heads))
    example.get_by_role("combobox").select_option("en")
    expect(example.get_by_role("row").first).to_contain_text("Body colour", timeout=60_000)
    example.close()
    assert {(method, url.startswith(page.url)) for method, url in requests} == {("GET", True)}


def test_the_docs_example_runs_and_everything_type_checks(site, page, pixels):
    (example,) = re.findall(r"```js\n(.*?)```", (ROOT / "docs" / "javascript.md").read_text(encoding="utf-8"), re.S)
    (site / "example" / "docs.js").write_text(example, encoding="utf-8")
    checked = subprocess.run([NODE_MODULES / ".bin" / "tsc"], cwd=site, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout

    (site / "photo.jpg").write_bytes(jpeg_of(pixels))
    with page.expect_console_message(lambda message: "舌色" in message.text, timeout=120_000):
        page.evaluate("import('./example/docs.js')")


def test_the_docs_list_every_operator(site):
    operators = json.loads((site / "models" / "metadata.json").read_text(encoding="utf-8"))["operators"]
    listed = (ROOT / "docs" / "onnx.md").read_text(encoding="utf-8").split("## Operators")[1].split("##")[0]
    assert set(operators) <= set(re.findall(r"\w+", listed))
