"""Visitors who wait in a queue of the served page, or leave it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import huggingface_hub
import pytest
from huggingface_hub import constants
from mock_hub import COMMIT, answering_hub
from playwright.sync_api import expect
from test_queues import until

from app.server import models, queues
from app.tabs.summarize.examples import EXAMPLES
from core import hub
from core.errors import ModelUnavailable
from core.summarizers import catalogue
from tools.benchmark.client import Visitor

ARTICLE = "Nobody was hurt. " + " ".join(EXAMPLES[0].text.split()[:40])


@contextmanager
def held(queue, jobs):
    """Takes the queue's threads, and further jobs its first places, until the block ends."""
    go = threading.Event()
    models.load("en-rewrite")
    with ThreadPoolExecutor(jobs) as others:
        try:
            for _ in range(jobs):
                others.submit(queue.run, go.wait, 120)
            until(lambda: len(queue._jobs) == jobs)
            yield
        finally:
            go.set()


@pytest.mark.parametrize("way", ["tab", "route"])
def test_a_job_is_dropped_when_its_client_leaves(server, way):
    visitor, queue = Visitor(server), queues.ARTICLES
    visitor.http.timeout = httpx.Timeout(60, read=1)
    ask = visitor.summarize if way == "tab" else lambda text: visitor.call("summarize", text)
    with held(queue, 2), ThreadPoolExecutor() as client:
        impatient = client.submit(ask, ARTICLE)
        until(lambda: len(queue._jobs) == 3)
        job = list(queue._jobs)[-1]
        assert isinstance(impatient.exception(), httpx.ReadTimeout)
        until(job.cancelled)


def test_long_articles_hold_up_no_short_one(server):
    long = ARTICLE + " " * queues.LONG + "All were well."
    with ThreadPoolExecutor() as visitors, held(queues.LONG_TEXTS, 1):
        waiting = visitors.submit(Visitor(server).summarize, long)
        until(lambda: len(queues.LONG_TEXTS._jobs) == 2)
        assert Visitor(server).summarize(ARTICLE).summary and not waiting.done()
    assert waiting.result().summary


def test_a_waiting_visitor_sees_their_place(alone):
    page = alone("summarize")
    with held(queues.ARTICLES, 4):
        page.locator("#article textarea").fill(ARTICLE)
        page.locator("#summarize").get_by_role("button", name="Summarize", exact=True).click()
        expect(page.get_by_text("You are number 3 in the queue")).to_be_visible()
    expect(page.locator(".ek-article")).to_contain_text("Nobody was hurt.")
    expect(page.get_by_text("in the queue")).to_have_count(0)


def test_a_first_download_shows_its_progress(alone, tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_bytes(bytes(25_000_000))
    monkeypatch.setitem(hub.PINS, "someone/model", hub.Pin(COMMIT, ("weights",)))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1_000_000)

    def load(name):
        hub.locate("someone/model")
        raise ModelUnavailable("It has come.")

    page, go = alone("summarize"), threading.Event()
    with answering_hub({"someone/model": tmp_path / "model"}, halfway=go) as (address, _):
        client = huggingface_hub.HfApi(address, token=False)
        monkeypatch.setattr(huggingface_hub, "model_info", client.model_info)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", client.hf_hub_download)
        monkeypatch.setattr(catalogue, "load", load)
        try:
            page.get_by_role("button", name="Summarize", exact=True).click()
            told = "Downloading someone/model, for its first use: 12 of 25 MB…"
            expect(page.locator(".ui-notice")).to_have_text(told)
        finally:
            go.set()
        expect(page.get_by_role("alert")).to_have_text("It has come.")
    expect(page.locator(".ui-notice")).to_have_count(0)
    assert not hub.DOWNLOADS
