"""The page's server and a browser, for every test that needs them."""

import os
import shutil

import pytest

# In int8, CPUs round differently, so a run need not equal its recording. test_int8.py covers it.
os.environ["EDITKSUM_PRECISION"] = "float32"
if (
    "PYTEST_XDIST_WORKER" in os.environ
):  # Workers that each took every core would hold each other up.
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def served():
    """The page. It runs in this process, so it shares the tests' loaded models."""
    from app.server.page import launch

    page = launch("127.0.0.1")
    yield page
    page.close()


@pytest.fixture(scope="session")
def server(served):
    return served.local_url


# By module, as Playwright keeps an event loop running that other tests would trip over.
@pytest.fixture(scope="module")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("browser tests need Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)  # a model may have to load first
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a blank page as a new visitor. An error in its console fails the test.

    Motion is reduced unless asked for, so the player neither plays by itself nor animates.
    """
    pages, errors = [], []

    def open_page(**options):
        defaults = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
        page = browser.new_page(**defaults | options)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
        pages.append(page)
        return page

    yield open_page
    seen = list(errors)
    for page in pages:
        page.close()
    assert not seen


@pytest.fixture
def visit(server, new_page):
    """Opens the served page as a new visitor, and waits for its player."""

    def open_page(**options):
        page = new_page(**options)
        page.goto(server)
        page.locator("#player .ek-slider").wait_for()
        return page

    return open_page
