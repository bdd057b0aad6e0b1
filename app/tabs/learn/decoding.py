"""The decoder's passes: an editor's, a left-to-right model's, and those of Mask-Predict."""

from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from app.tabs.learn.course import Given
from app.tabs.learn.diagnosis import repeats
from app.tabs.learn.runs import Answer, editor_for, judged, run
from core.editing.draft import TAIL
from core.editing.trace import Trace
from core.errors import InputError
from core.model.config import T5
from core.summarizers.catalogue import DEFAULTS
from core.text.language import detect_language, language_warning

if TYPE_CHECKING:
    from core.model.rewriter.mask_predict import Guess
    from core.model.rewriter.model import RewriterModel

MASK_PREDICT_PASSES = 4
LENGTHS = range(5, 15)


def counted_run(text: str, model: str | None, start: str) -> Answer:
    """A run, with the pass of each decision, and the time when each pass ended.

    A trace has only totals. So the run is repeated with fewer rounds, and the time after its
    keywords is divided equally among its passes.
    """
    edit = partial(run, text, model, start=start)
    keywords, trace = edit(max_rounds=0), judged(edit())
    parts = [keywords, *(edit(max_rounds=n) for n in range(1, trace.rounds)), trace]
    last = trace.seconds or 0
    first = min(keywords.seconds or 0, last)
    return {
        "traces": [trace],
        "passes": passes_by_head(trace, [part.decoder_passes for part in parts]),
        "seconds": np.linspace(first, last, trace.decoder_passes + 1).round(3).tolist(),
    }


def passes_by_head(trace: Trace, totals: list[int]) -> list[dict[str, int]]:
    """For each round, the pass in which each head decided. `r` rounds took `totals[r]` passes.

    The decoder runs again only on a draft that has changed. The rewriter is also told whether
    the round is the first, so its second round always starts with a pass.
    """
    fresh = (1, 2) if trace.heads == "rewriter" else (1,)
    made = {(step.round, step.op) for step in trace.steps}
    found = []
    for r, total in enumerate(totals[1:], 1):
        first = min(total, totals[r - 1] + (r in fresh or (r - 1, "fill") in made))
        second = min(total, first + ((r, "delete") in made or (r, "reposition") in made))
        found.append({"delete": first, "reposition": first, "placeholder": second, "fill": total})
    return found


def parallel(given: Given) -> Answer:
    """The editor and a left-to-right model on one text."""
    answer = counted_run(given["text"], None, given["start"])
    [trace] = answer["traces"]
    if detect_language(trace.text) != "en":
        return answer | {"note": "The editor runs alone: its rival knows only English."}

    from core.summarizers.seq2seq.timed import write

    rival, written = T5.rpartition("/")[2], write(trace.text, trace.summary)
    return answer | {"rival": {"model": rival, **written._asdict()}, "models": [rival, trace.model]}


def history(given: Given) -> Answer:
    """Mask-Predict's passes at each length. The first of them is one-shot decoding."""
    text = given["text"]
    editor = editor_for(text)
    if editor.config.heads != "rewriter":  # no other heads can fill a draft of nothing but masks
        editor = editor_for(text, DEFAULTS["en"])
    sentence = editor.read(text).article
    if len(sentence.sentences) > 1:
        raise InputError(f"This lesson takes one sentence, not {len(sentence.sentences)}.")
    from core.model.rewriter.mask_predict import mask_predict

    model = cast("RewriterModel", editor.model)
    found = mask_predict(model, sentence, LENGTHS, MASK_PREDICT_PASSES)
    runs = [list(map(_slots, drafts)) for drafts in found]
    warning = language_warning(text, editor.config.language)
    return {"runs": runs, "models": [editor.name], "note": warning}


def _slots(draft: list["Guess"]) -> Answer:
    """A Korean tail has a slot of its own, so it is written as grammars write a suffix."""
    texts = [(guess.item.word or "").replace(TAIL, "-") for guess in draft]
    words = [(t, round(g.probability, 2), g.made) for t, g in zip(texts, draft, strict=True)]
    return {"words": words, "repeated": repeats(texts)}
