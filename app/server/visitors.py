"""Who a request is from: whether they are still there, and what they are waiting for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import anyio.from_thread
from gradio.context import LocalContext
from starlette.requests import Request

from core.hub import DOWNLOADS
from core.io.files import MEGABYTE

TICKET: ContextVar[str] = ContextVar("ticket", default="")  # the browser's name for this request

_causes: dict[str, Callable[[], str]] = {}  # by ticket


@contextmanager
def waiting_for(cause: Callable[[], str]) -> Iterator[None]:
    """Until the block ends, `cause` gives the sentence that tells this request why it waits."""
    _causes[TICKET.get()] = cause
    try:
        yield
    finally:
        _causes.pop(TICKET.get(), None)


def waiting(asked: dict[str, Any]) -> str:
    """What holds up the request whose ticket is `of`, if anything: a download, or its own cause."""
    downloads = [
        f"Downloading {name}, for its first use: {done // MEGABYTE:,} of {size // MEGABYTE:,} MB…"
        for name, (size, done) in DOWNLOADS.copy().items()
    ]
    return " ".join(downloads) or _causes.get(str(asked.get("of")), str)()


def has_left() -> bool:
    """Whether the client of this thread's request has closed its connection."""
    page, event = LocalContext.blocks.get(None), LocalContext.event_id.get(None)
    if page and event:  # an API route, whose result goes down a stream of its own
        queued = page._queue.event_ids_to_events.get(event)
        return not (queued and queued.alive)
    request: object = LocalContext.request.get(None)
    return isinstance(request, Request) and anyio.from_thread.run(request.is_disconnected)
