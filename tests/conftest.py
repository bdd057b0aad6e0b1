"""The page's server and a browser, for every test that needs them."""

import os
import shutil
from unittest import mock
from urllib.parse import urlsplit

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
    from app.tabs.compare import example

    page = launch("127.0.0.1")
    with mock.patch.object(example, "warm_up"):  # or a look at Compare would load every model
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

    `beside` is a page whose browser it shares, as a second window does.
    Motion is reduced unless asked for, so the player neither plays by itself nor animates.
    """
    contexts, errors = [], []

    def open_page(beside=None, **options):
        defaults = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
        if not beside:
            contexts.append(browser.new_context(**defaults | options))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: (errors.append(error.stack), page.close()))  # ends waits
        page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
        return page

    yield open_page
    seen = list(errors)
    for context in contexts:
        context.close()
    assert not seen


# Gradio's front end, as far as a tab's script sees it: its reset, its element and its calls.
_RESET = "* { box-sizing: border-box } button { border: 0; background: none; font: inherit }"
_MOUNT = """<div id=%s><div></div></div><script>{
  const element = document.currentScript.previousSibling;
  const call = (fn_name) => (data) => fetch("gradio_api/component_server/", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ component_id: %d, fn_name, data, session_hash: "test" }),
  }).then((answer) => answer.json());
  const server = new Proxy({}, { get: (_, name) => call(name) });
  %s
}</script>"""


@pytest.fixture
def alone(served, server, new_page):
    """Opens one tab on the real server, without Gradio's slow front end, and so without charts."""
    from app.server.page import TAB_STYLES

    def open_page(tab, **options):
        body = (
            f"<!doctype html><meta charset=utf-8><link rel=icon href=data:,><style>{_RESET}</style>"
        )
        body += f"{TAB_STYLES}<body>"
        for part in served.blocks.values():
            if getattr(part, "js_on_load", None) and part.elem_id in (tab, "sharing"):
                body += f"{part.head}{_MOUNT % (part.elem_id, part._id, part.js_on_load)}"
        page = new_page(**options)
        page.route(
            lambda url: urlsplit(url).path == "/",
            lambda route: route.fulfill(body=body, content_type="text/html"),
        )
        page.goto(f"{server}?tab={tab}")
        page.locator(
            f"#{tab} :is(.ek-slider, .sm-blank, .cmp-caption, .in-rowhead)"
        ).first.wait_for()
        return page

    return open_page


@pytest.fixture
def visit(server, new_page):
    """Opens the served page as a new visitor, and waits for its player."""

    def open_page(**options):
        page = new_page(**options)
        page.goto(server)
        page.locator("#player .ek-slider").wait_for()
        return page

    return open_page
