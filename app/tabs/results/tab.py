"""The Results tab: the papers' analyses on the shipped checkpoints. It needs no model."""

import gradio as gr
import htpy as h

from app.tabs.results.charts import CHARTS
from app.tabs.results.records import WORDS, measured, shortfall
from app.tabs.results.tables import TABLES, make_table
from app.tabs.widgets import CHART_CARD, html, note, panel, scroller, table


def results_tab() -> None:
    """Builds the tab inside the open `gr.Blocks`."""
    figures = {  # that the caveats quote
        "speedup": next(r["ratio"] for r in measured("speed") if r["model"].endswith("small:int8")),
        "shortfall": {name: shortfall(name) for name in ("news", "rewrite", "headline")},
    }
    with gr.Column(elem_id="results"):
        html(panel(h.p(".opening")[WORDS["opening"]]))
        for name in TABLES:
            title, method, columns, *caveat, rows = make_table(name)
            labels = 2 if columns[:2] == ["Corpus", "Model"] else 1
            with gr.Column(elem_classes=CHART_CARD):
                claim, reason = (part.format(**figures) for part in caveat)
                html(panel(h.h2[title], note(method), h.p(".caveat")[h.b[claim], " ", reason]))
                if name in CHARTS:
                    gr.Plot(CHARTS[name](), container=False, elem_id=f"result-{name}")
                html(panel(scroller(title, data_labels=labels)[table(columns, rows, labels)]))
