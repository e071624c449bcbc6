import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import httpx
import ifaddr
import pytest
from fastapi.testclient import TestClient
from nacl.secret import SecretBox
from servers import running, shared_analyzer
from shots import encoded

import tonguescope
from tonguescope.cli.serving import origin_of, serve
from tonguescope.language import Text
from tonguescope.signs import FINDINGS
from tonguescope.web import guard, lock
from tonguescope.web.app import create_app
from tonguescope.web.base import STATIC
from tonguescope.web.guard import Access
from tonguescope.web.networks import local_addresses


def client_for(folder, access=None):
    return TestClient(create_app(folder, shared_analyzer(), access, lambda: ["127.0.0.1"]), "http://localhost:8736")


@pytest.fixture
def client(tmp_path):
    return client_for(tmp_path)


@pytest.fixture(scope="module")
def upload(pixels):
    return {"photo": ("舌.png", encoded(pixels))}


def test_the_api_answers_as_python_does_and_stores_nothing(client, upload, pixels, result, tmp_path):
    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = files()
    assert client.post("/v1/analyze", files=upload).json() == result.to_dict()
    assert (
        client.post("/v1/check?whole_face=true", files=upload).json()
        == tonguescope.check(pixels, whole_face=True).to_dict()
    )
    assert client.get("/health").json()["status"] == "ok"
    assert files() == before


def test_bad_input_is_one_line(client):
    assert client.post("/v1/analyze", files={"photo": b"text"}).json()["detail"].startswith("Cannot read the photo")
    assert client.post("/v1/analyze", files={"picture": b"text"}).json()["detail"].startswith("picture: ")
    unpaired = client.post(
        "/api/patients", content=rb'{"name": "\ud800"}', headers={"content-type": "application/json"}
    )
    assert unpaired.status_code == 422


def test_an_error_has_a_code_and_speaks_the_requests_language(client):
    answer = client.get("/api/visits/none?lang=zh-TW")
    assert (answer.status_code, answer.json()["code"], "這條記錄" in answer.text) == (404, "not_found", True)


def test_a_new_sign_reaches_the_app_from_the_list_of_signs(client, upload, monkeypatch):
    monkeypatch.setitem(FINDINGS, "ulcer", replace(FINDINGS["petechiae"], key="ulcer", name=Text("Ulcer", "溃疡")))
    path = f"/api/visits/{client.post('/api/visits', files=upload).json()['id']}"
    edit = {"changes": {"grades.ulcer": "present"}, "revision": 0, "editor": "tab"}
    rows = {row["name"]: row for row in client.patch(f"{path}?lang=zh", json=edit).json()["rows"]}
    assert (rows["溃疡"]["value"], list(rows["溃疡"]["values"])) == ("present", ["none", "present"])


def test_the_pages_scripts_use_only_words_that_exist(client):
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.glob("*.js"))
    used = re.findall(r'\bwords\.(?!js\b)(\w+)|\bsay\("(\w+)"', scripts)
    assert {first or second for first, second in used} - client.get("/words").json().keys() == set()


def test_the_help_page_has_the_clinics_guide(client, monkeypatch):
    monkeypatch.setattr("tonguescope.render.guide.guide_page", lambda _, manual: manual)
    assert "## A visit" in client.get("/help").text
    assert "## 一次就诊" in client.get("/help?lang=zh-TW").text


def test_styles_have_their_type_whatever_the_registry_says():
    script = """import mimetypes
mimetypes.add_type("text/plain", ".css")
import tonguescope.web.base
assert mimetypes.guess_type("app.css")[0] == "text/css"
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example:8736"},
        {"origin": "http://other.example"},
        {"origin": "http://localhost:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_pages_can_neither_read_nor_write(headers, client):
    assert client.get("/api/patients", headers=headers).status_code == 403
    assert client.post("/api/patients", json={"name": "Ann"}, headers=headers).status_code == 403
    assert client.get("/api/patients").json()["patients"] == []


def test_the_token_opens_only_the_api_and_the_key_only_the_records(tmp_path, upload):
    client = client_for(tmp_path, Access("token", "key"))

    def statuses(secret):
        headers = {
            "authorization": f"Bearer {secret}",
            "cookie": f"tonguescope_key={secret}; tonguescope_token={secret}",
        }
        answers = client.get("/"), client.post("/v1/check", files=upload, headers=headers)
        return [answer.status_code for answer in (*answers, client.get("/api/backup", headers=headers))]

    assert [statuses(secret) for secret in ("guess", "token", "key")] == [
        [200, 401, 401],
        [200, 200, 401],
        [200, 401, 200],
    ]


def test_an_allowed_origin_reaches_the_api_alone(tmp_path, upload):
    client = client_for(tmp_path, Access("token", "key", (origin_of("https://App.example:443/"),)))
    origin = {"origin": "https://app.example", "sec-fetch-site": "cross-site", "cookie": "tonguescope_key=key"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
    answers = [
        client.options("/v1/check", headers=origin | asking),
        client.post("/v1/check", files=upload, headers=origin | {"authorization": "Bearer token"}),
        client.post("/v1/check", files=upload, headers=origin),
        client.get("/api/patients", headers=origin),
        client.get("/health", headers={"origin": "https://other.example"}),
    ]
    seen = [(answer.status_code, "access-control-allow-origin" in answer.headers) for answer in answers]
    assert seen == [(200, True), (200, True), (401, True), (403, False), (403, False)]
    for wrong in ("*", "null", "app.example", "https://app.example/path"):
        with pytest.raises(tonguescope.TonguescopeError):
            origin_of(wrong)


def test_api_only_has_no_records(tmp_path, upload):
    with running(tmp_path / "data", "--api-only") as (_, url), httpx.Client(base_url=url, trust_env=False) as http:
        assert http.post("/v1/check", files=upload).status_code == http.get("/docs").status_code == 200
        assert http.get("/api/backup").status_code == http.get("/api/state").status_code == 404
    assert not (tmp_path / "data").exists()


def test_another_address_gets_a_token_and_a_key_and_a_second_server_opens_the_first(tmp_path, upload, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("needs a second loopback address")
    with running(tmp_path, "--host", "127.0.0.2") as (process, url):
        (address, key), token = url.split("#key="), process.stdout.readline().split()[-1]
        with httpx.Client(base_url=address, trust_env=False, headers={"authorization": f"Bearer {token}"}) as http:
            assert (http.post("/v1/check", files=upload).status_code, http.get("/api/backup").status_code) == (200, 401)
            assert http.get("/api/patients", headers={"cookie": f"tonguescope_key={key}"}).status_code == 200
        monkeypatch.setattr("webbrowser.open", (opened := []).append)
        serve(port=0, data=tmp_path)
        assert opened == [url]
        with pytest.raises(tonguescope.TonguescopeError, match="already running"):
            serve(port=0, data=tmp_path, no_browser=True)
        httpx.post(f"{address}api/quit", headers={"cookie": f"tonguescope_key={key}"}, trust_env=False)
        assert process.wait(60) == 0


def test_uploads_are_limited_with_or_without_a_stated_length(client, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_PHOTO", 1000)
    assert client.post("/v1/check", files={"photo": bytes(2000)}).status_code == 413
    start = b'--b\r\nContent-Disposition: form-data; name="photo"; filename="a"\r\n\r\n'
    chunked = client.post(
        "/v1/check", content=iter([start, bytes(2000)]), headers={"content-type": "multipart/form-data; boundary=b"}
    )
    assert chunked.status_code == 413


def test_overload_is_refused_and_then_recovers(tmp_path, upload):
    head = b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
    head += b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
    with running(tmp_path) as (_, url), httpx.Client(base_url=url, trust_env=False) as http:
        with ExitStack() as slow:
            for _ in range(guard.MOST_UPLOADS):
                slow.enter_context(socket.create_connection(("127.0.0.1", urlsplit(url).port))).sendall(head)
            assert http.get("/health").status_code == 200
            refused = http.post("/v1/check", files=upload)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        time.sleep(0.3)
        assert http.post("/v1/check", files=upload).status_code == 200


def test_a_password_locks_the_records_across_a_restart_but_not_the_api(client, upload, tmp_path, monkeypatch):
    client.put("/api/password", json={"old": "", "new": "芝麻开门"})
    assert client.get("/api/patients").status_code == 200
    assert "芝麻开门".encode() not in (tmp_path / "password.json").read_bytes()
    other = client_for(tmp_path)
    assert {
        other.get(path).status_code
        for path in ("/api/patients", "/api/backup", "/api/labels", "/api/visits/x/photos/y")
    } == {423}
    assert other.post("/v1/check", files=upload).status_code == 200
    monkeypatch.setattr(lock, "PAUSE_AFTER_WRONG", 60)
    assert client.put("/api/password", json={"old": "guess", "new": ""}).status_code == 403
    assert client.post("/api/session", json={"password": "guess again"}).status_code == 429
    assert other.post("/api/session", json={"password": "芝麻开门"}).status_code == 204
    assert other.get("/api/patients").status_code == 200


def test_a_paired_phone_can_send_only_what_is_sealed_and_cannot_read(client, upload):
    pairing = client.post("/api/phones", json={}).json()
    address, fragment = pairing["url"].split("#")
    given, photo = dict(parse_qsl(fragment)), upload["photo"][1]
    box, token = SecretBox(bytes.fromhex(given["secret"])), {"authorization": f"Bearer {given['token']}"}
    sealed = {"photo": bytes(box.encrypt(photo))}
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as phone:
        assert phone.post("/photo", files=sealed).status_code == 401
        assert phone.post("/photo", files=upload, headers=token).status_code == 403
        answer = json.loads(box.decrypt(phone.post("/photo", files=sealed, headers=token).content))
        assert phone.post("/photo", files=sealed, headers=token).status_code == 403
        news = client.post(f"/api/phones/{pairing['id']}", json={}).json()
        assert answer == {"photo": news["photo"], "problems": []}
        paths = "/api/patients", f"/api/visits/{news['visit']}/photos/{news['photo']}"
        assert [phone.get(path, headers=token).is_success for path in paths] == [False, False]
        assert client.get(paths[1]).is_success
        client.delete(f"/api/phones/{pairing['id']}")
        time.sleep(1)
        with pytest.raises(httpx.TransportError):
            phone.get("/")


def test_a_real_network_comes_before_a_virtual_one(monkeypatch):
    adapters = {"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", "docker0": "172.17.0.1", "lo": "127.0.0.1"}
    adapters |= {"Intel(R) Wi-Fi 6 AX201": "10.2.0.7"}
    listed = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    assert local_addresses() == ["10.2.0.7", "192.168.56.1", "172.17.0.1"]


def test_an_acknowledged_visit_survives_a_kill(tmp_path, upload):
    with running(tmp_path) as (_, url), httpx.Client(base_url=url, trust_env=False) as http:
        patient = http.post("/api/patients", json={"name": "Ann"}).json()["id"]
        visit = http.post("/api/visits", files=upload).json()["id"]
        assert http.put(f"/api/visits/{visit}/patient", json={"patient": patient}).status_code == 204
    assert client_for(tmp_path).get(f"/api/visits/{visit}/report").status_code == 200


def test_schemathesis_finds_no_server_error(tmp_path):
    with running(tmp_path) as (_, url):
        checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{url}openapi.json",
            "--checks",
            checks,
            "--seed",
            "1",
            "-n",
            "40",
        ]
        done = subprocess.run(
            command,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"NO_PROXY": "*", "PYTHONUTF8": "1"},
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 6" in done.stdout
