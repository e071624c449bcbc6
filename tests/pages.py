"""Steps for the tests of the app in a browser."""

import re

import numpy as np
import pytest
from browsers import CHROMIUM
from playwright.sync_api import expect
from shots import encoded

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH, or in CHROMIUM")
expect.set_options(timeout=30_000)

LAPTOP = {"viewport": {"width": 1366, "height": 700}}
TABLET = {"viewport": {"width": 810, "height": 1010}, "has_touch": True, "is_mobile": True}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def pick(page, photo, chooser=".welcome input[type=file]", name="舌.jpg"):
    content = encoded(photo) if isinstance(photo, np.ndarray) else photo
    page.locator(chooser).first.set_input_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def expect_saved(page):
    expect(page.locator(".state")).to_have_text("Saved")


def drag(page, handle, right, down):
    box = page.get_by_role("button", name=handle, exact=True).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down)
    page.mouse.up()


def set_password(page, password="open sesame"):
    follow(page, "Settings")
    for label in ("New password", "The same again"):
        page.get_by_label(label).fill(password)
    press(page, "Save")
    expect(page.get_by_role("button", name="Lock")).to_be_visible()


def unlock(page, password="open sesame"):
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")


def sheets(pdf):
    return len(re.findall(rb"/Type\s*/Page\b", pdf))
