"""Other ways to decode, beside editing: left to right, in one shot, and by Mask-Predict."""

from typing import TYPE_CHECKING, cast

from app.tabs.learn.course import Given
from app.tabs.learn.failures import repeats
from app.tabs.learn.runs import ENGLISH_MODEL, Answer, drawn_words, editor_for, run
from core.editing.trace import Trace
from core.errors import InputError
from core.model.config import T5
from core.text.article import read_article
from core.text.language import detect_language

if TYPE_CHECKING:
    from core.model.rewriter.model import RewriterModel
    from core.summarizers.editor import EditSummarizer

MASK_PREDICT_PASSES = 4
LENGTHS = range(5, 15)


def parallel(given: Given) -> Answer:
    """The editor and a left-to-right model on one text, with the time of each decoder pass."""
    text, start = given["text"], given["start"]
    keywords = run(text, start=start, max_rounds=0)
    trace = run(text, start=start)
    earlier = [run(text, start=start, max_rounds=n) for n in range(1, trace.rounds)]
    totals = [part.decoder_passes for part in (keywords, *earlier, trace)]
    answer: Answer = {"traces": [trace], "passes": passes_by_step(trace, totals)}
    answer["seconds"] = _spread(keywords.seconds or 0, trace.seconds or 0, trace.decoder_passes)
    if trace.model != ENGLISH_MODEL:
        return answer | {"notes": ["The editor runs alone: its rival knows only English."]}

    from core.model.left_to_right import write

    rival, written = T5.rpartition("/")[2], write(trace.text, trace.summary)
    return answer | {"rival": {"model": rival, **written._asdict()}, "models": [rival, trace.model]}


def _spread(first: float, last: float, passes: int) -> list[float]:
    """When the keywords were there, and then each pass: a trace times only the whole."""
    first = min(first, last)
    return [round(first + (last - first) * n / max(1, passes), 3) for n in range(passes + 1)]


def passes_by_step(trace: Trace, totals: list[int]) -> list[int]:
    """The decoder pass that decided each step. `totals[r]` passes were made in `r` rounds.

    The decoder runs again only on a draft that has changed. The rewriter is also told whether
    the round is the first, so its second round always starts with a pass.
    """
    fresh = (1, 2) if trace.heads == "rewriter" else (1,)
    made = {(step.round, step.op) for step in trace.steps}
    found = []
    for step in trace.steps:
        r = step.round
        if step.op in ("start", "fill"):
            found.append(totals[r])
            continue
        first = totals[r - 1] + (r in fresh or (r - 1, "fill") in made)
        changed = (r, "delete") in made or (r, "reposition") in made
        found.append(first + (step.op == "placeholder" and changed))
    return found


def history(given: Given) -> Answer:
    """Mask-Predict's passes at each length. The first of them is one-shot decoding."""
    text = given["text"]
    drawn_words(text)
    if detect_language(text) != "en":
        raise InputError("This lesson’s model knows only English.")
    model = cast("RewriterModel", cast("EditSummarizer", editor_for(text, ENGLISH_MODEL)).model)
    sentence = read_article(text, "en")[0]
    if len(sentence.sentences) > 1:
        raise InputError(f"This lesson takes one sentence, not {len(sentence.sentences)}.")
    from core.model.rewriter.mask_predict import mask_predict

    runs = [
        [
            {
                "words": [(g.item.word, round(g.probability, 2), g.made) for g in draft],
                "repeated": repeats([guess.item.word for guess in draft]),
            }
            for draft in drafts
        ]
        for drafts in mask_predict(model, sentence, LENGTHS, MASK_PREDICT_PASSES)
    ]
    return {"runs": runs, "models": [ENGLISH_MODEL]}
