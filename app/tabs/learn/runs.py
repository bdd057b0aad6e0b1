"""How the lessons run their models, and what the critic makes of the results."""

from copy import copy
from typing import TYPE_CHECKING, Any, cast

from app.server import models
from core.editing.trace import Trace
from core.inspection.flags.critic import criticised, verdicts
from core.metrics.faithfulness import Claim
from core.summarizers.base import Settings, check_text
from core.summarizers.catalogue import DEFAULTS
from core.text.alignment import align
from core.text.language import detect_language

if TYPE_CHECKING:
    from core.summarizers.editor import EditSummarizer

Answer = dict[str, Any]


def editor_for(text: str, model: str | None = None) -> "EditSummarizer":
    """By default the editor of the text's language. It takes a sentence, even if made for more."""
    check_text(text)
    editor = copy(cast("EditSummarizer", models.load(model or DEFAULTS[detect_language(text)])))
    editor.config = editor.config.model_copy(update={"min_words": 1})
    return editor


def run(text: str, model: str | None = None, **settings: Any) -> Trace:
    """The check is off, so that every edit is the model's and every pass is of the path shown."""
    return editor_for(text, model).summarize(text, Settings.checked(check=False, **settings))


def judged(trace: Trace) -> Trace:
    """A rewriter's trace gains a note on each sentence that the critic flags, as in Inspect."""
    if trace.heads != "rewriter":
        return trace
    found, claims = align(trace.text, trace.summary), []
    for sentence in found.summary.sentences:
        start, end = found.summary.span(sentence)
        passages = sorted(map(found.article.span, found.sources(sentence)))
        claims.append(Claim(start=start, end=end, score=0, supported=False, passages=passages))
    flags = criticised(found, list(verdicts(found, claims)), None)
    trace.notes += [f"The critic finds that {flag.message}" for flag in flags]
    return trace
