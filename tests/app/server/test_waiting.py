"""Visitors who wait in a queue of the served page, or leave it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect
from test_lanes import until

from app.server import lanes, models
from app.tabs.summarize.examples import EXAMPLES
from tools.benchmark.client import Visitor

ARTICLE = EXAMPLES[0].text + " Nobody was hurt."


@contextmanager
def held(lane, jobs):
    """Takes the lane's threads, and further jobs its first places, until the block ends."""
    go = threading.Event()
    models.load("en-rewrite")
    with ThreadPoolExecutor(jobs) as others:
        try:
            for _ in range(jobs):
                others.submit(lane.run, go.wait, 120)
            until(lambda: len(lane._tickets) == jobs)
            yield
        finally:
            go.set()


@pytest.mark.parametrize("way", ["tab", "route"])
def test_a_job_is_dropped_when_its_client_leaves(server, way):
    visitor, lane = Visitor(server), lanes.ARTICLES
    visitor.http.timeout = httpx.Timeout(60, read=3)
    ask = visitor.summarize if way == "tab" else lambda text: visitor.call("summarize", text)
    with held(lane, 2), ThreadPoolExecutor() as client:
        impatient = client.submit(ask, ARTICLE)
        until(lambda: len(lane._tickets) == 3)
        job = list(lane._tickets)[-1]
        assert isinstance(impatient.exception(), httpx.ReadTimeout)
        until(job.cancelled)


def test_long_articles_hold_up_no_short_one(server):
    long = ARTICLE * (lanes.LONG // len(ARTICLE) + 1)
    with ThreadPoolExecutor() as visitors, held(lanes.LONG_TEXTS, 1):
        waiting = visitors.submit(Visitor(server).summarize, long)
        until(lambda: len(lanes.LONG_TEXTS._tickets) == 2)
        assert Visitor(server).summarize(ARTICLE).summary and not waiting.done()
    assert waiting.result().summary


def test_a_waiting_visitor_sees_their_place(visit):
    page = visit()
    with held(lanes.ARTICLES, 4):
        page.locator("#article textarea").fill(ARTICLE)
        page.locator("#summarize").get_by_role("button", name="Summarize", exact=True).click()
        expect(page.get_by_text("You are number 3 in the queue")).to_be_visible()
    expect(page.locator(".ek-article")).to_contain_text("Nobody was hurt.")
    expect(page.get_by_text("in the queue")).to_have_count(0)
