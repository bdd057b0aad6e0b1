"""How the lessons run their models, and what the critic makes of the results."""

from copy import copy
from typing import TYPE_CHECKING, Any, cast

from app.server import models
from core.editing.trace import Trace
from core.summarizers.base import Settings, check_text
from core.summarizers.catalogue import DEFAULTS
from core.text.article import read_article
from core.text.language import detect_language
from core.text.wording import plain
from core.text.words import count_words

if TYPE_CHECKING:
    from core.model.rewriter.model import RewriterModel
    from core.summarizers.editor import EditSummarizer

Answer = dict[str, Any]

FAULTS = {"broken": "ungrammatical", "false": "untrue to its source"}  # by the critic's label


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
    """The trace, with a note on each sentence that its model's critic would have refused."""
    if trace.heads != "rewriter" or not count_words(trace.summary):
        return trace
    model = cast("RewriterModel", editor_for(trace.text, trace.model).model)
    text, summary = (read_article(t, model.config.language)[0] for t in (trace.text, trace.summary))
    passages, critic = model.passages(text), model.critic()
    for number, sentence in enumerate(summary.sentences, 1):
        words = [plain(summary.words[position]) for position in sentence]
        shared = [len({plain(text.words[p]) for p in each} & {*words}) for each in text.sentences]
        [labels] = critic.judge([(passages.of(shared.index(max(shared))).support(words), words)])
        if labels["ok"] < critic.config.threshold:
            which = f"sentence {number}" if len(summary.sentences) > 1 else "this summary"
            fault = FAULTS[max(FAULTS, key=labels.__getitem__)]
            trace.notes.append(f"The critic would refuse {which} as {fault}.")
    return trace
