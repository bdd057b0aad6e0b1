"""What each lesson shows for the texts in its fields. The browser only draws these answers."""

import random
from collections.abc import Callable, Sequence

from app.tabs.learn.course import Given
from app.tabs.learn.decoding import counted_run, history, parallel
from app.tabs.learn.diagnosis import diagnose, lacking
from app.tabs.learn.keyphrases import score
from app.tabs.learn.runs import Answer, editor_for, judged, run
from core.editing.imitation import gather_labels, noise
from core.editing.oracle import align, oracle_trace
from core.editing.trace import Trace, balance
from core.errors import InputError
from core.metrics.rouge import rouge
from core.text.language import detect_language
from core.text.words import count_words, fold, split_words

STARTS = ("empty", "keywords", "random", "source")  # the rows of the paper's Table 1
HEADLINE_MODELS = ("en-headline-paper", "en-headline")
DRAWS = 6  # of the roll-in
CASE_COUNTS = "The oracle compares spellings, so case counts: “The” and “the” are two words."


def keywords(given: Given) -> Answer:
    """A run for each set of keywords that a threshold of whole hundredths can give."""
    text = given["text"]
    traces = [run(text, threshold=0)]
    # Rounded down, so that a word is a keyword just when its printed score reaches the threshold.
    hundredths = {each.start: int(round(each.score * 100, 2)) for each in traces[0].keywords}
    for threshold in sorted({each + 1 for each in hundredths.values()} - {101}):
        traces.append(run(text, threshold=threshold / 100))
    words = split_words(traces[0].text)
    return {
        "traces": list(map(judged, traces)),
        "words": [word._asdict() | {"hundredths": hundredths.get(word.start)} for word in words],
        "threshold": round(editor_for(text).config.threshold, 2),
    }


def actions(given: Given) -> Answer:
    """The oracle's edits from a draft to a target. A last, unchanged round isn't counted."""
    draft, target = ([w.text for w in split_words(given[side])] for side in ("draft", "target"))
    if not draft and not target:
        raise InputError("Type a draft, a target or both.")
    trace = oracle_trace(draft, target)
    trace.rounds, trace.stop_reason = trace.steps[-1].round, None
    trace.text, trace.notes = "", [CASE_COUNTS]  # it reads no article
    return {"traces": [trace], "note": CASE_COUNTS}


def oracle(given: Given) -> Answer:
    """The oracle's trace and, given a sentence to read, the model's from the same draft."""
    answer = actions(given)
    if text := given["text"]:
        start = {"keywords": given["draft"]} if given["draft"] else {"start": "empty"}
        answer["traces"].append(judged(run(text, **start)))
    return answer


def architecture(given: Given) -> Answer:
    model = HEADLINE_MODELS[0] if given["heads"] == "paper" else None
    return counted_run(given["text"], model, given["start"])


def learning(given: Given) -> Answer:
    """Spoilt drafts and the oracle's labels for them, by the code that trains the paper's heads."""
    text, target = given["text"], [fold(word.text) for word in split_words(given["target"])]
    if not target:
        raise InputError("Type the summary that the model should learn.")

    def labelled(draft: Sequence[str]) -> Answer:
        held = sorted(position for position in align(draft, target) if position is not None)
        return {"words": draft, "labels": gather_labels(draft, target).tolist(), "held": held}

    draws = []
    for seed in range(DRAWS):
        spoilt = noise(target, random.Random(seed))
        start = {"keywords": " ".join(spoilt)} if spoilt else {"start": "empty"}
        tokens = run(text, max_rounds=1, **start).steps[-1].tokens
        own = "".join(" " * (not t.tail) + fold(t.text or "") for t in tokens).split()
        draws.append({"noise": labelled(spoilt), "own": labelled(own)})
    return {"target": target, "draws": draws, "models": [editor_for(text).name]}


def case(given: Given) -> Answer:
    top_n = {"all": None, "six": 6}[given["count"]]
    trace = judged(run(given["text"], start=given["start"], top_n=top_n))
    return {"traces": [trace], "reworded": diagnose(trace).reworded}


def starts(given: Given) -> Answer:
    text, reference = given["text"], given["reference"]
    traces = [judged(run(text, start=start)) for start in STARTS]

    def measure(trace: Trace) -> Answer:
        overlap = rouge(trace.summary, reference, detect_language(text)) if reference else None
        return {
            "length": round(100 * count_words(trace.summary) / count_words(trace.text)),
            "balance": balance(**trace.edit_counts()),
            "rouge1": round(overlap["rouge1"].f, 1) if overlap else None,
        }

    return {"traces": traces, "figures": list(map(measure, traces))}


def failures(given: Given) -> Answer:
    text, reference = given["text"], given["reference"]
    traces = [run(text, model, start=given["start"]) for model in HEADLINE_MODELS]
    diagnoses = [diagnose(trace, reference) for trace in traces]
    new = lacking(reference, text)
    return {"traces": traces, "diagnoses": diagnoses, "reference": reference, "new": new}


def steering(given: Given) -> Answer:
    """The free run, then one for each keyword: banned if the summary has it, and else pinned."""
    free = run(given["text"])
    kept = {fold(token.text or "") for token in free.steps[-1].tokens}
    asked = [{"ban" if fold(each.text) in kept else "pin": each.text} for each in free.keywords]
    if not asked:
        raise InputError("This sentence has no keyword to pin or ban.")
    return {"traces": list(map(judged, [free, *(run(given["text"], **each) for each in asked)]))}


EXPERIMENTS: dict[str, Callable[[Given], Answer]] = {
    experiment.__name__: experiment
    for experiment in (
        *(parallel, history, keywords, actions, oracle, architecture),
        *(learning, case, starts, failures, score, steering),
    )
}
