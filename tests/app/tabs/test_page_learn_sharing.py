"""What a lesson shows is what its link opens, and what its files hold."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from learn_page import ADDRESS, case, go_to, load, press, run_own
from PIL import Image
from playwright.sync_api import expect

from app.player.export import export
from app.tabs.learn.course import lessons
from app.tabs.learn.experiments import actions
from app.tabs.summarize.examples import EXAMPLES
from core.editing.trace import Trace

STATE = """() => ({
  text: document.querySelector(".ln-lesson").innerText.replace("Copied.", "").replace(/\\s/g, ""),
  values: [...document.querySelectorAll(".ln-slider, textarea")].map((node) => node.value),
  pressed: [...document.querySelectorAll("[aria-pressed=true]")].map((node) => node.textContent),
})"""
PASTE = """async () => {
  for (let tries = 0; tries < 3600 && !(await navigator.clipboard.readText()); tries++)
    await new Promise(requestAnimationFrame);
  return navigator.clipboard.readText();
}"""
FIGURE_TEXT = """(view) => {
  const shown = (node) => node.checkVisibility({ visibilityProperty: true })
    && !node.matches(".ui-pill, .ln-tray, .ln-remark");
  const read = (node) => node.data ?? (shown(node) ? [...node.childNodes].map(read).join("") : "");
  return read(view).replace(/\\s/g, "");
}"""


def copied_link(page, within=".ln-saving"):
    page.evaluate("navigator.clipboard.writeText('')")
    press(page.locator(within), "Copy link")
    return page.evaluate(PASTE)


def reopen(page):
    """Opens the page's link afresh, and holds that all is as it was."""
    link, state = copied_link(page), page.evaluate(STATE)
    assert load(page, link).evaluate(STATE) == state, link
    return link


def saved(page, kind):
    with page.expect_download() as download:
        press(page.locator(".ln-saving"), kind)
    return download.value.suggested_filename, download.value.path().read_bytes()


def drawn_text(svg):
    picture = ElementTree.fromstring(svg)
    kinds = {node.tag.rpartition("}")[2] for node in picture.iter()}
    assert kinds <= {"svg", "title", "rect", "path", "polygon", "text"}
    return "".join("".join(node.text for node in picture.iterfind("{*}text")).split())


def set_every_control(page):
    view = page.locator(".ln-view")
    for group in view.get_by_role("group").all():
        group.get_by_role("button", pressed=False).last.click()
    for slider in view.get_by_role("slider").all():
        before = slider.input_value()
        slider.press(
            "ArrowRight" if before == (slider.get_attribute("min") or "0") else "ArrowLeft"
        )
        expect(slider).not_to_have_value(before)
    if view.locator(".ln-board").count():
        view.locator(".ln-piece").first.click()
        view.locator(".ln-gap").last.click()
        view.locator(".ln-gap").first.click()
        view.locator(".ln-tray .ln-piece").last.click()
        expect(view.locator(".ln-big").first).to_have_text("2")
    press(page, "Show the answer")
    expect(page.get_by_role("button", name="Hide the answer")).to_be_visible()


def test_every_lessons_link_restores_its_controls_and_its_figure_exports(learn):
    page = learn("parallel", "&__sign=secret")
    for name in lessons():
        go_to(page, name)
        press(page, case(name, 1).title)
        set_every_control(page)
        assert "secret" not in reopen(page)
        file, svg = saved(page, "SVG")
        assert file == f"editksum-{name}-{case(name, 1).name}.svg"
        assert page.locator(".ln-view").evaluate(FIGURE_TEXT) in drawn_text(svg), name


def test_every_figure_looks_the_same_in_resvg_as_in_its_png(learn):
    resvg = pytest.importorskip("resvg_py", reason="the second renderer, resvg-py, isn't installed")
    page = learn("parallel", color_scheme="dark", viewport={"width": 400, "height": 800})

    def ink(png, size):
        """How dark each patch is. A patch is about as large as a letter."""
        return 255 - np.asarray(Image.open(io.BytesIO(png)).convert("L").resize(size, 4), float)

    for name in lessons():
        go_to(page, name)
        file, png = saved(page, "PNG")
        assert file == f"editksum-{name}-{case(name).name}.png"
        width, height = Image.open(io.BytesIO(png)).size
        assert width == 2560
        second = bytes(resvg.svg_to_bytes(svg_string=saved(page, "SVG")[1].decode()))
        ours, theirs = (ink(each, (width // 32, height // 32)) for each in (png, second))
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.9, name


def test_a_visitors_texts_travel_in_the_fragment_and_stay_text(learn):
    page = learn("actions")
    run_own(page, draft="b <script> 한글 \x01", target="a & b")
    page.locator(".ln-board").wait_for()
    set_every_control(page)
    query, fragment = reopen(page).split("#")
    assert "script" in fragment and "script" not in query
    file, svg = saved(page, "SVG")
    assert file == "editksum-actions-own.svg"
    assert "<script>한글" in drawn_text(svg)
    page.evaluate("location.hash = 'draft=x&target=y'")
    expect(page.locator("p.ln-large")).to_have_text("y")


def test_a_links_bad_values_are_passed_over(learn):
    page = learn("parallel")
    for name, bad in [
        ("keywords", "threshold=high"),
        ("score", "method=constructor"),
        ("actions", "moves=delete.99_open.0"),
        ("case", "at=999"),
    ]:
        link = f"{ADDRESS}?tab=learn&lesson={name}"
        assert load(page, f"{link}&{bad}").evaluate(STATE) == load(page, link).evaluate(STATE)


def test_a_link_opens_a_lessons_trace_on_a_step_and_it_exports(server, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{server}?tab=learn&lesson=actions&draft=c+x+a&target=a+b+c&trace=1&step=2&__sign=x")
    [trace] = actions({"draft": "c x a", "target": "a b c"})["traces"]
    expect(page.locator("dialog .ek-position")).to_have_text(f"Step 2 of {len(trace.steps)}")
    player = page.locator("dialog")
    for kind in ("svg", "html", "json"):
        with page.expect_download() as download:
            press(player, kind.upper())
        assert download.value.suggested_filename == f"editksum-oracle.{kind}"
        assert download.value.path().read_text(encoding="utf-8") == export(trace, kind)

    press(player, "Step forward")
    link = f"{server}?tab=learn&lesson=actions&trace=1&step=3#draft=c+x+a&target=a+b+c"
    assert copied_link(page, "dialog") == link

    press(player, "Close")
    go_to(page, "keywords")
    page.locator("#learn").get_by_label("Threshold").fill("0.95")
    link = f"{server}?tab=learn&lesson=keywords&example={case('keywords').name}&threshold=0.95"
    expect(page).to_have_url(link)
    assert page.locator(".ln-view").evaluate(FIGURE_TEXT) in drawn_text(saved(page, "SVG")[1])
    page.get_by_role("tab", name="Summarize").click()
    expect(page).to_have_url(re.compile(r"\?tab=summarize"))


def test_a_link_opens_an_example_on_a_step(server, new_page):
    page = new_page(reduced_motion="no-preference")
    example = EXAMPLES[2]
    page.goto(f"{server}?tab=summarize&example={example.name}&step=2")
    player = page.locator("#player")
    expect(player.locator(".ek-summary")).to_have_text(example.recorded().summary)
    expect(player.get_by_role("button", name="Copy link")).to_be_visible()
    expect(player.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(player.locator(".ek-position")).to_contain_text("Step 2 of")
    with page.expect_download() as download:
        press(player, "JSON")
    saved = Trace.model_validate_json(download.value.path().read_bytes())
    assert saved.steps == example.recorded().steps
