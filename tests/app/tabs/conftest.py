"""A window for the lessons' tests to share, as a new one takes longer than most of them do."""

import pytest
from learn_page import ADDRESS, load, serve

CLIPBOARD = ["clipboard-read", "clipboard-write"]


@pytest.fixture(scope="module")
def learn_window(browser):
    size = {"width": 1440, "height": 900}
    page = browser.new_page(viewport=size, reduced_motion="reduce", permissions=CLIPBOARD)
    page.set_default_timeout(60_000)
    # No test's work is kept. A blank page has no storage.
    page.add_init_script("if (location.host) indexedDB.deleteDatabase('editksum-learn')")
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    yield serve(page), errors
    page.close()


@pytest.fixture
def learn(learn_window, new_page):
    """Loads a lesson afresh. Given a browser's `options`, it does so in a window of its own."""
    shared, errors = learn_window

    def open_lesson(name, more="", **options):
        page = serve(new_page(permissions=CLIPBOARD, **options)) if options else shared
        return load(page, f"{ADDRESS}?tab=learn&lesson={name}{more}")

    errors.clear()
    yield open_lesson
    assert not errors
