"""What assets/compare/corpus.js asks of the server: the paper's tables, for an uploaded corpus."""

from collections.abc import Sequence

from pydantic import Field, TypeAdapter

from app.server import queues
from app.tabs.compare.board import Choices
from app.tabs.uploads import read_upload, sent_row
from app.tabs.widgets import Call, Json
from core.errors import InputError
from core.evaluation.compared import Compared, Line
from core.evaluation.comparison import Entry
from core.evaluation.tables import TABLES
from core.inspection.runs import NOT_RUN
from core.io.rows import Row
from core.io.spreadsheet import Sheet

MAX_ARTICLES = 1000  # as many as the paper scored
MAX_MODELS = 50

_GROUNDS = {"scored": {"keyphrases", "coverage", "claims"}}  # which no table shows


class Sent(Compared):
    """The results so far, with the rows that are yet to run."""

    waiting: list[Row] = Field(default=[], fail_fast=True, max_length=MAX_ARTICLES)


def corpus_rows(asked: Json) -> Json:
    return read_upload(asked, MAX_ARTICLES)


def compare_article(asked: Json) -> list[Json]:
    """A row's lines, for all its models or none, so that means compare.

    Those that the run has found `unavailable` are not tried again.
    """
    row, choices = sent_row(asked), Choices.model_validate(asked.get("choices"))
    absent = TypeAdapter(dict[str, str]).validate_python(asked.get("unavailable", {}))
    known = {name: Entry(model=name, unavailable=reason) for name, reason in absent.items()}
    comparison, names = choices.comparison(row.text, row.references, row.candidate)
    entries = queues.CORPORA.run(lambda: [known.get(n) or comparison.entry(n) for n in names])
    return [Line.of(row, entry).model_dump(exclude=_GROUNDS) for entry in entries]


def corpus_report(asked: Json) -> Json:
    """The tables of means, and the summaries' notes, each after the summaries that have it."""
    sent = _checked(asked)
    return {"tables": queues.SCORES.run(sent.tables), "notes": sent.notes}


def export_csv(asked: Json) -> str:
    sent = _checked(asked)
    return report_csv(sent, sent.waiting)


def report_csv(compared: Compared, waiting: Sequence[Row] = ()) -> str:
    """A line for each summary, problem and row not yet run. An undefined score is empty."""
    figures = [key for columns in reversed(TABLES.values()) for key in columns]
    lines = [(line.cells(), line.columns) for line in compared.rows if line.scored]
    lines += [({"id": bad.id, "notes": bad.error}, bad.columns) for bad in compared.problems]
    lines += [({"id": row.id, "notes": NOT_RUN}, row.columns) for row in waiting]
    return Sheet(["id", "model", "summary", *figures, "notes", "signature"], lines).csv()


def _checked(asked: Json) -> Sent:
    sent = Sent.model_validate(asked)
    models = {line.model for line in sent.rows}
    if len(models) > MAX_MODELS or len(sent.rows) > MAX_ARTICLES * len(models):
        raise InputError(f"The limit is {MAX_ARTICLES:,} articles, by {MAX_MODELS} models.")
    return sent


CALLS: list[Call] = [corpus_rows, compare_article, corpus_report, export_csv]
