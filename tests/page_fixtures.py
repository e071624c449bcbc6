"""Fixtures for the tests of the app in a browser."""

import re
from contextlib import ExitStack

import pytest
from browsers import launch, write_video
from pages import LAPTOP
from playwright.sync_api import sync_playwright
from servers import Served
from visits import add_patient, add_visit, reading

from tonguescope.imaging import jpeg_of


@pytest.fixture(scope="module")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(driver, tmp_path_factory, pixels):
    video = tmp_path_factory.mktemp("camera") / "tongue.mjpeg"
    write_video(video, pixels)
    with launch(driver, video) as launched:
        yield launched


@pytest.fixture
def served(tmp_path):
    server = Served(tmp_path / "data")
    yield server
    server.stop(wait=False)


@pytest.fixture
def open_page(browser, served):
    """Opens the app as another browser would, or in a tab `beside` a page. Any error on a page fails the test."""
    faults = []
    with ExitStack() as contexts:

        def opened(path="/", beside=None, within=browser, **options):
            options = {"base_url": served.url, "locale": "en-GB", **LAPTOP, **options}
            page = (beside.context if beside else contexts.enter_context(within.new_context(**options))).new_page()
            here = ("http://127.0.0.1:", "data:", "blob:")
            page.on("request", lambda request: request.url.startswith(here) or faults.append(request.url))
            page.on("response", lambda response: response.status == 500 and faults.append(response.url))
            page.on("pageerror", lambda error: re.match(r"\w+Error", error.name) and faults.append(error.stack))
            page.add_init_script(
                "window.print = () => { top.printed = document.body.innerText || document.body.textContent }"
            )
            page.goto(path)
            return page

        yield opened
    assert faults == []


@pytest.fixture
def kept(served, result, pixels):
    """A saved visit, whose tongue has two fissures."""
    with served.records() as store:
        return add_visit(store, add_patient(store), reading(result), jpeg_of(pixels))
