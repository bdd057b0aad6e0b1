"""Links to the Summarize tab: in a frame from another origin, as on a Space, and in Firefox."""

import shutil
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urlsplit

import htpy as h
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from app.tabs.summarize.examples import EXAMPLES

ARTICLE = "Zanzibar & “Quill” = 100% #1? " + " ".join(EXAMPLES[1].text.split()[:70])
SIGNED = "?__theme=light&__sign=secret-token"
# All that a visitor sees of the form and of the run, but for the time that it took.
SEEN = """[
  ...[...document.querySelectorAll(".sm-form :is(input, textarea, button)")]
    .filter((node) => node.offsetParent)
    .map((node) => [node.value, node.checked, node.ariaPressed].join()),
  ...[".ek-position", ".ek-draft", ".ek-summary", ".sm-badge"]
    .map((part) => document.querySelector(`#summarize ${part}`).textContent),
]"""
PASTE = """async () => {
  for (let tries = 0; tries < 3600 && !(await navigator.clipboard.readText()); tries++)
    await new Promise(requestAnimationFrame);
  return navigator.clipboard.readText();
}"""


@pytest.fixture
def framed(tmp_path):
    """Gives the address of a page, on another origin, that holds `url` as a Space's page does."""

    def host(url):
        sandbox = "allow-downloads allow-forms allow-same-origin allow-scripts"
        allow = "clipboard-read; clipboard-write"
        frame = h.iframe(src=url, sandbox=sandbox, allow=allow, width=1300, height=1100)
        page = tmp_path / f"{len(list(tmp_path.glob('*.html')))}.html"
        page.write_text(str(h.html[h.link(rel="icon", href="data:,"), frame]), encoding="utf-8")
        return f"http://127.0.0.1:{site.server_port}/{page.name}"

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield host
        site.shutdown()


def press(frame, *names):
    for name in names:
        frame.locator("#summarize").get_by_role("button", name=name, exact=True).click()
        expect(frame.locator(".sm-badge")).to_be_empty()


def test_a_link_restores_every_control_in_a_frame_and_has_no_token(server, framed, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.add_init_script("indexedDB.deleteDatabase('editksum-summarize')")  # only the link tells
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def enter(url):
        page.goto(framed(url))
        page.frame_locator("iframe").locator("#player .ek-share").wait_for()
        return page.frames[1]

    def follow_link(frame):
        press(frame, "Step forward")
        seen = frame.evaluate(SEEN)
        page.evaluate("navigator.clipboard.writeText('')")
        press(frame, "Copy link")
        link = page.evaluate(PASTE)
        assert link.startswith(f"{server}?tab=summarize&")
        assert "secret-token" not in link + frame.evaluate("location.href")
        frame = enter(link)
        assert frame.evaluate(SEEN) == seen
        return frame, urlsplit(link)

    frame = enter(server + SIGNED)
    frame.locator("#article textarea").fill(ARTICLE)
    press(frame, "en-news", "Shuffled", "Threshold")
    frame.get_by_role("spinbutton", name="Lowest score").fill("0.07")
    frame.get_by_role("spinbutton", name="Length in words").fill("30")
    frame.get_by_label("Check the drafts").uncheck()
    expect(frame.locator(".sm-badge")).to_be_empty()
    frame, link = follow_link(frame)
    assert "Zanzibar" in link.fragment and not any("Zanzibar" in url for url in requests)

    press(frame, EXAMPLES[2].title, "Top N")
    frame.locator(".ek-article [aria-checked=false]").last.click()
    expect(frame.locator(".sm-badge")).to_be_empty()
    press(frame, "Typed")
    frame, link = follow_link(frame)
    assert "pin=" in link.fragment and "draft=" in link.fragment
    assert f"example={EXAMPLES[2].name}" in link.query and "text=" not in link.fragment


def test_where_a_link_cannot_be_given_the_page_says_what_to_do(server, alone):
    page = alone("summarize", permissions=["clipboard-write"])
    status = page.locator("#player .ek-share [role=status]")
    with page.expect_download() as download:
        press(page, "HTML")
    assert "press Summarize" not in download.value.path().read_text(encoding="utf-8")

    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)
    page.get_by_role("button", name="Copy link").dispatch_event("click")
    expect(status).to_have_text("Copied.")
    page.clock.run_for(10_000)
    expect(status).to_be_empty()
    page.clock.resume()

    page.evaluate("delete Navigator.prototype.clipboard")  # as over plain HTTP
    press(page, "Copy link")
    link = f"{server}?tab=summarize&example={EXAMPLES[0].name}&step=1"
    expect(page.get_by_label("The link, to copy")).to_have_value(link)

    page.locator("#article textarea").fill(ARTICLE + "\u3000" * 4000)  # wide spaces
    press(page, "Summarize", "Copy link")
    expect(status).to_contain_text("too long for a link")
    with page.expect_download() as download:
        press(page, "Save the HTML file to share")
    assert "Zanzibar" in download.value.path().read_text(encoding="utf-8")


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so this is Mozilla's driver."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("this test needs Firefox on PATH")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    browser = Marionette(bin=path, port=port, headless=True, gecko_log=str(tmp_path / "log"))
    try:
        browser.start_session()
        browser.timeout.implicit = 60
        browser.set_window_rect(width=1366, height=1200)
        yield browser
    finally:
        browser.cleanup()


def test_the_player_and_its_links_work_in_firefox(server, framed, firefox):
    def value(script):
        return firefox.execute_script(f"return {script}", sandbox=None)

    def until(script):
        Wait(firefox, timeout=60).until(lambda _: value(script), message=script)

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def enter(url):
        firefox.switch_to_frame()
        firefox.navigate(framed(url))
        firefox.switch_to_frame(find("iframe"))
        find("#player .ek-share")

    player = "document.querySelector('#player .ek-player').player"
    text = urlencode({"text": ARTICLE})
    enter(f"{server}{SIGNED}&tab=summarize&start=shuffled&words=30&step=1#{text}")
    assert value(f"{player}.trace.text") == ARTICLE
    assert "shuffled" in find(".ek-caption").text
    find(".ek-slider").send_keys(Keys.END)
    until(f"{player}.index === {player}.steps.length - 1")
    assert find(".ek-legend .ek-fill").value_of_css_property("color") == "rgb(9, 105, 63)"
    assert value("document.documentElement.scrollWidth <= innerWidth")

    find(".ek-article [aria-checked=false]").click()
    until(f"{player}.trace.settings.pin")
    find(".ek-slider").send_keys(Keys.END)
    seen = value(SEEN)
    value("void (navigator.clipboard.writeText = async (link) => (window.copied = link))")
    find(".ek-share button:last-of-type").click()
    until("window.copied")
    link = value("window.copied")
    assert "secret-token" not in link
    enter(link)
    assert value(SEEN) == seen
    assert "keeps your work" in find(".ui-kept").text
