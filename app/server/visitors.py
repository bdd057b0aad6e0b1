"""Who a request is from: whether they are still there, and the ticket that they wait under."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import anyio.from_thread
from gradio.context import LocalContext
from starlette.requests import Request

TICKET: ContextVar[str | None] = ContextVar("ticket", default=None)


@contextmanager
def holding(ticket: str | None) -> Iterator[None]:
    """Marks the jobs queued in this block with a ticket, by which a browser asks for its place."""
    token = TICKET.set(ticket)
    try:
        yield
    finally:
        TICKET.reset(token)


def has_left() -> bool:
    """Whether the client of this thread's request has closed its connection."""
    page, event = LocalContext.blocks.get(None), LocalContext.event_id.get(None)
    if page and event:  # an event or an API route, whose result goes down a stream of its own
        queued = page._queue.event_ids_to_events.get(event)
        return not (queued and queued.alive)
    request: object = LocalContext.request.get(None)
    return isinstance(request, Request) and anyio.from_thread.run(request.is_disconnected)
