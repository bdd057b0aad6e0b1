"""The Learn tab alone in a browser: on the server's own functions, but without slow Gradio."""

from app.server.page import TAB_STYLES
from app.tabs.learn import tab
from app.tabs.learn.course import lessons
from app.tabs.widgets import answering
from core.editing.trace import Trace

ADDRESS = "http://localhost/"  # answered by the test itself; only a secure origin has a clipboard
CALLS = ["open_lesson", "warm_up", "try_lesson"]
# What Gradio's own style sheet does first.
RESET = "* { box-sizing: border-box } button { border: 0; background: none; font: inherit }"


def case(lesson, index=0):
    return lessons()[lesson].recorded().cases[index]


def traces(lesson, index=0):
    return [Trace.model_validate(trace) for trace in case(lesson, index).answer["traces"]]


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def go_to(page, name):
    number = list(lessons()).index(name) + 1
    press(page, f"Lesson {number}:")
    page.get_by_role("heading", name=lessons()[name].title, exact=True).wait_for()
    page.locator(".ln-card, .ln-form").first.wait_for()


def run_own(page, **texts):
    if page.locator(".ln-form").is_hidden():
        press(page, "Your own")
    for name, text in texts.items():
        page.locator(f".ln-form [name={name}]").fill(text)
    page.keyboard.press("Enter")


def serve(page):
    mount = f"var element = document.body, props, trigger, server = {{ {', '.join(CALLS)} }};"
    part = tab.learn_tab()
    head = f"<!doctype html><meta charset=utf-8><style>{RESET}</style>{TAB_STYLES}{part.head}"
    body = f"{head}<body><div></div><script>{{ {mount}\n{part.js_on_load} }}</script>"
    page.route("**/*", lambda route: route.fulfill(body=body, content_type="text/html"))
    for name in CALLS:
        page.expose_function(name, answering(getattr(tab, name)))
    return page


def load(page, link):
    page.goto("about:blank")  # a link that differs only in its fragment wouldn't load afresh
    page.goto(link)
    page.locator(".ln-card").first.wait_for()
    return page
