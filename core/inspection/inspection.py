"""One summary with all that can be said about it: its flags, its scores and its blame."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from core.editing.trace import Trace, TraceToken
from core.errors import InputError
from core.inspection.blame import Blame, OracleRun, assign_blame, oracle_keywords
from core.inspection.flags import find_flags
from core.inspection.flags.kinds import Flag
from core.inspection.history import whole_words
from core.io.cells import Columns
from core.io.rows import Row, RowId
from core.metrics.faithfulness import Claim
from core.metrics.rouge import rouge
from core.metrics.scorer import check_summary, checked_references, counted_scores, scorer_for
from core.summarizers import catalogue
from core.summarizers.base import Settings, Summarizer, check_text
from core.summarizers.drafts import in_words, infer_trace, joined_drafts
from core.text.article import read_article
from core.text.detokenize import detokenize
from core.text.language import detect_language
from core.text.words import count_words

if TYPE_CHECKING:
    from core.summarizers.editor import EditSummarizer

CANDIDATE = "candidate"  # stands for the model, where the row brought its own summary
ROUGE = ("rouge1", "rouge2", "rougeL")
REFERENCE_FREE = ("coverage", "faithfulness")
METRICS = (*REFERENCE_FREE, *ROUGE)
WHAT_IF_TAG = "intervention"  # all that marks such a row in a run saved without `what_if`

EDITS = ("deleted", "moved", "inserted", "by_rule")
SETTINGS = tuple(f"setting_{name}" for name in Settings.model_fields)  # as columns of a table

Scores = dict[str, float | None]


class Made(BaseModel):
    """How a summary was made, copied from its trace so that a table needs no traces."""

    settings: dict[str, Any] = {}
    edits: dict[str, int] = {}

    def describe(self, trace: Trace) -> None:
        by_rule = sum(trace.edit_counts(by_rule=True).values())
        self.settings = trace.settings
        self.edits = trace.edit_counts() | {"by_rule": by_rule} if trace.steps else {}

    def made_cells(self) -> dict[str, Any]:
        return self.edits | {f"setting_{name}": value for name, value in self.settings.items()}


class Inspection(Made):
    """A row of a run. Tables and comparisons need neither `trace` nor `step_scores`."""

    model_config = ConfigDict(allow_inf_nan=False)

    id: RowId
    place: int | None = None  # among the corpus's rows, from 1
    model: str
    fingerprint: str  # of the article, by which the rows of two runs are paired
    summary: str
    reference: str | None = None  # of several, the best match, against which blame is assigned
    references: list[str] = []  # all of them, where there are several
    columns: Columns = {}  # the user's own
    words: int
    rounds: int | None = None
    scores: Scores = {}
    flags: list[Flag] = []
    claims: list[Claim] = []  # the evidence for faithfulness
    notes: list[str] = []  # on what could not be scored or checked; `note` is the user's
    blame: Blame | None = None
    tags: list[str] = []
    note: str = ""
    # Resumed from a draft that a person changed: it counts in no mean, and is paired with none.
    what_if: bool = Field(default_factory=lambda row: WHAT_IF_TAG in row.get("tags", ()))
    step_scores: list[Scores] = []
    trace: Trace | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        """Fill in what an older saved run lacks: how it was made, and 0 for an empty summary."""
        if self.trace:
            self.describe(self.trace)
        self.scores = counted_scores(self.scores, self.words)
        if oracle := self.blame and self.blame.oracle:
            oracle.scores = counted_scores(oracle.scores, count_words(oracle.summary))
        return self

    @property
    def all_references(self) -> list[str]:
        return self.references or ([self.reference] if self.reference else [])

    @property
    def all_notes(self) -> list[str]:
        """The model's warnings, and then the metrics'."""
        return [*(self.trace.notes if self.trace else ()), *self.notes]


def inspect_row(row: Row, model: str | None, settings: Settings, *, full: bool) -> Inspection:
    """Inspect the row's candidate, or else the model's summary. `full` is `inspect_trace`'s."""
    check_text(row.text)
    checked_references(row.references)
    if row.candidate is None:
        summarizer, trace = summarize_row(row, model or None, settings)
    elif row.drafts:
        summarizer, trace = None, infer_trace(CANDIDATE, row.text, row.drafts, row.candidate)
    else:
        summarizer, trace = None, Trace(model=CANDIDATE, text=row.text, summary=row.candidate)
    inspection = inspect_trace(row.id, trace, row.references, summarizer, full=full)
    inspection.columns, inspection.place = row.columns, row.place
    return inspection


def summarize_row(row: Row, model: str | None, settings: Settings) -> tuple[Summarizer, Trace]:
    """By default with the model for the row's language. Its own keywords replace the settings'."""
    check_text(row.text)
    if row.keywords:
        settings = Settings.checked(**settings.model_dump() | {"keywords": row.keywords})
    summarizer = catalogue.load(catalogue.default_model(row.text) if model is None else model)
    return summarizer, summarizer.summarize(row.text, settings)


def inspect_trace(
    row_id: RowId,
    trace: Trace,
    given: str | Sequence[str] | None,
    summarizer: Summarizer | None = None,
    *,
    full: bool,
) -> Inspection:
    """`given` is the reference, or several. `full` adds coverage, which loads an embedder, and
    the scores at every step.

    Given the trace's `summarizer`, blame includes the run from oracle keywords.
    """
    check_summary(trace.summary, "summary")
    references = list(filter(count_words, checked_references(given)))
    metrics = [*(["coverage"] if full else ()), *(ROUGE if references else ())]
    scored = scorer_for(trace.text).score(trace.summary, references, [*metrics, "faithfulness"])
    scores, reference = scored.scores, _best_match(trace, references)
    whole = in_words(trace) if trace.inferred else trace
    blame = assign_blame(whole, reference) if reference and trace.steps else None
    if blame and reference and summarizer:
        editor = as_editor(summarizer)
        draft = oracle_keywords(trace.text, reference, editor.model.selector)
        summary = resume(editor, trace, draft).summary
        blame.oracle = OracleRun(
            keywords=[token.text or "" for token in draft],
            summary=summary,
            scores=_score(trace.text, summary, references, metrics),
        )
    step_scores: list[Scores] = []
    if full and trace.steps:
        drafts, last = _step_texts(trace)[:-1], {metric: scores[metric] for metric in metrics}
        known = {draft: _score(trace.text, draft, references, metrics) for draft in set(drafts)}
        step_scores = [*(known[draft] for draft in drafts), last]
    flags, unchecked = find_flags(trace.text, trace.summary, trace, scored.claims)
    return Inspection(
        id=row_id,
        model=trace.model,
        fingerprint=hashlib.sha256(" ".join(trace.text.split()).encode()).hexdigest()[:16],
        summary=trace.summary,
        reference=reference,
        references=references if len(references) > 1 else [],
        words=count_words(trace.summary),
        rounds=trace.rounds if trace.steps else None,
        scores=scores,
        flags=flags,
        claims=scored.claims,
        notes=scored.notes + unchecked,
        blame=blame,
        step_scores=step_scores,
        trace=trace,
    )


def as_editor(summarizer: Summarizer) -> "EditSummarizer":
    from core.summarizers.editor import EditSummarizer

    if not isinstance(summarizer, EditSummarizer):
        raise InputError(f"{summarizer.name} doesn't edit, so it has no draft to resume from.")
    return summarizer


def resume(editor: "EditSummarizer", trace: Trace, draft: Sequence[TraceToken]) -> Trace:
    """The trace's article edited again from `draft`, with the settings that choose no draft."""
    names = {"words", "max_rounds", "check", "pin", "ban"}
    kept = {name: value for name, value in trace.settings.items() if name in names}
    resumed = editor.summarize(trace.text, Settings.checked(**kept), draft)
    resumed.settings["keywords"] = " ".join(w for w, _ in whole_words(t for t in draft if t.text))
    return resumed


def _best_match(trace: Trace, references: list[str]) -> str | None:
    """The reference that gives the summary its ROUGE-1."""
    if len(references) < 2:
        return next(iter(references), None)
    language = detect_language(trace.text)
    return max(references, key=lambda each: rouge(trace.summary, each, language)["rouge1"].f)


def _score(text: str, summary: str, references: list[str], metrics: list[str]) -> Scores:
    if not metrics:
        return {}
    try:
        return scorer_for(text).score(summary, references, metrics).scores
    except InputError:  # a draft on the way that is too long to score
        return dict.fromkeys(metrics)


def _step_texts(trace: Trace) -> list[str]:
    """The draft after each step as prose, without its placeholders."""
    if trace.inferred:
        return joined_drafts(trace)
    article, _ = read_article(trace.text, detect_language(trace.text))
    positions = {start: position for position, start in enumerate(article.span[:, 0].tolist())}
    drafts = (whole_words(t for t in step.tokens if t.text) for step in trace.steps)
    return [detokenize(article, [(w, positions.get(t[0].start)) for w, t in d]) for d in drafts]
