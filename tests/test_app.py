"""In a browser: a clinic's day, on a laptop and a tablet, in each language."""

import re
import time
import zlib
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from browsers import FIREFOX
from pages import TABLET, expect_saved, follow, needs_chromium, pick, press, set_password, sheets
from playwright.sync_api import expect
from shots import encoded
from visits import add_patient, add_visit, reading, with_exif

from tonguescope import Quality
from tonguescope.imaging import jpeg_of
from tonguescope.imaging.color_spaces import relight
from tonguescope.language.app import APP
from tonguescope.signs.withholding import drop_withheld
from tonguescope.web.listening import listen

pytestmark, pytest_plugins = needs_chromium, ["page_fixtures"]

NAME = "<img src=x onerror=alert(1)> 张三"


def printed(page):
    page.wait_for_function("() => window.printed")
    return page.evaluate("() => [window.printed, (window.printed = null)][0]")


def test_a_day_in_the_clinic(open_page, served, pixels, tmp_path):
    page = open_page("/#/settings")
    page.get_by_label("Clinic", exact=True).fill("Plum Clinic")
    page.get_by_label("Doctor").fill("Dr Lin")
    page.get_by_label("Show the traditional reading").uncheck()
    pick(page, np.full((40, 80, 4), (200, 0, 0, 128), np.uint8), "#logo")
    expect(page.get_by_role("img", name="Logo")).to_be_visible()

    follow(page, "Capture")
    pick(page, with_exif(pixels, datetime(2024, 6, 3, 9, 30)))
    expect(page.get_by_label("Date")).to_have_value("2024-06-03T09:30")
    page.get_by_role("checkbox", name="drink").check()
    page.get_by_label("Note").fill("</textarea> coffee")
    press(page, "Save to a patient")
    press(page, "New patient")
    page.get_by_label("Name", exact=True).fill(NAME)
    page.get_by_label("Birth date").fill("1980-07-01")
    press(page, "Save")
    expect_saved(page)
    expect(page.get_by_label("Note")).to_have_value("</textarea> coffee")

    follow(page, NAME)
    follow(page, "New visit")
    pick(page, with_exif(pixels, datetime(2024, 3, 3, 9, 30)))
    press(page, f"Save for {NAME}")
    page.get_by_label("Date").fill("2024-11-05T10:00")
    press(page, "Print the report")
    page.get_by_label("With the last visit").check()
    press(page, "Print")
    text = printed(page)
    assert [
        part for part in (NAME, "Plum Clinic", "Dr Lin", "44", "2024-11-05", "2024-06-03") if part not in text
    ] == []
    assert "Traditional" not in text
    report = open_page(page.locator("iframe").get_attribute("src"), beside=page)
    assert sheets(report.pdf(prefer_css_page_size=True)) == 1
    follow(page, NAME)
    expect(page.locator(".timeline b")).to_have_text([re.compile("5 Nov 2024"), re.compile("3 Jun 2024")])

    set_password(page)
    with page.expect_download() as download:
        press(page, "Save a backup")
    download.value.save_as(tmp_path / "backup")
    assert "张三".encode() not in (tmp_path / "backup").read_bytes()
    follow(page, "Patients")
    page.get_by_role("searchbox").fill("zs")
    page.get_by_role("button", name=NAME).click()
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("erased from the records and the daily backups")
    press(page, "Delete")
    expect(page.get_by_text("Nobody matches.")).to_be_visible()
    follow(page, "Settings")
    press(page, "Erase now")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Erase now")
    expect(page.get_by_role("button", name="Put back")).to_have_count(0)
    assert not any("张三".encode() in file.read_bytes() for file in served.data.rglob("*") if file.is_file())

    page.locator("#restore").set_input_files(tmp_path / "backup")
    for password, answer in (
        ("guess", "That is not the password"),
        ("open sesame", "Patients added: 1. Visits added: 2."),
    ):
        page.get_by_label("The password at the time of the backup").fill(password)
        page.keyboard.press("Enter")
        expect(page.get_by_text(answer)).to_be_visible()


def test_the_practitioner_has_the_last_word(open_page, served, result, pixels):
    glare = drop_withheld(replace(reading(result), quality=Quality.of({"color_cast"})))
    with served.records() as store:
        visit = add_visit(store, add_patient(store), glare, jpeg_of(pixels))
    page = open_page(f"/#/visit/{visit.id}")
    expect(page.get_by_role("row", name="Body colour")).to_contain_text("not read from this photo")
    page.get_by_label("Your grade: Body colour").select_option("crimson")
    press(page, "Confirm: Fissures")
    expect(page.get_by_role("row", name="Fissures")).to_contain_text("confirmed")
    for sign in ("Tough body", "Tender body"):
        page.get_by_role("checkbox", name=sign).check()
    expect(page.get_by_role("checkbox", name="Tough body")).not_to_be_checked()
    expect(page.get_by_role("heading", level=1)).to_contain_text(re.compile("crimson.*tender|tender.*crimson", re.I))

    press(page, "Correct the marks")
    press(page, "Remove Fissure 1")
    page.get_by_label("Marks", exact=True).select_option("tooth_mark")
    page.locator(".picture").click(position={"x": 170, "y": 250})
    press(page, "Done")
    expect(page.locator(".layer.fissure polygon")).to_have_count(1)
    expect(page.locator(".layer.tooth_mark polygon")).to_have_count(1)
    press(page, "White card")
    page.locator(".picture").click(position={"x": 5, "y": 5}, force=True)
    press(page, "Done")
    press(page, "Edit the line")
    page.get_by_label("Description").fill("Crimson, as after a fever")
    press(page, "Print the report")
    page.get_by_label("The patient's version").check()
    press(page, "Print")
    assert "Crimson, as after a fever" in printed(page)
    with served.records() as store:
        assert store.visit(visit.id).machine == visit.machine


def test_a_visit_is_moved_patients_are_merged_and_a_deletion_is_undone(open_page, served, kept):
    page = open_page("/#/patients")
    press(page, "New patient")
    page.get_by_label("Name", exact=True).fill("張三")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("in the records already")
    page.get_by_label("Number", exact=True).fill("7")
    page.get_by_label("Sex").select_option("male")
    press(page, "Save")
    expect(page.get_by_text("No visits yet.")).to_be_visible()

    page.goto(f"/#/visit/{kept.id}")
    press(page, "Move")
    page.get_by_role("button", name="張三 male · no. 7").click()
    expect(page.get_by_role("link", name="張三")).to_be_visible()
    press(page, "Delete")
    expect(page.get_by_text("No visits yet.")).to_be_visible()
    press(page, "Undo")
    expect(page.locator(".timeline li")).to_have_count(1)

    page.goto(f"/#/patient/{kept.patient}")
    expect(page.get_by_text("No visits yet.")).to_be_visible()
    press(page, "Merge")
    page.get_by_role("dialog").get_by_role("button", name="張三").click()
    expect(page.get_by_text("This cannot be undone")).to_be_visible()
    press(page, "Merge")
    expect(page.locator(".timeline li")).to_have_count(1)
    expect(page.get_by_text("male · no. 7")).to_have_count(1)


@pytest.mark.parametrize("device", [{}, TABLET], ids=["laptop", "tablet"])
def test_with_sixty_visits_plots_and_compare_come_first_and_back_keeps_the_place(
    device, open_page, served, result, pixels
):
    with served.records() as store:
        patient, jpeg = add_patient(store), jpeg_of(pixels[::8, ::8].copy())
        for number in range(60):
            found = replace(
                reading(result, number // 20 + 1, coating_coverage=number / 100), size=pixels[::8, ::8].shape[1::-1]
            )
            said = {"grades": {"fissures": "none"}, "intake": ("brushing",) * (number == 59)}
            add_visit(
                store, patient, replace(found, tongue=None), jpeg, month=number // 6 + 1, day=number % 6 + 1, **said
            )
    page = open_page(f"/#/patient/{patient.id}", **device)
    expect(page.get_by_role("img", name="Coating coverage")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Compare")).to_be_in_viewport()
    expect(page.locator(".plot").first).to_contain_text("1 left out: after food, drink or brushing")
    page.locator(".timeline input").last.check()
    place = page.evaluate("scrollY")
    press(page, "Compare")
    expect(page.get_by_role("row", name="Fissure length")).to_contain_text("no change beyond noise")
    expect(page.get_by_role("row", name="Fissures")).to_contain_text("the same")
    expect(page.get_by_role("row", name="Coating coverage")).to_contain_text("not compared: after food")
    page.go_back()
    expect(page.locator(".timeline input").last).to_be_checked()
    assert page.evaluate("scrollY") == pytest.approx(place, abs=2) and place > 2000


def test_on_a_tablet_a_tapped_finding_stays_lit_in_view_and_handles_suit_a_finger(open_page, kept):
    page = open_page(f"/#/visit/{kept.id}", **TABLET)
    page.get_by_role("rowheader", name="Fissures").tap()
    page.get_by_label("Note").scroll_into_view_if_needed()
    expect(page.locator(".lit.fissure polygon")).to_have_count(2)
    expect(page.locator(".picture")).to_be_in_viewport(ratio=0.99)
    page.evaluate("scrollTo(0, 0)")
    press(page, "Correct the outline")
    page.wait_for_function("() => Math.abs(document.querySelector('.grip').getBoundingClientRect().width - 45) < 3")


def tab_to(page, name):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("() => document.activeElement.ariaLabel ?? document.activeElement.textContent") == name:
            return
    pytest.fail(f"the keyboard cannot reach {name}")


def test_it_works_by_keyboard_alone(open_page, kept):
    page = open_page(f"/#/visit/{kept.id}")
    expect_saved(page)
    tab_to(page, "Your grade: Fissures")
    expect(page.locator(".lit.fissure")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("row", name="Fissures")).to_contain_text("machine: mild")
    expect(page.get_by_label("Your grade: Fissures")).to_be_focused()
    tab_to(page, "Correct the outline")
    for key in ("Enter", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_text("Back to the machine's outline")).to_be_visible()


# Names of products, formats and keys, which a Chinese page keeps.
NOT_ENGLISH = {"tonguescope", "English", "HTTP", "CSV", "XLSX", "UTF", "GBKBig", "Windows", "Tab", "JPEG", "PNG"}
NOT_ENGLISH |= {"HEIC", "WebP", "AVIF", "TIFF", "BMP", "QR", "csv"}
EVERY_TEXT = """() => [document.body.textContent, ...[...document.querySelectorAll("*")].flatMap((element) =>
    ["aria-label", "title", "alt", "placeholder"].map((name) => element.getAttribute(name) ?? ""))].join(" ")"""


@pytest.mark.parametrize("locale", ["zh-CN", "zh-TW"])
def test_no_english_reaches_a_chinese_page(locale, open_page, served, kept, pixels):
    page, seen = open_page(locale=locale), []
    page.on("dialog", lambda dialog: (seen.append(dialog.message), dialog.accept()))

    def click(key, role="button", **parts):
        page.get_by_role(role, name=APP[key].format(**parts)[locale], exact=True).last.click()

    def read(selector):
        expect(page.locator(selector).first).to_be_visible()
        seen.append(page.evaluate(EVERY_TEXT))

    def read_toast():
        read("#toast .error")
        page.evaluate("() => import('/static/notices.js').then(({ toast }) => toast())")

    page.goto(f"/#/capture?patient={kept.patient}")
    pick(page, b"text")
    read("[role=alert]")
    click("use_phone")
    read("dialog img")
    phone = open_page(page.locator("dialog img").get_attribute("data-url"))
    pick(phone, relight(pixels, 0.03), "input[capture]")
    expect(phone.get_by_role("alert")).to_be_visible()
    seen.append(phone.evaluate(EVERY_TEXT))
    read(".findings")
    click("keep_for", name="张三")
    read(".state")
    page.goto(f"/#/visit/{kept.id}")
    read(".layer.fissure")
    click("print_report")
    click("print")
    seen.append(printed(page))
    served.http.patch(f"/visits/{kept.id}", json={"changes": {"note": "甲"}, "revision": 0, "editor": "other"})
    page.locator(".column textarea").fill("乙")
    read(".unsaved")
    click("discard_edit")
    page.get_by_role("link", name="张三").click()
    click("compare")
    read(".compared")
    page.goto("/#/visit/0")
    read("[role=alert]")
    click("settings", "link")
    for chooser, content in (("#chart", encoded(pixels)), ("#restore", b"text"), ("#logo", b"")):
        pick(page, content, chooser)
        read_toast()
    for table in ("编号\n1", "姓名,出生日期\n李四,01/02/1980"):
        with page.expect_response(re.compile("/api/table")):
            pick(page, table.encode(), "#table", "患者.csv")
        read("[role=alert]")
    served.http.put("/password", json={"old": "", "new": "芝麻"})
    read(".narrow")
    page.locator("input[type=password]").press("Enter")
    read("[role=alert]")

    text = " ".join(seen)
    assert set(re.findall("[A-Za-z]{2,}", text)) - NOT_ENGLISH == set()
    simplified = [word for word in ("设置", "档案", "校准", "无法", "判定的项目") if word in text]
    assert bool(simplified) == (locale == "zh-CN")


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox on the PATH")
def test_firefox_prints_the_report_on_one_sheet(served, kept, tmp_path):
    """Playwright drives only its own build of Firefox, so this uses Mozilla's driver."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    printer, pdf = "print.printer_Mozilla_Save_to_PDF", tmp_path / "report.pdf"
    preferences = {"print.always_print_silent": True, "print_printer": "Mozilla Save to PDF"}
    preferences |= {f"{printer}.print_to_file": True, f"{printer}.print_to_filename": str(pdf)}
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    log = str(tmp_path / "firefox.log")
    firefox = marionette.Marionette(bin=FIREFOX, port=port, headless=True, prefs=preferences, gecko_log=log)
    try:
        firefox.start_session()
        firefox.timeout.implicit = 60
        firefox.navigate(f"{served.url}#/visit/{kept.id}")
        for name in ("Print the report", "Print"):
            firefox.find_element("xpath", f"//button[.='{name}']").click()
        deadline = time.monotonic() + 60
        while not (pdf.exists() and b"%%EOF" in pdf.read_bytes()[-20:]) and time.monotonic() < deadline:
            time.sleep(0.1)
    finally:
        firefox.cleanup()
        firefox.instance = None
    # Its page objects may be compressed. The app's own page would take several sheets.
    streams = re.findall(rb"/ObjStm.*?stream\r?\n(.*?)endstream", pdf.read_bytes(), re.S)
    assert sheets(b"".join([pdf.read_bytes(), *map(zlib.decompress, streams)])) == 1


def test_a_browser_that_cannot_run_the_app_is_told_so(open_page):
    page = open_page(java_script_enabled=False)
    expect(page.get_by_text("This browser is too old")).to_be_visible()
