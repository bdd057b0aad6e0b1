"""Export buttons under every player of the page, and links to what a tab shows."""

import json

import gradio as gr

from app.assets import exports_of
from app.player.export import export
from app.tabs.widgets import Json, scripted
from core.editing.trace import Trace

_MODULE = "shared/sharing.js"
_OPEN_TAB = """() => {
  const asked = new URLSearchParams(location.search).get("tab")?.toLowerCase();
  return { __type__: "update", ...(%s.includes(asked) && { selected: asked }) };
}"""


def export_trace(asked: Json) -> str:
    """The browser sends back the trace that it shows: the server keeps none."""
    return export(Trace.model_validate(asked.get("trace")), str(asked.get("kind")))


def add_sharing(page: gr.Blocks, tabs: gr.Tabs) -> None:
    """Call it inside `page`, when all of its `tabs` are there."""
    named = [tab for tab in tabs.children if isinstance(tab, gr.Tab)]
    ids = [tab.id for tab in named]
    scripted("sharing", _MODULE, [export_trace], ids)
    page.load(None, outputs=tabs, js=_OPEN_TAB % json.dumps(ids))
    for tab in named:
        tab.select(None, js=f"() => {exports_of(_MODULE)}?.enterTab({json.dumps(tab.id)})")
