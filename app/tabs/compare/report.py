"""A corpus's results as HTML tables and as CSV, and the paper's own Table III."""

from collections.abc import Sequence

import htpy as h

from app.tabs.compare.board import label
from app.tabs.compare.cards import labelled, with_code
from app.tabs.published import PUBLISHED
from app.tabs.widgets import note, panel, scroller, table
from core.evaluation.bootstrap import Estimate
from core.evaluation.tables import TABLES, Table, Tally, summaries_by
from core.inspection.runs import NOT_RUN
from core.io.rows import BadRow, Row
from core.io.spreadsheet import Sheet

_SHOWN_PROBLEMS = _SHOWN_NOTES = 5


def report_html(tally: Tally, problems: Sequence[BadRow], source: str = "") -> str:
    """Table III comes first, beside the published one. An empty tally leaves only that."""
    tables = [_table(each, source) for each in tally.tables()]
    notes = [f"{model}: {reason}" for model, reason in tally.unavailable.items()]
    for told, models in tally.notes()[:_SHOWN_NOTES]:
        notes.append(f"{summaries_by([*map(label, models)])}: {labelled(told)}")
    notes += [f"Row {problem.id}: {problem.error}" for problem in problems[:_SHOWN_PROBLEMS]]
    if len(problems) > _SHOWN_PROBLEMS:
        notes.append(f"{len(problems) - _SHOWN_PROBLEMS} more problems are listed in the CSV.")
    signatures = sorted({result.signature for result in tally.results})
    method = note(
        "Each cell is a mean over articles, above its 95% bootstrap interval."
        " Undefined scores are left out, and n then counts the rest.",
        [(h.br, signature) for signature in signatures],
    )
    listed = notes and h.ul(".cmp-absent")[[h.li[with_code(text)] for text in notes]]
    pair = h.div(".ui-row.cmp-pair")[tables[-1:], _published()]
    return panel(h.div(".ui-stack.cmp-report")[listed, pair, tables[:-1], tables and method])


def report_csv(tally: Tally, problems: Sequence[BadRow], waiting: Sequence[Row] = ()) -> str:
    """A line for each summary, problem and row not yet run. An undefined score is empty."""
    figures = [key for columns in reversed(TABLES.values()) for key in columns]
    lines = [(vars(r) | r.values | {"notes": " ".join(r.notes)}, r.columns) for r in tally.results]
    lines += [({"id": problem.id, "notes": problem.error}, problem.columns) for problem in problems]
    lines += [({"id": row.id, "notes": NOT_RUN}, row.columns) for row in waiting]
    return Sheet(["id", "model", "summary", *figures, "notes", "signature"], lines).csv()


def _table(means: Table, source: str) -> h.Element:
    rows: list[list[h.Node]] = [
        [label(model), means.sizes[model], *(_cell(cell, means.sizes[model]) for cell in cells)]
        for model, cells in means.rows.items()
    ]
    return _frame(means.title, source, table(["Model", "Articles", *means.columns], rows))


def _cell(cell: Estimate | None, size: int) -> h.Node:
    if cell is None:
        return "undefined"
    below = [] if cell.low is None else [f"{cell.low:.1f}–{cell.high:.1f}"]
    below += [f"n = {cell.size}"] if cell.size < size else []
    return f"{cell.mean:.1f}", h.small[", ".join(below)]


def _published() -> h.Element:
    rows = [[name, f"{a:.1f}", f"{b:.1f}"] for name, (a, b) in PUBLISHED["keybertscore"].items()]
    return _frame(
        "Table III, as published",
        "Kim and Kim’s figures, on 1,000 Korean news articles from AI Hub. They were not"
        " measured here, and can’t be compared with scores on other articles.",
        table(["Model", "Max Sum", "MMR"], rows),
    )


def _frame(title: str, source: str, figures: h.Element) -> h.Element:
    return h.section(".ui-card.cmp-table")[h.h3[title], note(source), scroller(title)[figures]]
