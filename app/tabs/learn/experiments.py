"""What each lesson shows for the texts in its fields. The browser only draws these answers."""

from collections.abc import Callable
from itertools import pairwise

from app.tabs.learn.course import Given
from app.tabs.learn.decoding import history, parallel
from app.tabs.learn.failures import HEADLINE_MODELS, diagnose, lacking
from app.tabs.learn.imitation import learning
from app.tabs.learn.keyphrases import score
from app.tabs.learn.runs import Answer, drawn_words, run
from core.editing.oracle import oracle_trace
from core.editing.trace import Trace, balance
from core.errors import InputError
from core.metrics.rouge import rouge
from core.summarizers import catalogue
from core.text.english.inflection import inflections
from core.text.language import detect_language
from core.text.words import count_words, fold, split_words

STARTS = ("empty", "keywords", "random", "source")  # the rows of the paper's Table 1
LONGEST_SUMMARY = 0.85  # as a share of its source's words
CASE_COUNTS = "The oracle compares spellings, so case counts: “The” and “the” are two words."


def keywords(given: Given) -> Answer:
    """A run for each set of keywords that a threshold of whole hundredths can give."""
    text = given["text"]
    drawn_words(text)
    traces = [run(text, threshold=0)]
    # Rounded down, so that a word is a keyword just when its printed score reaches the threshold.
    hundredths = {each.start: int(round(each.score * 100, 2)) for each in traces[0].keywords}
    for threshold in sorted({each + 1 for each in hundredths.values()} - {101}):
        traces.append(run(text, threshold=threshold / 100))
    words = split_words(traces[0].text)
    return {
        "traces": traces,
        "words": [word._asdict() | {"hundredths": hundredths.get(word.start)} for word in words],
        "threshold": round(catalogue.editors()[traces[0].model].threshold, 2),
    }


def actions(given: Given) -> Answer:
    """The oracle's edits from a draft to a target. A last, unchanged round isn't counted."""
    draft, target = drawn_words(given["draft"]), drawn_words(given["target"])
    if not draft and not target:
        raise InputError("Type a draft, a target or both.")
    trace = oracle_trace(draft, target)
    trace.rounds, trace.stop_reason, trace.notes = trace.steps[-1].round, None, [CASE_COUNTS]
    return {"traces": [trace]}


def oracle(given: Given) -> Answer:
    """The oracle's trace and, given a sentence to read, the model's from the same draft."""
    answer = actions(given)
    if text := given["text"]:
        start = {"keywords": given["draft"]} if given["draft"] else {"start": "empty"}
        answer["traces"].append(run(text, **start))
    return answer


def architecture(given: Given) -> Answer:
    drawn_words(given["text"])
    model = HEADLINE_MODELS[0] if given["heads"] == "paper" else None
    return {"traces": [run(given["text"], model, start=given["start"])]}


def case(given: Given) -> Answer:
    drawn_words(given["text"])
    top_n = {"all": None, "six": 6}[given["count"]]
    trace = run(given["text"], start=given["start"], top_n=top_n)
    return {"traces": [trace], "reworded": reworded(trace)}


def reworded(trace: Trace) -> list[tuple[str, str]]:
    """Each word that was deleted, with another form of it that the model wrote and kept."""
    deleted = [
        token.text or ""
        for before, step in pairwise(trace.steps)
        for token in before.tokens
        if step.op == "delete" and token not in step.tokens
    ]
    written = [token.text or "" for token in trace.steps[-1].tokens if token.start is None]
    known = set(catalogue.editors()[trace.model].vocabulary)
    pairs = ((old, new) for old in deleted for new in written)
    return sorted({(old, new) for old, new in pairs if fold(new) in inflections(fold(old), known)})


def starts(given: Given) -> Answer:
    """A run that leaves nothing, or nearly all of its text, has made no summary to rank."""
    text, reference = given["text"], given["reference"]
    traces = [run(text, start=start) for start in STARTS]
    language = detect_language(text)
    shares = [count_words(trace.summary) / count_words(trace.text) for trace in traces]
    return {
        "traces": traces,
        "shares": [round(share, 2) for share in shares],
        "ranked": [0 < share <= LONGEST_SUMMARY for share in shares],
        "balance": [balance(**trace.edit_counts()) for trace in traces],
        "rouge1": [
            round(rouge(trace.summary, reference, language)["rouge1"].f, 1) if reference else None
            for trace in traces
        ],
    }


def failures(given: Given) -> Answer:
    text, reference = given["text"], given["reference"]
    traces = [run(text, model, start=given["start"]) for model in HEADLINE_MODELS]
    return {
        "traces": traces,
        "diagnoses": [diagnose(trace, reference) for trace in traces],
        "abstractive": lacking(reference, text),
    }


EXPERIMENTS: dict[str, Callable[[Given], Answer]] = {
    experiment.__name__: experiment
    for experiment in (
        *(parallel, history, keywords, actions, oracle, architecture),
        *(learning, case, starts, failures, score),
    )
}
