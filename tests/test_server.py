import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest
from fastapi.testclient import TestClient
from servers import running
from shots import encoded

import tonguescope
from tonguescope.web import guard, lock
from tonguescope.web.app import create_app


def client_for(folder, token=None):
    return TestClient(create_app(folder, tonguescope.Analyzer(), token, lambda: ["127.0.0.1"]), "http://localhost:8736")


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
    assert client.post("/v1/analyze", files={"picture": b"text"}).json() == {"detail": "photo: Field required"}
    unpaired = client.post(
        "/api/patients", content=rb'{"name": "\ud800"}', headers={"content-type": "application/json"}
    )
    assert unpaired.status_code == 422


def test_a_note_that_cannot_be_stored_is_refused(client, upload):
    visit = client.post("/api/visits", files=upload).json()["id"]
    for body in (
        rb'{"note": "\ud800"}',
        b'{"findings": {"fissures": "deep"}}',
        b'{"outline": [[1, 1], [2, NaN], [3, 3]]}',
        b'{"outline": []}',
    ):
        assert (
            client.put(
                f"/api/visits/{visit}/review", content=body, headers={"content-type": "application/json"}
            ).status_code
            == 422
        )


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


def test_a_token_guards_everything_but_the_pages(tmp_path, upload):
    client = client_for(tmp_path, "secret")
    assert client.get("/").status_code == 200
    assert client.get("/api/backup").status_code == client.post("/v1/check", files=upload).status_code == 401
    assert client.post("/v1/check", files=upload, headers={"authorization": "Bearer secret"}).status_code == 200


def test_an_address_other_than_localhost_gets_a_token(tmp_path):
    if sys.platform != "linux":
        pytest.skip("needs a second loopback address")
    with running(tmp_path, "--host", "127.0.0.2") as (_, url):
        address, token = url.split("#token=")
        assert httpx.get(f"{address}api/patients", trust_env=False).status_code == 401
        assert (
            httpx.get(f"{address}api/patients", cookies={"tonguescope_token": token}, trust_env=False).status_code
            == 200
        )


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
        other.get(path).status_code for path in ("/api/patients", "/api/backup", "/api/labels", "/api/visits/x/photo")
    } == {423}
    assert other.post("/v1/check", files=upload).status_code == 200
    monkeypatch.setattr(lock, "PAUSE_AFTER_WRONG", 60)
    assert client.put("/api/password", json={"old": "guess", "new": ""}).status_code == 403
    assert client.post("/api/session", json={"password": "guess again"}).status_code == 429
    assert other.post("/api/session", json={"password": "芝麻开门"}).status_code == 204
    assert other.get("/api/patients").status_code == 200


def test_a_paired_phone_can_send_and_cannot_read(client, upload):
    address, fragment = client.post("/api/phone", json={}).json()["url"].split("#")
    token = {"authorization": "Bearer " + fragment.removeprefix("token=").split("&")[0]}
    with httpx.Client(base_url=address, trust_env=False) as phone:
        assert phone.post("/photo", files=upload).status_code == 401
        sent = phone.post("/photo", files=upload, headers=token)
        assert (sent.status_code, sent.content) == (204, b"")
        visit = client.post("/api/phone/next").json()["visit"]
        assert client.get(f"/api/visits/{visit}").json()["rows"]
        assert {
            phone.get(path, headers=token).status_code for path in ("/api/patients", f"/api/visits/{visit}/photo")
        } == {404}
        client.delete("/api/phone")
        time.sleep(1)
        with pytest.raises(httpx.TransportError):
            phone.get("/")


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
    assert "Tested: 3" in done.stdout
