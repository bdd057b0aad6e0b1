"""The lower half of the Compare tab: the paper's tables, for an uploaded corpus.

It is assets/compare/corpus.js, which holds the results in the browser, and these calls.
"""

import json

import htpy as h
from pydantic import Field, TypeAdapter

from app.server import lanes
from app.tabs.compare.cards import with_code
from app.tabs.compare.charts import article_graph
from app.tabs.compare.controls import Choices, Controls
from app.tabs.compare.report import report_csv, report_html
from app.tabs.uploads import Asked, Uploaded, about_uploads, ping, read_upload, sent_row
from app.tabs.widgets import html, note, panel, scripted
from core.errors import InputError
from core.evaluation.compared import Compared, Line
from core.evaluation.comparison import Entry
from core.evaluation.tables import Tally
from core.io.rows import Row
from core.metrics.settings import LABELS, REFERENCE_FREE

MAX_ARTICLES = 1000  # as many as the paper scored
MAX_MODELS = 50

_FORMATS = (
    f"Upload up to {MAX_ARTICLES:,} articles as .csv, .tsv, .xlsx, .parquet, .json or .jsonl."
    " A `text` column holds the articles, `summary` the references (or `references` a list of"
    " them), for Tables I and II, and `candidate` your own system’s summaries. If yours have other"
    " names, you pick them next. The models and settings above apply."
)
# The script asks for the controls' values by its `submit`, and the browser alone answers.
_TELL_CHOICES = """(...values) => {
  const detail = Object.fromEntries(%s.map((name, i) => [name, values[i]]));
  document.dispatchEvent(new CustomEvent("compare-choices", { detail }));
}"""
_GROUNDS = {"scored": {"keyphrases", "coverage", "claims"}}  # which no table shows


class SentRun(Compared):
    """The results so far, with their file's name and the rows that are yet to run."""

    name: str = "Your corpus"
    waiting: list[Row] = Field(default=[], fail_fast=True, max_length=MAX_ARTICLES)


def corpus_panel(controls: Controls) -> None:
    html(panel(h.h2["The paper’s tables, for your own corpus"], note(with_code(_FORMATS))))
    about = {
        "uploads": about_uploads(drafts=False),
        "metrics": {metric: LABELS[metric] for metric in REFERENCE_FREE},
        "published": report_html(Tally(), []),
    }
    calls = [ping, corpus_rows, check_choices, compare_article, corpus_report, export_csv]
    part = scripted("corpus-panel", "compare/corpus.js", calls, about)
    tell = _TELL_CHOICES % json.dumps([*controls.fields])
    part.submit(None, [*controls.fields.values()], js=tell)


def corpus_rows(asked: Asked) -> Uploaded:
    return read_upload(asked, MAX_ARTICLES)


def check_choices(asked: Asked) -> None:
    Choices.model_validate(asked).settings()


def compare_article(asked: Asked) -> list[Asked]:
    """A row's lines, for all its models or none, so that means compare.

    Those that the run has found `unavailable` are not tried again.
    """
    row, choices = sent_row(asked), Choices.model_validate(asked.get("choices"))
    absent = TypeAdapter(dict[str, str]).validate_python(asked.get("unavailable", {}))
    comparison, names = choices.comparison(row.text, row.references, row.candidate)
    if not names:
        raise InputError("No model is ticked for its language.")

    def entries() -> list[Entry]:
        known = {name: Entry(model=name, unavailable=reason) for name, reason in absent.items()}
        return [known.get(name) or comparison.entry(name) for name in names]

    return [
        Line.of(row, entry).model_dump(exclude=_GROUNDS) for entry in lanes.CORPORA.run(entries)
    ]


def corpus_report(asked: Asked) -> Asked:
    compared = _compared(asked)
    tally = compared.tally()
    graphs = {m: article_graph(tally, m).to_dict() for m in REFERENCE_FREE if tally.results}
    left = len(compared.waiting)
    source = f"{compared.name}, with {left:,} not run yet" if left else compared.name
    tables = lanes.SCORES.run(report_html, tally, compared.problems, source)
    return {"tables": tables, "graphs": graphs}


def export_csv(asked: Asked) -> str:
    compared = _compared(asked)
    return report_csv(compared.tally(), compared.problems, compared.waiting)


def _compared(asked: Asked) -> SentRun:
    compared = SentRun.model_validate(asked)
    models = {line.model for line in compared.rows}
    if len(models) > MAX_MODELS or len(compared.rows) > MAX_ARTICLES * len(models):
        raise InputError(f"The limit is {MAX_ARTICLES:,} articles, by {MAX_MODELS} models.")
    return compared
