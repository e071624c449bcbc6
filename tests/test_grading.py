"""Blind grading: its routes, its folder, and its page by the keyboard alone."""

import json
import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from browsers import CHROMIUM
from commands import COMMAND
from fastapi.testclient import TestClient
from pycocotools.coco import COCO
from shots import encoded
from sklearn.metrics import cohen_kappa_score
from studies import command, made_outcome, rows_of, write_list

from tonguescope import TonguescopeError
from tonguescope.datasets.sources import read_labels
from tonguescope.study.grading.order import queue_of

GRADES = ("none", "mild", "severe")
COUNT = 30


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Plain photos, each as wide as 100 plus its number, by which a test can tell them apart as a rater does."""
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for number in range(COUNT):
        Path(f"photos/secret{number}.png").write_bytes(encoded(np.full((60, 100 + number, 3), 128, np.uint8)))


@contextmanager
def grading(*options, source="photos", out="graded", **settings):
    """A client of the app that the command would serve."""
    clients, finished = Queue(), threading.Event()

    def server_for(app):
        def run(_):
            with TestClient(app, "http://localhost") as client:
                clients.put(client)
                finished.wait()

        return SimpleNamespace(run=run)

    arguments = "grade", source, "--out", out, "--port", "0", "--no-browser", *options
    with patch("tonguescope.web.listening.server_for", server_for), ThreadPoolExecutor(1) as thread:
        running = thread.submit(command, *arguments, **settings)
        running.add_done_callback(lambda _: clients.put(None))
        try:
            yield clients.get() or running.result()
        finally:
            finished.set()
        running.result()


def number_of(client, task):
    return json.loads(client.get(f"/grading/tasks/{task['token']}/picture?whole=true").headers["x-window"])[2] - 100


def work(client, rater, grade=lambda number: GRADES[number % 3], most=None, settling=False, boxes=lambda _: {}):
    """Grade as one rater. Gives the photos' numbers in the order seen."""
    progress, seen = client.get("/grading/tasks", params={"rater": rater, "settling": settling}).json(), []
    while progress["tasks"] and len(seen) != most:
        task = progress["tasks"][0]
        seen.append(number := number_of(client, task))
        answer = {"answers": dict.fromkeys(task["findings"], grade(number)), "boxes": boxes(number), "seconds": 2}
        response = client.put(f"/grading/tasks/{task['token']}", json=answer)
        assert response.status_code == 200 and "secret" not in response.text
        progress = response.json()
    return seen


def grades_for_training(finding="fissures", folder="graded"):
    samples = read_labels([Path(folder)], []).samples
    return {int(sample.path.stem.removeprefix("secret")): sample.grade(finding) for sample in samples}


def test_each_rater_sees_every_photo_in_an_order_of_their_own_and_a_few_twice(here):
    with grading("--finding", "裂纹") as client:
        first = work(client, "Li", most=12)
        other = work(client, "王")
    with grading() as client:
        first += work(client, " LI ")
    assert first != other and first[:COUNT] != sorted(first[:COUNT])
    for seen in (first, other):
        assert set(seen) == set(range(COUNT)) and len(seen) == COUNT + 3
    rows = rows_of(Path("graded/grades.csv"))
    assert len(rows) == 2 * COUNT and rows[0] == {"photo": "../photos/secret0.png", "rater": "Li", "fissures": "none"}


def test_raters_who_stop_early_have_graded_the_same_photos_and_met_repeats():
    photos = [str(number) for number in range(2000)]
    first, second = (list(queue_of("seed", rater, photos, 0.05).values()) for rater in "ab")
    assert len({turn.sha256 for turn in first[:150]} & {turn.sha256 for turn in second[:150]}) > 120
    places = {turn: place for place, turn in enumerate(first)}
    gaps = [place - places[turn._replace(occasion="first")] for turn, place in places.items() if "repeat" in turn]
    assert len(gaps) == 100 and min(gaps) >= 20 and max(gaps) < 70


def test_agreement_is_measured_blind_and_a_settled_dispute_decides_the_label(here):
    theirs = [(number + (number < 6)) % 3 for number in range(COUNT)]
    with grading("--finding", "fissures") as client:
        work(client, "Li")
        work(client, "Wang", lambda number: GRADES[theirs[number]])
        work(client, "Zhao", lambda _: "", most=1)
        assert len(work(client, "Zhao", lambda _: "", settling=True)) <= 1  # they have yet to grade the rest
        settled = work(client, "Chief", lambda _: "severe", most=5, settling=True)
        tables = {table["key"]: table["rows"] for table in client.get("/grading/agreement").json()}
        assert not set(settled) & set(work(client, "Chief", lambda _: ""))
    kappa = cohen_kappa_score([number % 3 for number in range(COUNT)], theirs, weights="quadratic")
    assert tables["between"][0][1:4] == ["Li · Wang", COUNT, "80%"] and tables["all"][0][-1] == 1
    assert [row[1:4] for row in tables["within"]] == [["Li", 3, "100%"], ["Wang", 3, "100%"]]
    assert not any("(" in row[4] for row in tables["within"])  # three repeats do not prove that κ is 1
    (between,) = [row for row in rows_of(Path("graded/agreement.csv")) if row["scope"] == "between"]
    assert float(between["kappa"]) == pytest.approx(kappa)
    expected = {number: GRADES[number % 3] * (number >= 6) for number in range(COUNT)}
    assert grades_for_training() == expected | dict.fromkeys(settled, "severe")


def test_a_custom_finding_can_be_added_later_and_patients_reach_training(here):
    write_list(Path("list.csv"), [{"照片": f"photos/secret{n}", "患者": f"P{n // 2}", "dose": 1} for n in range(4)])
    with grading("--finding", "fissures", "--repeats", "0", source="list.csv") as client:
        work(client, "Li")
    with grading("--finding", "fissures", "--finding", "Ulcer=no,yes", "--repeats", "0", source="list.csv") as client:
        assert len(work(client, "Li", lambda number: ("no", "yes")[number % 2])) == 4
    assert grades_for_training("ulcer") == {0: "no", 1: "yes", 2: "no", 3: "yes"}
    assert grades_for_training() == {0: "none", 1: "mild", 2: "severe", 3: "none"}
    assert len({sample.patient for sample in read_labels([Path("graded")], []).samples}) == 2
    with pytest.raises(TonguescopeError, match="already given ulcer the value yes"), grading("--finding", "ulcer=no,1"):
        pass


@pytest.mark.parametrize("finding", ["ulcer", "fissures=a,b", "patient=a,b", "ulcer=a", "ulcer=Y,yes", "ulcer=a,N/A"])
def test_a_finding_that_training_would_misread_is_refused(here, finding):
    with pytest.raises(TonguescopeError, match=finding.partition("=")[0]), grading("--finding", finding):
        pass


def test_grades_follow_a_photos_content_and_an_edited_table_is_kept(here):
    with grading("--finding", "fissures") as client:
        work(client, "Li")
    Path("photos/secret0.png").write_bytes(encoded(np.zeros((60, 100, 3), np.uint8)))
    Path("photos/secret1.png").rename("photos/secret99.png")
    Path("graded/grades.csv").write_text("my edits")
    Path("moved").mkdir()
    for name in ("photos", "graded"):
        shutil.move(name, "moved")
    with grading("--repeats", "0", source="moved/photos", out="moved/graded") as client:
        assert work(client, "Li", lambda _: "severe") == [0]
    found = grades_for_training(folder="moved/graded")
    assert (len(found), found[0], found[99]) == (COUNT, "severe", "mild")
    assert Path("moved/graded/grades.edited-1.csv").read_text() == "my edits"
    assert len({row["sha256"] for row in rows_of(Path("moved/graded/looks.csv"))}) == COUNT + 1


def test_the_least_sure_photos_come_first_and_are_ranked_once(here):
    analysed = []

    def by_number(job, _):
        analysed.append(job.name)
        return made_outcome(job, {"sureness": 1 - int(job.photo.stem.removeprefix("secret")) / 100})

    for rater in ("Li", "Wang"):
        with grading("--least-sure-first", "--finding", "fissures", work=by_number) as client:
            assert set(work(client, rater, most=COUNT // 2)) == set(range(COUNT // 2, COUNT))
    assert len(analysed) == COUNT


def test_boxes_reach_training_and_open_in_pycocotools(here):
    drawn = {0: [[50, 40, 10, 20], [90, -9, 150, 10], [5, 5, 5, 9]], 1: [], 2: None}
    with grading("--finding", "fissures", "--boxes", "齿痕", "--repeats", "0") as client:
        work(client, "Li", boxes=lambda number: {"tooth_mark": drawn.get(number)})
    assert [box["bbox"] for box in COCO("graded/boxes.json").anns.values()] == [[10, 20, 40, 20], [90, 0, 10, 10]]
    samples = [sample for sample in read_labels([Path("graded")], []).samples if sample.annotation]
    counts = {sample.path.stem: len(sample.annotation.boxes("tooth_mark")) for sample in samples}
    assert counts == {"secret0": 2, "secret1": 0}


def test_bad_requests_are_refused_and_tell_no_file_name(here):
    for path in Path("photos").iterdir():
        path.write_text(path.name)
    with grading("--finding", "fissures") as client:
        task = f"/grading/tasks/{client.get('/grading/tasks?rater=Li').json()['tasks'][0]['token']}"
        refusals = [
            client.get(f"{task}/picture"),
            *(client.get("/grading/tasks", params={"rater": name}) for name in (" ", "Consensus", "x" * 41)),
            *(client.put(task, json={"answers": answers}) for answers in ({"fissures": "deep"}, {"photo": ""})),
            client.put(task, json={"answers": {}, "boxes": {"spot": []}}),
            client.put("/grading/tasks/unknown", json={"answers": {}}),
            client.get("/grading/setup", headers={"origin": "http://other.example"}),
            client.get("/grading/setup", headers={"host": "other.example"}),
        ]
        assert [response.status_code for response in refusals] == [422] * 8 + [403] * 2
        assert not any("secret" in response.text for response in refusals)
        assert client.put(task, json={"answers": {"fissures": ""}}).json()["done"] == 1
    assert rows_of(Path("graded/grades.csv")) == []


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_works_by_the_keyboard_alone_and_a_kill_loses_nothing(pixels, result, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    (tmp_path / "photos").mkdir()
    for number in range(2):
        (tmp_path / "photos" / f"{number}.jpg").write_bytes(encoded(pixels, "JPEG", quality=90 + number))
    options = "--finding fissures --finding moisture --boxes spot --repeats 0 --lang zh --port 0 --no-browser"
    started = [*COMMAND, "grade", "photos", "--out", "graded", *options.split()]
    with (
        subprocess.Popen(started, cwd=tmp_path, stdout=subprocess.PIPE, encoding="utf-8") as server,
        sync_playwright() as p,
    ):
        try:
            page, faults = p.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page(), []
            page.on("pageerror", lambda error: faults.append(error))
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
            page.wait_for_selector("input:focus")
            page.keyboard.type("<b>李\n")
            keys = "1 Backspace 3 0 b ArrowRight Shift+ArrowDown b Delete Enter   Space Enter   Backspace 3 Enter"
            for key in keys.split():
                page.wait_for_selector("aside[aria-busy=false]")
                page.keyboard.press(key)
            expect(page.locator("aside[aria-busy=false] header")).to_have_text("<b>李已完成 2 / 2", timeout=30_000)
            assert not faults and not re.search("[a-z]{3}", page.inner_text("body").replace("Esc", ""))
        finally:
            server.kill()
    with grading(source=tmp_path / "photos", out=tmp_path / "graded"):
        pass
    answers = {(row["fissures"], row["moisture"]) for row in rows_of(tmp_path / "graded" / "grades.csv")}
    assert answers == {("severe", ""), ("none", "watery")}
    ((left, top, width, height),) = (box["bbox"] for box in COCO(tmp_path / "graded" / "boxes.json").anns.values())
    assert height > width and result.tongue.mask[int(top + height / 2), int(left + width / 2)]
