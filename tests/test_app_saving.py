"""In a browser: every edit is saved, or the page says that it is not; and a lock clears everything."""

import httpx
import pytest
from pages import drag, expect_saved, follow, needs_chromium, pick, press, set_password, unlock
from playwright.sync_api import expect

from tonguescope.web import lock

pytestmark, pytest_plugins = needs_chromium, ["page_fixtures"]


def grade(page, name):
    return page.get_by_label(f"Your grade: {name}")


def test_a_note_typed_while_the_server_is_down_is_saved_when_it_is_back(open_page, served, kept):
    page = open_page(f"/#/visit/{kept.id}")
    expect_saved(page)
    served.stop()
    page.get_by_label("Note").fill("coffee")
    expect(page.get_by_role("alert")).to_contain_text("tonguescope is not running")
    expect(page.locator(".state")).to_have_text("Not saved")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    served.start()
    grade(page, "Fissures").select_option("severe")
    expect_saved(page)
    assert served.fields(f"/visits/{kept.id}").items() >= {"note": "coffee", "grades.fissures": "severe"}.items()


def test_a_lock_clears_every_tab_and_browser_ends_pairing_and_loses_no_edit(open_page, served, kept):
    first = open_page()
    set_password(first)
    tab, other = open_page(f"/#/visit/{kept.id}", beside=first), open_page("/#/capture")
    unlock(other)
    press(other, "Use a phone")
    phone = other.get_by_role("img", name="Code for the phone").get_attribute("data-url")
    press(tab, "Print the report")
    press(tab, "Print")
    tab.wait_for_function("() => window.printed?.includes('张三')")
    tab.route("**/api/visits/*", lambda route: route.abort() if route.request.method == "PATCH" else route.continue_())
    tab.get_by_label("Note").fill("typed before the lock")

    press(first, "Lock")
    for page in (first, tab, other):
        expect(page.get_by_text("The records are locked")).to_be_visible()
        assert "张三" not in page.content()
        assert len(page.frames) == 1
    with pytest.raises(httpx.TransportError):
        for _ in range(50):
            httpx.get(phone, trust_env=False)
    expect(tab.get_by_text("Some edits are not saved")).to_be_visible()
    tab.unroute_all()
    unlock(tab)
    expect_saved(tab)
    tab.reload()
    expect(tab.get_by_label("Note")).to_have_value("typed before the lock")


def test_the_end_of_a_session_clears_the_page_even_with_the_server_gone(open_page, served, kept, monkeypatch):
    monkeypatch.setattr(lock, "SESSION_SECONDS", 600)
    page = open_page()
    set_password(page)
    page.goto(f"/#/visit/{kept.id}")
    expect(page.get_by_role("link", name="张三")).to_be_visible()
    served.stop()
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 601_000 }")
    expect(page.get_by_text("The records are locked")).to_be_visible()


def test_two_tabs_and_quick_grades_erase_nothing(open_page, served, kept):
    first = open_page(f"/#/visit/{kept.id}")
    second = open_page(f"/#/visit/{kept.id}")
    expect_saved(second)
    first.get_by_label("Note").fill("first")
    expect_saved(first)
    second.get_by_label("Note").fill("second")
    expect(second.get_by_role("alert")).to_contain_text("It now says: first")
    assert served.fields(f"/visits/{kept.id}")["note"] == "first"
    press(second, "Keep both")
    expect_saved(second)

    grade(first, "Fissures").select_option("severe")
    grade(first, "Tooth marks").select_option("mild")
    grade(second, "Body colour").focus()
    second.keyboard.type("purple", delay=80)
    for page in (first, second):
        expect_saved(page)
    wanted = {"note": "first\nsecond", "grades.fissures": "severe", "grades.tooth_marks": "mild"}
    assert served.fields(f"/visits/{kept.id}").items() >= (wanted | {"grades.body_color": "purple"}).items()

    for page in (first, second):
        follow(page, "张三")
        press(page, "Edit")
    for page, label, text in ((first, "Number", "A-7"), (second, "Note", "allergic")):
        page.get_by_label(label, exact=True).fill(text)
        with page.expect_response(lambda response: response.request.method == "PATCH"):
            press(page, "Save")
    assert served.fields(f"/patients/{kept.patient}").items() >= {"number": "A-7", "note": "allergic"}.items()


def test_a_dragged_outline_is_saved_without_asking_and_a_refused_one_stays(open_page, served, kept):
    page, outline = open_page(f"/#/visit/{kept.id}"), f"shots.{kept.main_id}.outline"
    press(page, "Correct the outline")
    drag(page, "Point 5", 20, 0)
    grade(page, "Fissures").select_option("none")
    expect_saved(page)
    assert served.fields(f"/visits/{kept.id}")[outline]
    # Whatever the new outline makes of the fissures, the machine first said this.
    expect(page.get_by_role("row", name="Fissures")).to_contain_text("machine: mild")

    refusal = {"detail": "An outline must go round the tongue, inside the photo.", "code": "invalid_input"}
    page.route("**/api/visits/*", lambda route: route.fulfill(status=422, json=refusal), times=1)
    drag(page, "Point 9", 0, 20)
    dragged = page.locator(".editor polygon").get_attribute("points")
    expect(page.get_by_role("alert")).to_contain_text("must go round")
    press(page, "Print the report")
    expect(page.get_by_text("First put right, or discard")).to_be_visible()
    expect(page.locator(".editor polygon")).to_have_attribute("points", dragged)
    press(page, "Try again")
    expect_saved(page)
    saved = served.fields(f"/visits/{kept.id}")[outline]
    assert [tuple(map(float, point.split(","))) for point in dragged.split()] == list(map(tuple, saved))


def test_leaving_a_photo_that_is_not_saved_asks_first(open_page, served, kept, pixels):
    page, asked = open_page(f"/#/capture?patient={kept.patient}"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    pick(page, pixels)
    press(page, "Correct the outline")
    drag(page, "Point 5", 20, 0)
    follow(page, "Patients")
    press(page, "Save for 张三")
    expect_saved(page)
    assert asked == ["This is not saved. Leave it all the same?"]
    fields = served.fields(page.url.split("#")[1].split("?")[0].replace("visit", "visits"))
    assert [value for name, value in fields.items() if name.endswith(".outline") and value]


def test_quitting_stops_the_server(open_page, served):
    page = open_page()
    press(page, "Quit")
    press(page, "Quit")
    expect(page.get_by_text("tonguescope has quit")).to_be_visible()
    served.thread.join(20)
    assert not served.thread.is_alive()
