"""The Windows installer's whole life, on a clean Wine prefix. docs/windows.md says how to run it."""

import json
import os
import shutil
import socket
import subprocess
import time
from urllib.parse import urlsplit

import cv2
import httpx
import pytest
from shots import color_gap, heic

from tonguescope import Analysis

INSTALLER = os.environ.get("TONGUESCOPE_INSTALLER")
pytestmark = pytest.mark.skipif(
    not (INSTALLER and shutil.which("wine")), reason="needs Wine, and an installer named by TONGUESCOPE_INSTALLER"
)


def eventually(condition):
    for _ in range(1200):
        if outcome := condition():
            return outcome
        time.sleep(0.25)
    raise TimeoutError


def is_down(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) != 0


class Windows:
    """A new Chinese Windows 10, whose browser only notes the address that it is given."""

    def __init__(self, folder):
        self.folder, self.opened = folder, folder / "opened"
        (browser := folder / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > {self.opened}\n')
        browser.chmod(0o755)
        subprocess.run(["localedef", "-i", "zh_CN", "-f", "UTF-8", folder / "zh_CN.UTF-8"], check=True)
        self.env = {
            "PATH": f"{folder}:{os.environ['PATH']}",
            "HOME": str(folder),
            "USER": "王 医生",
            "LANG": "zh_CN.UTF-8",
            "LOCPATH": str(folder),
            "DISPLAY": os.environ.get("DISPLAY", ""),
            "XAUTHORITY": os.environ.get("XAUTHORITY", ""),
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # Wine's own C runtime lacks functions that NumPy calls. The others would offer downloads.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        }
        # It stays up, so that no later command starts it and lends it a pipe.
        (folder / "prefix").mkdir()
        subprocess.run(["wineserver", "--persistent"], env=self.env, check=True)
        self.run("winecfg", "-v", "win10")
        self.add_random_numbers()
        self.home = folder / "prefix/drive_c/users" / self.env["USER"]
        self.program = self.home / "AppData/Local/Programs/tonguescope"

    def add_random_numbers(self):
        """Stand in for a part of Windows 10 that Wine 8.0 lacks, and that pydantic's compiled core calls."""
        library = self.folder / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            (exports := self.folder / "exports.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            subprocess.run(["ld", "-m", "i386pep", "--shared", "--entry", "0", exports, "-o", library], check=True)

    def run(self, *command, stdout=subprocess.DEVNULL):
        streams = {"input": b"", "stdout": stdout, "stderr": subprocess.DEVNULL}
        return subprocess.run(["wine", *command], env=self.env, cwd=self.folder, timeout=900, check=True, **streams)

    def command(self, *arguments):
        script = "C:\\" + "\\".join((self.program / "tonguescope.cmd").relative_to(self.home.parents[1]).parts)
        return self.run("cmd", "/c", script, *arguments, stdout=subprocess.PIPE).stdout

    def click(self, name, *options):
        self.run("start", "/unix", next(self.home.rglob(f"{name}.lnk")), *options)

    def open_app(self, port=0):
        self.opened.unlink(missing_ok=True)
        self.click("tonguescope", "--port", str(port))
        url = eventually(lambda: self.opened.exists() and self.opened.read_text().strip())
        return httpx.Client(base_url=url, trust_env=False, timeout=120)


@pytest.fixture
def windows(tmp_path):
    windows = Windows(tmp_path)
    yield windows
    subprocess.run(["wineserver", "--kill"], env=windows.env)


def test_install_use_quit_upgrade_and_remove(windows, pixels, result):
    windows.run(INSTALLER, "/S")
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        app = windows.open_app(other_program.getsockname()[1])
    assert app.get("/static/app.css").headers["content-type"].startswith("text/css")
    answer = app.post("/v1/analyze?lang=zh-TW", files={"photo": heic(pixels)}).json()
    assert answer["description"] and color_gap(Analysis.from_dict(answer), result) < 1
    assert app.post("/api/patients", json={"name": "张三"}).is_success
    windows.click("退出 tonguescope")
    eventually(lambda: is_down(str(app.base_url)))

    film = cv2.VideoWriter(str(windows.folder / "舌.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 30, pixels.shape[1::-1])
    for _ in range(2):
        film.write(pixels[..., ::-1])
    film.release()
    printed = windows.command("analyze", "舌.mp4", "--json")
    assert color_gap(Analysis.from_dict(json.loads(printed.decode("ascii"))), result) < 2.5

    old = windows.open_app()
    assert windows.open_app().base_url == old.base_url
    (outdated := windows.program / "tonguescope-python/outdated.py").touch()
    windows.run(INSTALLER, "/S")
    assert is_down(str(old.base_url)) and not outdated.exists()
    app = windows.open_app()
    assert "张三" in app.get("/api/patients").text
    assert "Traceback" not in (windows.program / "app.log").read_text(encoding="utf-8")

    windows.run(windows.program / "uninstall.exe", "/S")
    eventually(lambda: not windows.program.exists())
    assert is_down(str(app.base_url)) and not list(windows.home.rglob("*tonguescope.lnk"))
    assert "张三".encode() in (windows.home / "AppData/Local/tonguescope/records.sqlite").read_bytes()
