"""The Summarize tab. It is the script in assets/summarize/, beside the edit player.

All that a visitor has chosen lives in their browser: the server keeps no article.
"""

import gradio as gr

from app.tabs.summarize import calls
from app.tabs.summarize.examples import EXAMPLES
from app.tabs.widgets import scripted

CALLS = calls.open_example, calls.read_upload, calls.run_article, calls.place_in_queue


def summarize_tab() -> gr.HTML:
    """Builds the tab inside the open `gr.Tab`. Its value is the article, for other tabs to read."""
    return scripted("summarize", "summarize/workbench.js", CALLS, calls.about(), EXAMPLES[0].text)
