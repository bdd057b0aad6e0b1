"""What the page's Plotly figures share. Their text takes the page's colour from parts.css."""

from typing import Any

import plotly.graph_objects as go

# Red, blue, violet and green are left to mean edits in the player.
AMBER, TEAL, GREY = "#d98e04", "#2a93a3", "#7f8aa3"
GRID = "rgba(128, 138, 158, 0.25)"


def blank_figure(height: int, **layout: Any) -> go.Figure:
    axis = {"automargin": True, "fixedrange": True, "zeroline": False}
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            "font": {"family": "system-ui, sans-serif", "size": 12},
            "showlegend": True,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": axis,
            "yaxis": axis,
            **layout,
        }
    )
