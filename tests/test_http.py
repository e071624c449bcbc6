"""The HTTP API, as an app's developer meets it."""

import io
import json
import os
import shutil
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import jsonschema_rs
import numpy as np
import pytest
from browsers import CHROMIUM
from fastapi.testclient import TestClient
from PIL import Image
from playwright.sync_api import sync_playwright
from servers import running
from shots import encoded

import tonguescope
from tonguescope import Analysis, Profile, TonguescopeError, render
from tonguescope.calibration.mapping import Mapping
from tonguescope.language import PROBLEMS
from tonguescope.signs import FINDINGS, MARKS
from tonguescope.web.app import create_app
from tonguescope.web.listening import listen

ROUTES = ("analyze", "analyze-frames", "check", "picture", "report")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    return TestClient(create_app(tmp_path_factory.mktemp("records"), tonguescope.Analyzer()), "http://localhost")


@pytest.fixture(scope="module")
def photo(pixels):
    return ("photo", encoded(pixels))


@pytest.fixture(scope="module")
def schema(client):
    return client.get("/openapi.json").json()


def conforms(answer, name, schema):
    jsonschema_rs.validate({"$ref": f"#/components/schemas/{name}", "components": schema["components"]}, answer)
    return True


def test_a_language_adds_words_and_changes_nothing_else(client, photo, result, schema):
    answer = client.post("/v1/analyze?lang=zh", files=[photo]).json()
    assert answer["description"] == render.describe(result, "zh")
    assert {name: finding["label"] for name, finding in answer["findings"].items()} == {
        name: FINDINGS[name].values[finding.value].zh for name, finding in result.findings.items()
    }
    assert [one["pattern"] for one in answer["traditional_reading"]] == list(render.traditional_reading(result))
    assert Analysis.from_dict(answer) == result
    assert conforms(answer, "AnalysisDocument", schema)


def test_advice_comes_in_the_language_asked_for(client, schema):
    blank = ("photo", encoded(np.full((90, 90, 3), 128, np.uint8)))
    answer = client.post("/v1/check?lang=zh-Hant-TW", files=[blank]).json()
    assert answer["problems"][0]["text"] == PROBLEMS[answer["problems"][0]["code"]].advice["zh-TW"]
    assert conforms(answer, "CheckDocument", schema)


def test_the_picture_and_the_report_are_pythons(client, photo, pixels, result):
    picture = client.post("/v1/picture?lang=zh", files=[photo])
    drawn = np.asarray(render.annotate(pixels, result, "zh"), float)
    assert picture.headers["content-type"] == "image/jpeg"
    assert abs(np.asarray(Image.open(io.BytesIO(picture.content))) - drawn).mean() < 2
    report = client.post("/v1/report", files=[photo], data={"lang": "zh", "remark": "<b>复诊"})
    assert report.headers["content-type"].startswith("text/html")
    assert report.text == render.report(pixels, result, "zh", remark="<b>复诊")


def test_an_outline_a_profile_and_a_baseline_are_taken_as_text_or_files(client, photo, pixels, result):
    profile = Profile("warm lamp", "chart", Mapping.of(np.diag([0.9, 1, 1.1])))
    outline = result.tongue.outline[::4]
    parts = {
        "outline": json.dumps(outline),
        "profile": profile.to_json().decode(),
        "baseline": result.to_json().decode(),
    }
    expected = tonguescope.Analyzer(profile=profile).analyze(pixels, outline=outline, baseline=result).to_dict()
    assert client.post("/v1/analyze", files=[photo], data=parts).json() == expected
    assert client.post("/v1/analyze", files=[photo, *parts.items()]).json() == expected
    assert client.post("/v1/analyze", files=[photo]).json() == result.to_dict()


def test_frames_are_pooled(client, photo, pixels, result, schema):
    answer = client.post("/v1/analyze-frames", files=[("photo", encoded(pixels // 12)), photo]).json()
    assert answer == replace(result, burst=tonguescope.Burst(2, (1,), 1)).to_dict()
    assert conforms(answer, "AnalysisDocument", schema)


def test_an_option_in_the_form_is_honoured(client, photo):
    answer = client.post("/v1/check", files=[photo], data={"whole_face": "true"}).json()
    assert [problem["code"] for problem in answer["problems"]] == ["no_face"]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("query", "data", "files", "says"),
    [
        ("?wholeface=true", {}, [], "wholeface: this route does not take it"),
        ("", {"wholeface": "true"}, [], "wholeface: this route does not take it"),
        ("", {}, [("mask", b"x")], "mask: this route does not take it"),
        ("?whole_face=true", {"whole_face": "false"}, [], "whole_face: give it only once"),
        ("", {"whole_face": "perhaps"}, [], "whole_face"),
        ("?lang=fr", {}, [], "lang"),
        ("", {"profile": "{}"}, [], "profile: "),
    ],
)
def test_nothing_passes_silently(route, query, data, files, says, client):
    answer = client.post(f"/v1/{route}{query}", data=data, files=[("photo", b"x"), *files])
    assert (answer.status_code, answer.json()["detail"][: len(says)]) == (422, says)


@pytest.mark.parametrize("route", [route for route in ROUTES if route != "analyze-frames"])
def test_a_second_photo_is_refused(route, client, photo):
    answer = client.post(f"/v1/{route}", files=[photo, photo])
    assert answer.status_code == 422 and "/v1/analyze-frames" in answer.json()["detail"]


@pytest.mark.parametrize("outline", ["[[1, 2], [3]]", "[[1, NaN]]", "[]", '{"x": 1}', "[[1e300, 0], [0, 0], [0, 9]]"])
def test_a_bad_outline_is_refused(outline, client, photo):
    answer = client.post("/v1/analyze", files=[photo], data={"outline": outline})
    assert answer.status_code == 422 and "outline" in answer.json()["detail"]


def test_a_body_that_is_not_a_form_is_refused(client):
    broken = client.post("/v1/check", content=b"x" * 99, headers={"content-type": "multipart/form-data; boundary=b"})
    assert (broken.status_code, client.post("/v1/check", json={}).status_code) == (400, 422)


def test_the_schema_lists_every_code_and_declares_the_token(schema):
    types = schema["components"]["schemas"]
    assert types["FindingName"]["enum"] == list(types["Findings"]["properties"]) == list(FINDINGS)
    assert types["BodyColorValue"]["enum"] == list(FINDINGS["body_color"].values)
    assert (types["MarkKind"]["enum"], types["ProblemCode"]["enum"]) == (list(MARKS), list(PROBLEMS))
    assert schema["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert all({"token": []} in schema["paths"][f"/v1/{route}"]["post"]["security"] for route in ROUTES)


CLIENT = """
import type { components, operations } from "./api.js";
type Result = operations["analyze"]["responses"][200]["content"]["application/json"];
export const query: operations["analyze"]["parameters"]["query"] = { lang: "zh-TW", whole_face: true };
export const problem: components["schemas"]["ProblemCode"] = "blurred";
export const isPale = (result: Result) => result.findings.body_color?.value === "pale";
// @ts-expect-error
export const misspelt = (result: Result) => result.findings.body_color?.value === "pail";
// @ts-expect-error
export const unknown = (result: Result) => result.findings.body_colour;
export const answer: Result = ANSWER;
"""


def test_a_generated_client_type_checks(client, photo, schema, tmp_path):
    tools = Path(os.environ.get("NODE_PATH", "")) / ".bin"
    generate, compile_ = (shutil.which(name, path=tools) for name in ("openapi-typescript", "tsc"))
    if not (generate and compile_):
        pytest.skip("needs openapi-typescript and typescript in NODE_PATH")
    (tmp_path / "api.json").write_text(json.dumps(schema))
    answer = client.post("/v1/analyze?lang=en", files=[photo]).text
    (tmp_path / "client.ts").write_text(CLIENT.replace("ANSWER", answer), encoding="utf-8")
    subprocess.run([generate, "api.json", "-o", "api.ts"], cwd=tmp_path, check=True)
    subprocess.run([compile_, "--strict", "--noEmit", "--lib", "es5", "client.ts"], cwd=tmp_path, check=True)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_docs_page_reads_a_photo_and_asks_no_other_host(photo, tmp_path):
    (tmp_path / "photo.png").write_bytes(photo[1])
    asked = []
    with running(tmp_path) as (_, url), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        page.set_default_timeout(120_000)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{url}docs")
        page.click("[data-path='/v1/analyze']")
        page.set_input_files("input[type=file]", tmp_path / "photo.png")
        with page.expect_response("**/v1/analyze?*") as answer:
            page.click("button.execute")
        assert answer.value.json()["quality"]["ok"]
    assert [address for address in asked if not address.startswith(url)] == []


def test_a_busy_port_is_named():
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        pytest.raises(TonguescopeError, match="another program") as busy,
    ):
        listen("127.0.0.1", other.getsockname()[1])
    assert busy.value.code == "port_in_use"
