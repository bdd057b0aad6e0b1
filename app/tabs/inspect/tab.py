"""The Inspect tab. It is the script in assets/inspect/, which holds the run in the browser.

So a table sorts without the server, a saved run opens without an upload, and no visitor's
notes are lost when the server restarts.
"""

import gradio as gr
import plotly.graph_objects as go

from app.tabs.inspect import calls
from app.tabs.uploads import ping
from app.tabs.widgets import scripted

_RUN_CALLS = calls.corpus_rows, calls.inspect_article, calls.export_csv, calls.compare_with
_ROW_CALLS = calls.read_row, calls.locate_words, calls.resume_row


def inspect_tab() -> None:
    """Builds the tab inside the open `gr.Tab`."""
    scripted("inspect", "inspect/inspector.js", [calls.opening, ping, *_RUN_CALLS, *_ROW_CALLS])
    # Gradio loads plotly.js for this, and the script draws with that copy.
    gr.Plot(go.Figure(layout={"template": "none"}), container=False, elem_id="inspect-plotly")
