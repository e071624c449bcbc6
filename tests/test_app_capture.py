"""In a browser: cameras, files and phones, and whose photo it is."""

import base64
import io
import re

import cv2
import numpy as np
import pytest
from browsers import detail, frame_of, launch
from pages import expect_saved, follow, needs_chromium, pick, press
from PIL import Image
from playwright.sync_api import expect
from shots import encoded
from visits import add_patient, with_exif

from benchmarks.accuracy.colors import with_chart
from tonguescope.imaging.color_spaces import relight
from tonguescope.phantom import Phantom

pytestmark, pytest_plugins = needs_chromium, ["page_fixtures"]


def shown_photo(page):
    return Image.open(io.BytesIO(page.request.get(page.locator("image").get_attribute("href")).body()))


def test_the_camera_advises_and_then_pools_its_sharpest_frames(open_page, served, pixels):
    page = open_page()
    with page.expect_request(re.compile(r"/api/visits\?")):
        press(page, "Start the camera")
        expect(page.get_by_text("More light")).to_be_visible()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    assert detail(shown_photo(page)) > 0.7 * detail(frame_of(pixels))
    press(page, "Save to a patient")
    press(page, "New patient")
    page.get_by_label("Name", exact=True).fill("Ann")
    press(page, "Save")
    expect_saved(page)
    with served.records() as store:
        (visit,) = store.all_visits()
    assert len(visit.machine.burst.used) > 1


def test_a_small_tongue_in_a_large_frame_is_judged_by_the_whole_frame(driver, open_page, tmp_path):
    """As when the whole face is in view: 230 pixels in the camera's frame, and 77 in the copy that is checked."""
    drawn = Phantom(width=230).draw().pixels
    rows, columns = 1080 - len(drawn), 1920 - drawn.shape[1]
    frame = cv2.copyMakeBorder(
        drawn, rows // 2, rows - rows // 2, columns // 2, columns - columns // 2, cv2.BORDER_REPLICATE
    )
    (tmp_path / "video.mjpeg").write_bytes(encoded(frame, "JPEG", quality=92) * 2)
    page = open_page(within=launch(driver, tmp_path / "video.mjpeg"))
    press(page, "Start the camera")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    assert shown_photo(page).size == (1920, 1080)
    page.context.browser.close()


def test_a_whole_face_is_taken_by_itself_and_judged_against_the_first(driver, open_page, served, data, tmp_path):
    face = np.asarray(Image.open(data / "faces" / "images" / "0000.jpg").convert("RGB").resize((720, 720)))
    frame = cv2.copyMakeBorder(face, 0, 0, 280, 280, cv2.BORDER_REPLICATE)
    (tmp_path / "video.mjpeg").write_bytes(encoded(frame, "JPEG", quality=92) * 2)
    patient = served.http.post("/patients", json={"name": "Ann"}).json()["id"]
    page = open_page(within=launch(driver, tmp_path / "video.mjpeg"))
    for complexion in ("cannot be told", "normal"):
        page.goto(f"/#/capture?patient={patient}&part=face")
        press(page, "Start the camera")
        press(page, "Save for Ann")
        expect_saved(page)
        expect(page.get_by_role("row", name="Complexion").get_by_role("cell").first).to_contain_text(complexion)
    page.context.browser.close()


def test_each_of_two_cameras_can_be_chosen_and_has_its_own_calibration(driver, open_page, served, pixels):
    chart = encoded(with_chart(pixels, np.random.default_rng(0)))
    query = {"name": "Lamp", "source": "camera", "camera": "fake_device_1"}
    served.http.post("/calibrations", params=query, files={"photo": chart}).raise_for_status()
    page = open_page(within=launch(driver))
    press(page, "Start the camera")
    expect(page.get_by_label("Calibration")).to_have_value("")
    page.get_by_label("Camera").select_option(label="fake_device_1")
    page.wait_for_function("() => document.querySelector('video').srcObject.getTracks()[0].label === 'fake_device_1'")
    expect(page.get_by_label("Calibration").locator("option:checked")).to_have_text("Lamp")
    page.evaluate("() => document.querySelector('video').srcObject.getTracks()[0].dispatchEvent(new Event('ended'))")
    expect(page.get_by_role("alert")).to_contain_text("The camera has stopped")

    page.evaluate("() => Object.defineProperty(window, 'isSecureContext', { value: false })")
    press(page, "Start the camera")
    expect(page.get_by_role("alert")).to_contain_text("or over HTTPS")
    page.context.browser.close()


def test_a_calibration_keeps_to_its_camera_and_can_be_renamed_and_deleted(open_page, served, pixels):
    page = open_page("/#/settings")
    page.on("dialog", lambda dialog: dialog.accept())
    pick(page, with_exif(with_chart(pixels, np.random.default_rng(0)), camera="Scope"), "#chart")
    page.get_by_label("Name of the calibration").fill("Room 2")
    expect_saved(page)
    for camera, named in (("Scope", 1), ("Phone", 0)):
        follow(page, "Capture")
        pick(page, with_exif(pixels, camera=camera))
        expect(page.get_by_text("Not saved yet")).to_be_visible()
        expect(page.get_by_text("Calibration: Room 2.")).to_have_count(named)
    page.get_by_label("Calibration").select_option(label="Room 2")
    expect(page.get_by_text("Calibration: Room 2.")).to_be_visible()
    follow(page, "Settings")
    press(page, "Delete")
    press(page, "Delete")
    expect(page.get_by_label("Name of the calibration")).to_have_count(0)


def test_nothing_is_filed_until_it_is_kept_and_the_next_photo_is_nobodys(open_page, served, kept, pixels):
    def visits():
        return served.http.get(f"/patients/{kept.patient}/history").json()["visits"]

    page = open_page(f"/#/patient/{kept.patient}")
    follow(page, "New visit")
    pick(page, relight(pixels, 0.03))
    expect(page.get_by_role("alert")).to_contain_text("Too dark")
    expect(page.locator(".bar .primary")).to_have_text("Retake")
    follow(page, "Retake")
    pick(page, pixels)
    expect(page.get_by_role("button", name="Top 2")).to_have_attribute("aria-pressed", "true")
    assert len(visits()) == 1
    press(page, "Save for 张三")
    expect_saved(page)
    assert [visit["refused"] for visit in visits()] == [[], []]

    follow(page, "+ Underside")
    pick(page, pixels)
    press(page, "Add to the visit of 张三")
    expect(page.get_by_role("button", name="Top 2")).to_be_visible()
    expect(page.get_by_role("button", name="Underside", exact=True)).to_have_attribute("aria-pressed", "true")
    follow(page, "Next patient")
    pick(page, pixels)
    expect(page.get_by_role("button", name="Save to a patient")).to_be_visible()
    assert "张三" not in page.content()
    assert len(visits()) == 2


def test_each_phone_reaches_its_own_tab_sealed_and_can_retake(open_page, served, pixels):
    with served.records() as store:
        patients = [add_patient(store, name) for name in ("Ann", "Beth")]
    tabs, codes = [], []
    for patient in patients:
        tabs.append(tab := open_page(f"/#/capture?patient={patient.id}", beside=tabs[0] if tabs else None))
        press(tab, "Use a phone")
        codes.append(tab.get_by_role("img", name="Code for the phone").get_attribute("data-url"))
    phone, travelled = open_page(codes[0]), []
    phone.route("**/photo?*", lambda route: (travelled.append(route.request), route.continue_()))
    expect(tabs[0].get_by_text("The phone is connected")).to_be_visible()

    held = []
    tabs[0].route(re.compile(r"/photos/\w+$"), lambda route: held.append(route))
    pick(phone, encoded(relight(pixels, 0.03), "JPEG"), "input[capture]")
    expect(phone.get_by_role("alert")).to_contain_text("Too dark")
    expect(tabs[0].get_by_role("button", name="Save for Ann")).to_be_visible()
    phone.wait_for_timeout(1300)
    expect(phone.get_by_role("status")).to_contain_text("Waiting for the computer")
    tabs[0].unroute_all()
    pick(phone, encoded(pixels, "JPEG", quality=95), "input[capture]")
    expect(tabs[0].get_by_role("button", name="Top 2")).to_be_visible()
    expect(phone.get_by_role("status")).to_contain_text("Sent")
    expect(phone.get_by_role("alert")).to_have_count(0)

    secret = re.search(r"secret=(\w+)", codes[0])[1]
    assert len(travelled) == 2
    assert all(secret not in request.url + str(request.all_headers()) for request in travelled)
    expect(tabs[1].get_by_role("img", name="Code for the phone")).to_be_visible()
    tabs[1].evaluate("() => { const now = Date.now; Date.now = () => now() + 31_000 }")
    expect(tabs[1].get_by_role("alert")).to_contain_text("firewall")
    press(tabs[0], "Save for Ann")
    expect_saved(tabs[0])
    pick(phone, pixels, "input[capture]")
    expect(phone.get_by_role("alert")).to_contain_text("It was not sent")


@pytest.mark.parametrize(("event", "carrier"), [("DragEvent", "dataTransfer"), ("ClipboardEvent", "clipboardData")])
def test_a_photo_can_be_dropped_or_pasted(event, carrier, open_page, pixels):
    page = open_page()
    expect(page.get_by_text("Start with a photo")).to_be_visible()
    script = f"""(text) => {{
        const files = new DataTransfer();
        files.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], "a.jpg"));
        dispatchEvent(new {event}("{"drop" if event == "DragEvent" else "paste"}", {{ {carrier}: files }}));
    }}"""
    page.evaluate(script, base64.b64encode(encoded(pixels, "JPEG")).decode())
    expect(page.get_by_text("Not saved yet")).to_be_visible()
