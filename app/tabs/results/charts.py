"""A chart for each table that has a shape worth seeing. Grey is kept for published figures."""

from collections.abc import Callable

import plotly.graph_objects as go

from app.tabs.charts import AMBER, GREY, GRID, TEAL, blank_figure
from app.tabs.published import PUBLISHED
from app.tabs.results.records import by_corpus, by_start, measured, score
from app.tabs.results.tables import name_of

OURS, THEIRS = "Measured here", "As published"
HEIGHT = 280
LABEL_GAP = 3.2  # in ROUGE-2: a line of type in the overlap chart


def speed() -> go.Figure:
    records = measured("speed")
    figure = blank_figure(260, showlegend=False)
    figure.add_bar(
        y=[name_of(r) for r in records],
        x=[r["median_ms"] / 1000 for r in records],
        text=[f"{r['ratio']:g} ×" for r in records],
        orientation="h",
        marker_color=AMBER,
        textposition="outside",
        cliponaxis=False,
        hovertemplate="%{x:.2f} s<extra></extra>",
    )
    figure.update_xaxes(title="Seconds a summary, measured here", gridcolor=GRID)
    figure.update_layout(margin_r=50)
    return figure.update_yaxes(autorange="reversed", ticklabelstandoff=6)


def starts() -> go.Figure:
    ours = {start: score(record, "rouge1") for start, record in by_start().items()}
    theirs = {start: figures[3] for start, figures in PUBLISHED["starts"].items()}
    figure = blank_figure(HEIGHT, barmode="group")
    for name, values, colour in ((OURS, ours, AMBER), (THEIRS, theirs, GREY)):
        figure.add_bar(name=name, x=list(values), y=list(values.values()), marker_color=colour)
    figure.update_traces(texttemplate="%{y:.1f}", textposition="outside", cliponaxis=False)
    figure.update_xaxes(title="Starting draft")
    return figure.update_yaxes(title="ROUGE-1", gridcolor=GRID, range=[0, 52])


def selection() -> go.Figure:
    figure = blank_figure(HEIGHT)
    for key, name, colour in (("top_n", "Top-N", AMBER), ("threshold", "Threshold", TEAL)):
        records = [r for r in measured("selection") if key in r["settings"]]
        figure.add_scatter(
            name=name,
            x=[r["means"]["keywords"] for r in records],
            y=[score(r, "rouge1") for r in records],
            marker={"color": colour, "symbol": "circle" if key == "top_n" else "square"},
        )
    theirs = PUBLISHED["top_n"]
    figure.add_scatter(
        name="Top-N, as published",
        x=[int(count) for count in theirs],
        y=[figures[0] for figures in theirs.values()],
        line={"color": GREY, "dash": "dash"},
    )
    figure.update_xaxes(title="Keywords in the draft", showgrid=False)
    return figure.update_yaxes(title="ROUGE-1", gridcolor=GRID)


def overlap() -> go.Figure:
    ours = {c: [r["means"]["overlap"], score(r, "rouge2")] for c, r in by_corpus().items()}
    figure = blank_figure(480)
    sides = (OURS, ours, AMBER, "circle"), (THEIRS, PUBLISHED["overlap"], GREY, "diamond")
    for name, points, colour, symbol in sides:
        figure.add_scatter(
            name=name,
            x=[rate for rate, _ in points.values()],
            y=[two for _, two in points.values()],
            text=list(points),
            mode="markers",
            cliponaxis=False,
            marker={"color": colour, "symbol": symbol, "size": 11},
            hovertemplate="%{text}: %{y:.1f}<extra></extra>",
        )
    _label(figure, [(name, x, y) for side in sides for name, (x, y) in side[1].items()])
    figure.update_xaxes(title="% of the reference in the article", showgrid=False)
    return figure.update_yaxes(title="ROUGE-2", gridcolor=GRID, rangemode="tozero")


def _label(figure: go.Figure, points: list[tuple[str, float, float]]) -> None:
    """Each name gets a height of its own, so none covers another at any width.

    It stands clear of its point's neighbours, on the side of the chart's middle.
    """
    middle = (min(x for _, x, _ in points) + max(x for _, x, _ in points)) / 2
    height = -LABEL_GAP
    for name, x, y in sorted(points, key=lambda point: point[2]):
        height = max(y, height + LABEL_GAP)
        near = [a for _, a, b in points if abs(a - x) < 5 and abs(b - height) < 2 * LABEL_GAP]
        at, anchor = (min([x, *near]) - 2, "right") if x > middle else (max([x, *near]) + 2, "left")
        line = {"arrowwidth": 1, "arrowcolor": GREY, "arrowhead": 0, "standoff": 7, "borderpad": 0}
        place = {"ax": at, "ay": height, "axref": "x", "ayref": "y", "xanchor": anchor}
        figure.add_annotation(text=name, x=x, y=y, **line, **place)


CHARTS: dict[str, Callable[[], go.Figure]] = {
    chart.__name__: chart for chart in (speed, starts, selection, overlap)
}
