import base64
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from browsers import CHROMIUM, detail, frame_of, launch, write_video
from fastapi.testclient import TestClient
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from servers import running
from shots import encoded

from benchmarks.accuracy.colors import with_chart
from tonguescope import Analyzer, Face, Finding, Quality, render
from tonguescope.phantom import Phantom
from tonguescope.signs import FINDINGS
from tonguescope.web.app import create_app

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH, or in CHROMIUM")
expect.set_options(timeout=20_000)

NAME = "<img src=x onerror=alert(1)> 张三"


@pytest.fixture(scope="module")
def browser(tmp_path_factory, pixels):
    video = tmp_path_factory.mktemp("camera") / "tongue.mjpeg"
    write_video(video, pixels)
    with sync_playwright() as playwright:
        yield launch(playwright, video)


@pytest.fixture
def page(browser, tmp_path):
    with running(tmp_path / "data") as (_, url), browser.new_context(base_url=url, locale="en-GB") as context:
        page, faults = context.new_page(), []
        page.on(
            "request", lambda request: request.url.startswith((url, "data:", "blob:")) or faults.append(request.url)
        )
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("response", lambda response: response.status >= 500 and faults.append(response.url))
        page.add_init_script("window.print = () => { top.printed = document.documentElement.outerHTML }")
        page.goto("/")
        yield page
        assert faults == []


def sheets(page):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True)))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def pick(page, pixels, chooser="input[type=file]"):
    page.locator(chooser).set_input_files({"name": "舌.png", "mimeType": "image/png", "buffer": encoded(pixels)})


def test_a_day_in_the_clinic(page, pixels, tmp_path):
    press(page, "Start the camera")
    expect(page.get_by_text("More light")).to_be_visible()
    expect(page.locator(".stage .tooth_mark polygon")).to_have_count(6)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    taken = Image.open(io.BytesIO(page.request.get(page.locator("image").get_attribute("href")).body()))
    assert detail(taken) > 0.7 * detail(frame_of(pixels))

    page.get_by_role("row", name="Fissures").hover()
    expect(page.locator(".lit.fissure polygon")).to_have_count(2)
    page.get_by_role("checkbox", name="Tooth mark").uncheck()
    expect(page.locator(".layer.tooth_mark")).to_be_hidden()

    page.get_by_label("Your grade: Fissures").select_option("none")
    expect(page.get_by_role("row", name="Fissures")).to_contain_text("machine: severe")
    expect(page.locator(".layer.fissure")).to_have_count(0)
    before = page.locator(".outline polygon").get_attribute("points")
    press(page, "Correct the outline")
    handle = page.get_by_role("button", name="Point 5", exact=True).bounding_box()
    page.mouse.move(handle["x"] + 6, handle["y"] + 6)
    page.mouse.down()
    page.mouse.move(handle["x"] + 25, handle["y"] + 6)
    page.mouse.up()
    press(page, "Use this outline")
    expect(page.get_by_role("button", name="Back to the machine's outline")).to_be_visible()
    assert page.locator(".outline polygon").get_attribute("points") != before
    page.get_by_role("checkbox", name="drink").check()
    page.get_by_label("Note").fill("</textarea> coffee")

    press(page, "Save to a patient")
    press(page, "New patient")
    page.get_by_label("Name", exact=True).fill(NAME)
    press(page, "Save")
    expect(page.get_by_role("link", name=NAME)).to_be_visible()
    expect(page.get_by_label("Note")).to_have_value("</textarea> coffee")

    press(page, "Print the report")
    page.wait_for_function("() => window.printed")
    report = page.context.new_page()
    report.goto(page.locator("iframe").get_attribute("src"))
    expect(report.locator("body")).to_contain_text(
        re.compile(f"{re.escape(NAME)}.*drink.*practitioner's own grade", re.S)
    )
    assert sheets(report) == 1
    report.close()

    page.get_by_role("link", name="New photo").click()
    pick(page, Phantom(coating=0.7).draw().pixels)
    expect(page.get_by_role("button", name="Correct the outline")).to_be_visible()
    page.get_by_role("link", name=NAME).click()
    expect(page.get_by_role("img", name="Coating coverage")).to_be_visible()
    press(page, "Compare")
    expect(page.get_by_role("row", name="Coating coverage")).to_contain_text("more")
    expect(page.get_by_role("row", name="Peeling").first).to_contain_text("no change beyond noise")
    expect(page.get_by_role("row", name="Body redness")).to_contain_text("no calibration")

    page.get_by_role("link", name="Settings").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save a backup").click()
    download.value.save_as(tmp_path / "backup")
    page.get_by_role("link", name="Patients").click()
    page.get_by_role("searchbox").fill("三")
    page.get_by_role("button", name=NAME).click()
    press(page, "Delete")
    press(page, "Delete")
    expect(page.get_by_text("No patients yet.")).to_be_visible()
    assert "张三".encode() not in (tmp_path / "data" / "records.sqlite").read_bytes()

    page.get_by_role("link", name="Settings").click()
    page.locator("#restore").set_input_files(tmp_path / "backup")
    expect(page.get_by_text("Patients added: 1. Visits added: 2.")).to_be_visible()
    page.get_by_role("link", name="Patients").click()
    page.get_by_role("button", name=NAME).click()
    expect(page.locator(".timeline li")).to_have_count(2)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("with_face", [False, True])
def test_the_fullest_report_prints_on_one_sheet(with_face, language, browser, pixels, result):
    terms = {name: term for name, term in FINDINGS.items() if with_face or term.part != "face"}
    doubts = {name: tuple(term.values)[-1 if len(term.values) < 4 else -2 :] for name, term in terms.items()}
    findings = {name: Finding(values[0], values, None, "measured") for name, values in doubts.items()}
    del findings["underside_veins"]
    face = Face(result.tongue.box, eyes_open=False, smiling=True) if with_face else None
    fullest = replace(result, findings=findings, face=face, quality=Quality.of({"eyes_closed", "smiling"}))
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(render.report(pixels, fullest, language, subtitle="x" * 200))
        assert sheets(page) == 1


def tab_to(page, name):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("() => document.activeElement.ariaLabel ?? document.activeElement.textContent") == name:
            return
    pytest.fail(f"the keyboard cannot reach {name}")


def test_it_works_by_keyboard_alone(page):
    expect(page.get_by_role("heading")).to_be_visible()
    tab_to(page, "Start the camera")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    tab_to(page, "Correct the outline")
    for key in ("Enter", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    tab_to(page, "Use this outline")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Back to the machine's outline")).to_be_visible()
    tab_to(page, "Your grade: Tooth marks")
    expect(page.locator(".lit.tooth_mark")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("row", name="Tooth marks")).to_contain_text("machine:")
    expect(page.get_by_label("Your grade: Tooth marks")).to_be_focused()


@pytest.mark.parametrize(("event", "carrier"), [("DragEvent", "dataTransfer"), ("ClipboardEvent", "clipboardData")])
def test_a_photo_can_be_dropped_or_pasted_in_chinese(event, carrier, page, pixels):
    press(page, "中文")
    expect(page.get_by_text("从一张舌头的照片开始")).to_be_visible()
    script = f"""(text) => {{
        const files = new DataTransfer();
        files.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], "a.png"));
        dispatchEvent(new {event}("{"drop" if event == "DragEvent" else "paste"}", {{ {carrier}: files }}));
    }}"""
    page.evaluate(script, base64.b64encode(encoded(pixels)).decode())
    expect(page.get_by_role("heading", level=1)).to_contain_text("齿痕")


def test_a_file_that_is_no_photo_says_so(page):
    page.locator("input[type=file]").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"text"})
    expect(page.get_by_role("alert")).to_contain_text("This file cannot be used.")


def test_calibrating_on_the_page_corrects_the_next_photo(page, pixels):
    page.get_by_role("link", name="Settings").click()
    pick(page, with_chart(pixels, np.random.default_rng(0)), "#chart")
    expect(page.get_by_role("radio", name="Camera 1")).to_be_checked()
    page.get_by_role("link", name="Capture").click()
    expect(page.get_by_text("Start the camera")).to_be_visible()
    pick(page, pixels)
    expect(page.get_by_text("corrected with this device's profile")).to_be_visible()


def test_the_password_locks_the_page(page):
    page.get_by_role("link", name="Settings").click()
    for label in ("New password", "The same again"):
        page.get_by_label(label).fill("open sesame")
    press(page, "Save")
    press(page, "Lock")
    page.get_by_label("Password", exact=True).fill("open sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()


def test_the_api_docs_work_offline(page, pixels):
    page.goto("/docs")
    expect(page.get_by_role("heading", name="Finding", exact=True)).to_be_visible()
    page.locator("input[type=file]").first.set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": encoded(pixels)}
    )
    page.get_by_role("button", name="Try it").first.click()
    expect(page.get_by_text("tooth_mark_count")).to_be_visible()


def test_a_phone_sends_a_photo_from_its_page(browser, pixels, tmp_path):
    computer = TestClient(create_app(tmp_path, Analyzer(), None, lambda: ["127.0.0.1"]), "http://localhost")
    with browser.new_context() as context:
        phone = context.new_page()
        phone.goto(computer.post("/api/phone?lang=zh", json={}).json()["url"])
        pick(phone, pixels, "input[capture]")
        expect(phone.get_by_role("status")).to_contain_text("已发送")
    assert computer.post("/api/phone/next").json()["visit"]
    computer.delete("/api/phone")
