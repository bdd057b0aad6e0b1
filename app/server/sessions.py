"""Drops what the server still holds of visitors who have gone.

Gradio keeps every session's last inputs and outputs, articles and all, for its latest 10,000
sessions, and has no setting or public call that ends one.
"""

import threading
import time
from datetime import datetime

import gradio as gr

from core.recent import forget_texts

SWEEP_SECONDS = 10
KEEP_SECONDS = 300  # for cached texts, and files sent to Gradio's upload route
KEEP_SESSION_SECONDS = 30  # the browser holds each tab's state, and fetches a result at once


def forget_regularly(page: gr.Blocks) -> None:
    """Starts the thread that drops old sessions and cached texts. `page` must be launched."""

    def sweep() -> None:
        emptied = time.monotonic()
        while page.is_running:
            forget_sessions(page, datetime.now())
            if time.monotonic() - emptied > KEEP_SECONDS:
                forget_texts()
                emptied = time.monotonic()
            time.sleep(SWEEP_SECONDS)

    # The page doesn't use this route, which writes a session to a file that is never deleted.
    routes = page.app.router.routes
    routes[:] = [r for r in routes if getattr(r, "path", "") != "/gradio_api/deep_link"]
    threading.Thread(target=sweep, daemon=True).start()


def forget_sessions(page: gr.Blocks, now: datetime) -> None:
    sessions, queue = page.state_holder, page._queue
    waiting = {event.session_hash for event in list(queue.event_ids_to_events.values())}
    for key in list(sessions.session_data):
        if key in waiting:
            sessions.time_last_used[key] = now
            continue
        idle = (now - sessions.time_last_used.get(key, now)).total_seconds()
        if idle > KEEP_SESSION_SECONDS:
            with sessions.lock:
                sessions.session_data.pop(key, None)
                sessions.time_last_used.pop(key, None)
            queue.pending_messages_per_session.pop(key, None)
            queue.pending_event_ids_session.pop(key, None)
