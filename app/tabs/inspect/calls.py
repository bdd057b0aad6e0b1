"""What the scripts in assets/inspect ask of the server."""

from pydantic import TypeAdapter

from app.server import models, queues
from app.tabs.inspect.example import recorded
from app.tabs.uploads import about_uploads, read_upload, sent_row
from app.tabs.widgets import Call, Json
from app.tabs.words import pickable_words
from core.editing.trace import Step, Trace, TraceToken
from core.errors import InputError
from core.evaluation.differences import compare_runs, pair_rows
from core.inspection.blame import STAGES
from core.inspection.fates import Changed, fates
from core.inspection.flags.kinds import MEANINGS
from core.inspection.history import histories, summary_spans
from core.inspection.inspection import (
    METRICS,
    WHAT_IF_TAG,
    Inspection,
    as_editor,
    inspect_row,
    inspect_trace,
    resume,
)
from core.inspection.intervention import changed_draft
from core.inspection.runs import FORMAT, KIND, checked_run, run_csv
from core.io.run_file import MAX_RUN_BYTES
from core.metrics.settings import LABELS
from core.summarizers.base import MAX_SUMMARY_WORDS, Settings, check_text
from core.summarizers.lead import Lead
from core.summarizers.seq2seq.names import NAMED

MAX_ARTICLES = 2000


def opening(asked: Json) -> Json:
    return {
        "empty": MEANINGS["empty"],
        "stages": STAGES,
        "metrics": {name: LABELS[name] for name in METRICS},
        "models": [name for name in models.listed() if name not in NAMED],
        "file": {"kind": KIND, "format": FORMAT},
        "limits": {"run": MAX_RUN_BYTES, "rows": MAX_ARTICLES, "words": MAX_SUMMARY_WORDS},
        "uploads": about_uploads(drafts=True),
        "whatIfTag": WHAT_IF_TAG,
        "example": recorded(),
    }


def corpus_rows(asked: Json) -> Json:
    return read_upload(asked, MAX_ARTICLES)


def inspect_article(asked: Json) -> Inspection:
    row = sent_row(asked)
    name = asked.get("model") or None
    start = "keywords" if name == Lead.name else asked.get("start")
    settings = Settings.checked(words=asked.get("words"), start=start)
    check_text(row.text)
    if row.candidate is None:
        name = name if name == Lead.name else models.choose(row.text, name)
        models.load(name)
    queue = queues.SCORES if asked.get("alone") else queues.CORPORA
    return queue.run(inspect_row, row, name, settings, full=True)


def read_row(asked: Json) -> Json:
    """Checks a row, which may come from a file, and reads its words. It needs no model."""
    trace = _traced(asked)[1]
    return {
        "trace": trace,  # with all that an older file leaves unmarked
        "histories": histories(trace),
        "tokens": [{"id": i, "start": a, "end": b} for i, (a, b) in summary_spans(trace).items()],
        "words": pickable_words(trace),
    }


def locate_words(asked: Json) -> list[TraceToken]:
    """Typed words as new tokens for a draft, placed in the article as `inspect --add` does."""
    trace = _traced(asked)[1]
    typed = Settings.checked(keywords=asked.get("typed")).keywords or ""
    trace.steps = [Step.model_validate({"op": "start", "round": 0, "tokens": asked.get("draft")})]
    draft = queues.ARTICLES.run(changed_draft, trace, 0, typed, "")
    return [token for token in draft if token.id < 0]


def resume_row(asked: Json) -> Json:
    row, trace = _traced(asked)
    draft = TypeAdapter(list[TraceToken]).validate_python(asked.get("draft"))
    changes = TypeAdapter(list[Changed]).validate_python(asked.get("changes", []))
    if not trace.steps:
        raise InputError("This summary was not edited, so it has no draft to resume from.")
    trace.settings |= {kind: asked.get(kind) for kind in ("pin", "ban")}
    editor = as_editor(models.load(models.choose(trace.text, trace.model)))
    resumed = queues.ARTICLES.for_text(trace.text).run(resume, editor, trace, draft)
    new = queues.SCORES.for_text(trace.text).run(
        inspect_trace, row.id, resumed, row.all_references, editor, full=True
    )
    new.columns, new.what_if = row.columns, True
    found = fates(changes, resumed, trace, resumed.edited_by_rule())
    return {"row": new, "pair": pair_rows(new, row), "fates": found}


def export_csv(asked: Json) -> str:
    return run_csv(checked_run(asked, "This"))


def compare_with(asked: Json) -> Json:
    first, second = (checked_run(asked.get(key), f"The {key} run") for key in ("first", "second"))
    found = compare_runs(first.rows, second.rows)
    return found.model_dump() | {"means": {name: e._asdict() for name, e in found.means.items()}}


def _traced(asked: Json) -> tuple[Inspection, Trace]:
    [row] = checked_run({"kind": KIND, "rows": [asked.get("row")]}, "This").rows
    if row.trace is None:
        raise InputError("This row was saved without its trace, so it can't be opened.")
    check_text(row.trace.text)
    return row, row.trace


CALLS: list[Call] = [opening, corpus_rows, inspect_article, export_csv, compare_with]
CALLS += [read_row, locate_words, resume_row]
