"""Where the server's heavy work runs: four queues, each with threads of its own.

Gradio's queue can't do this job. A request is checked only when its turn there comes, and the
tabs' calls pass it by. So every handler starts at once, checks its input, and only then waits here.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, ParamSpec, TypeVar

import joblib

from app.server import visitors
from core.errors import ModelUnavailable
from core.loading import LOADING

CAPACITY = 120  # jobs in each queue, running or waiting: a class of 100 may all press at once
LONG = 20_000  # characters, from which a text would hold up those of a news article's length
LOOK_SECONDS = 0.25  # how often a waiting job's client is looked for

P = ParamSpec("P")
T = TypeVar("T")

_working: set[int] = set()  # the threads at work, in all queues


class Queue:
    def __init__(
        self, at_once: int, capacity: int = CAPACITY, behind: "Queue | None" = None
    ) -> None:
        """Runs `at_once` jobs at a time. Each waits for those already queued in `behind`."""
        self._threads = ThreadPoolExecutor(at_once)
        self._slots = threading.Semaphore(capacity)
        self._behind = behind
        self._jobs: list[Future[Any]] = []

    def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """First come, first served. A full queue raises `ModelUnavailable` at once.

        So does a job that is dropped, because its client left before its turn.
        """
        if not self._slots.acquire(blocking=False):
            raise ModelUnavailable("The server is busy: its queue is full.", "Try again shortly.")
        job = self._threads.submit(self._take_turn, lambda: work(*args, **kwargs))
        self._jobs.append(job)
        try:
            with visitors.waiting_for(lambda: self._place(job)):
                while not (wait([job], LOOK_SECONDS).done or job.running()):
                    if visitors.has_left() and job.cancel():
                        raise ModelUnavailable("The request was given up before its turn.")
            return job.result()
        finally:
            self._jobs.remove(job)
            self._slots.release()

    def _place(self, job: Future[Any]) -> str:
        waiting = [each for each in self._jobs.copy() if not (each.running() or each.done())]
        return f"You are number {waiting.index(job) + 1} in the queue…" if job in waiting else ""

    def for_text(self, text: str) -> "Queue":
        """This queue, or for a long text the one in which it holds up no short one."""
        return LONG_TEXTS if len(text) > LONG else self

    def _take_turn(self, work: Callable[[], T]) -> T:
        if self._behind:
            self._behind._threads.submit(lambda: None).result()
        _working.add(threading.get_ident())
        try:
            _share_cores(max(len(_working), 2 if self._behind else 1))
            return work()
        finally:
            _working.discard(threading.get_ident())


ARTICLES = Queue(at_once=2)  # an editor on one text
SCORES = Queue(at_once=2)  # scoring one text, perhaps after a seq2seq model's many seconds
LONG_TEXTS = Queue(at_once=1)
CORPORA = Queue(at_once=1, behind=ARTICLES)  # a row at a time, so several corpora take turns

THREADS = 4 * CAPACITY + 20  # for Gradio: one for each request in a queue, and some for the rest


def _share_cores(jobs: int) -> None:
    """Gives this thread its share of the cores: jobs that each took them all would spin."""
    share = max(1, _cores() // jobs)
    import torch  # not at the top, as the page opens before torch has loaded

    if torch.get_num_threads() != share:  # each thread has its own setting
        torch.set_num_threads(share)


@cache
def _cores() -> int:
    """The usable cores. In a container torch counts the host's, and joblib the quota's."""
    with LOADING:
        import torch

    return min(torch.get_num_threads(), joblib.cpu_count())
