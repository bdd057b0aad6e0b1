"""The server's queues, on jobs that wait for an event."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.server.queues import Queue
from core.errors import InputError, ModelUnavailable


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_full_queue_refuses_and_then_recovers():
    queue, go = Queue(at_once=1, capacity=2), threading.Event()
    with ThreadPoolExecutor() as visitors:
        held = [visitors.submit(queue.run, go.wait, 60) for _ in range(2)]
        until(lambda: queue._slots._value == 0)
        with pytest.raises(ModelUnavailable, match="queue is full"):
            queue.run(str)
        go.set()
    assert all(job.result() for job in held)
    assert queue.run(int, "7") == 7


def test_a_job_that_fails_gives_its_place_back():
    def refuse():
        raise InputError("Too short.")

    queue = Queue(at_once=1, capacity=1)
    for _ in range(2):
        with pytest.raises(InputError):
            queue.run(refuse)


def test_a_corpus_row_waits_for_earlier_articles_and_holds_up_none():
    articles, done = Queue(at_once=1), []
    corpora = Queue(at_once=1, behind=articles)
    article_may_end, row_may_end = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as visitors:
        visitors.submit(articles.run, lambda: (done.append("first"), article_may_end.wait(60)))
        until(lambda: done)
        visitors.submit(articles.run, done.append, "second")
        until(lambda: articles._threads._work_queue.qsize() == 1)
        row = visitors.submit(corpora.run, lambda: (done.append("row"), row_may_end.wait(60)))
        until(lambda: articles._threads._work_queue.qsize() == 2)
        article_may_end.set()
        until(lambda: "row" in done)
        articles.run(done.append, "third")
        assert not row.done()
        row_may_end.set()
    assert done == ["first", "second", "row", "third"]
