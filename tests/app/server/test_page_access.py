"""Every tab is accessible, works by keyboard, and asks nothing of any other site."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.tabs.learn.course import lessons

# By tab: the last of its parts to be drawn.
TABS = {
    "Summarize": "#player .ek-share",
    "Learn": ".ln-card",
    "Compare": ".cmp-bars .point",
    "Inspect": ".in-steps .point",
    "Results": ".result-overlap .point",
}
_SERIOUS = """async ([within, rules]) => {
  const options = { resultTypes: ["violations"], ...(rules && { runOnly: rules }) };
  const { violations } = await axe.run(within ?? document, options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
# Focuses each control that Tab would reach.
_WITHOUT_RING = """() =>
  [...document.querySelectorAll("button, input, textarea, select, [tabindex]")]
  .filter((node) => node.tabIndex >= 0 && (node.focus(), document.activeElement === node)
    && getComputedStyle(node).outlineStyle === "none")
  .map((node) => node.outerHTML)"""


def violations(page, within=None, rules=None):
    return page.evaluate(_SERIOUS, [within, rules])


def open_tab(page, name):
    page.get_by_role("tab", name=name).press("Enter")
    page.locator(TABS[name]).first.wait_for()


@pytest.fixture
def page(server, new_page):
    """`new_page` fails the test on an error in the console, and this on a foreign request."""
    page, requests = new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server)
    page.add_script_tag(content=Axe().axe_script)
    yield page
    assert not [url for url in requests if not url.startswith((server, "data:", "blob:"))]


def test_every_tab_in_light_and_dark_and_on_a_small_phone(page):
    for name in TABS:
        open_tab(page, name)
        assert violations(page) == [], name
        assert page.evaluate(_WITHOUT_RING) == [], name

    page.emulate_media(color_scheme="dark")
    page.locator("body.dark").wait_for()
    page.set_viewport_size({"width": 340, "height": 700})
    for name in TABS:
        open_tab(page, name)
        page.wait_for_function("document.documentElement.scrollWidth <= 340")
        assert violations(page, rules=["color-contrast", "scrollable-region-focusable"]) == [], name

    page.evaluate("document.querySelector('#masthead').append(document.createElement('button'))")
    assert violations(page, "#masthead"), "axe misses a button without a name"


def test_every_lesson_with_its_form_and_its_player(page):
    open_tab(page, "Learn")
    for number, lesson in enumerate(lessons().values(), 1):
        page.get_by_role("button", name=f"Lesson {number}:").press("Enter")
        expect(page.locator(".ln-prose h2")).to_have_text(lesson.title)
        page.get_by_role("button", name="Show the answer").press("Enter")
        assert violations(page, "#learn") == [], lesson.name
        page.get_by_role("button", name="Your own").press("Enter")
        assert violations(page, ".ln-bench") == [], lesson.name

    page.get_by_role("button", name="Lesson 1:").press("Enter")
    page.get_by_role("button", name=lessons()["parallel"].examples[0].title).first.press("Enter")
    page.locator(".ln-watch").press("Enter")
    assert violations(page, "dialog") == []
    page.keyboard.press("Escape")
    expect(page.locator(".ln-watch")).to_be_focused()
