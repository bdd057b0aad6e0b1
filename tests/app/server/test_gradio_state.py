"""The parts of Gradio that the server uses though they are no public interface.

Setting an attribute or a variable that Gradio no longer reads raises nothing, so an upgrade that
moves one must fail here. What the server does with them is tested in `test_public.py`.
"""

import inspect
import re
from functools import reduce
from importlib.metadata import version

import gradio as gr
import pytest
from gradio import queueing, routes, state_holder

from core.paths import ROOT

SERVER = "".join(file.read_text("utf-8") for file in ROOT.glob("app/server/*.py"))
USED = {
    "queue": ["event_ids_to_events", "pending_messages_per_session", "pending_event_ids_session"],
    "holder": ["session_data", "time_last_used", "lock"],
}


@pytest.fixture(scope="module")
def parts():
    with gr.Blocks(analytics_enabled=False) as page:
        gr.Textbox()
    holder = state_holder.StateHolder()
    holder.set_blocks(page)
    assert page.state_holder is holder
    return {"queue": page._queue, "holder": holder}


def test_gradio_is_pinned_exactly():
    assert f"gradio=={version('gradio')}" in (ROOT / "requirements.txt").read_text().split()


def test_the_state_that_the_server_reads_is_where_it_was(parts):
    for part, paths in USED.items():
        for path in paths:
            assert reduce(getattr, path.split("."), parts[part]) is not None
    assert re.search(r"self\.session_hash\b", inspect.getsource(queueing.Event))
    assert "job.alive = False" in inspect.getsource(queueing.Queue.clean_events)


def test_gradio_still_reads_what_the_server_sets(parts):
    source = inspect.getsource(queueing)
    attributes = re.findall(r"\._queue\.(\w+) = ", SERVER)
    variables = re.findall(r'setdefault\("(GRADIO_\w+)"', SERVER)
    assert attributes and variables
    for name in attributes:
        assert hasattr(parts["queue"], name) and re.search(rf"self\.{name}\b(?! =)", source), name
    for name in variables:
        assert f'"{name}"' in source, name


def test_the_route_that_the_server_takes_away_has_not_been_renamed():
    app = routes.App.create_app(gr.Blocks(analytics_enabled=False))
    assert "/gradio_api/deep_link" in [getattr(route, "path", "") for route in app.router.routes]
