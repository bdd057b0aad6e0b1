"""The Results tab: the papers' analyses on the shipped checkpoints. It needs no model."""

import gradio as gr
import htpy as h

from app.tabs.results.caveats import OPENING, caveats
from app.tabs.results.charts import CHARTS
from app.tabs.results.tables import TABLES
from app.tabs.widgets import CHART_CARD, html, note, panel, scroller, table


def results_tab() -> None:
    """Builds the tab inside the open `gr.Blocks`."""
    warnings = caveats()
    with gr.Column(elem_id="results"):
        html(panel(h.p(".opening")[OPENING]))
        for name, make in TABLES.items():
            title, method, columns, rows = make()
            labels = 2 if columns[:2] == ["Corpus", "Model"] else 1
            with gr.Column(elem_classes=CHART_CARD):
                claim, reason = warnings[name]
                html(panel(h.h2[title], note(method), h.p(".caveat")[h.b[claim], " ", reason]))
                if name in CHARTS:
                    gr.Plot(CHARTS[name](), container=False, elem_id=f"result-{name}")
                html(panel(scroller(title, data_labels=labels)[table(columns, rows, labels)]))
