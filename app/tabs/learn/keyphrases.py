"""KeyBERTScore with its working shown."""

import math

from app.tabs.learn.course import Given
from app.tabs.learn.runs import Answer
from core.errors import InputError
from core.metrics.document import Document
from core.metrics.keybertscore import keybertscore
from core.metrics.scorer import scorer_for
from core.metrics.settings import DEFAULTS
from core.metrics.terms import candidate_phrases
from core.text.words import count_words

METRICS = ("keybertscore_mss", "keybertscore_mmr", "coverage")


def score(given: Given) -> Answer:
    scorer, summary = scorer_for(given["text"]), given["summary"]
    if not count_words(summary):
        raise InputError("Type a summary to score.")
    scored = scorer.score(summary, metrics=METRICS)
    return {
        "sides": [_candidates(scorer.article), _candidates(scorer.read(summary))],
        "methods": {
            method: _working(phrases.text, phrases.candidate)
            for method, phrases in scored.keyphrases.items()
        },
        "coverage": scored.scores["coverage"],
        "notes": scored.notes,
    }


def _candidates(document: Document) -> Answer:
    """The runs of terms that phrases are cut from, as offsets, and how many phrases they give."""
    runs: list[list[int]] = []
    for term in document.terms:
        start = runs.pop()[0] if term.joins else term.start
        runs.append([start, term.end])
    phrases = candidate_phrases(document.terms, DEFAULTS.ngrams_for(document.language))
    return {"text": document.text, "runs": runs, "candidates": len(phrases)}


def _working(text: list[str], summary: list[str]) -> Answer:
    """Each word with its TF-IDF weight on the two sides, and the lengths of those two vectors."""
    if not text or not summary:
        return {"phrases": [text, summary], "weights": [], "lengths": [], "score": None}
    from sklearn.feature_extraction.text import TfidfVectorizer  # slows the page's start

    vectorizer = TfidfVectorizer(norm=None)
    vectors = vectorizer.fit_transform([" ".join(text), " ".join(summary)]).toarray().tolist()
    rows = zip(vectorizer.get_feature_names_out().tolist(), *vectors, strict=True)
    return {
        "phrases": [text, summary],
        "weights": sorted(rows, key=lambda row: (-row[1] * row[2], -row[1], -row[2])),
        "lengths": [math.hypot(*vector) for vector in vectors],
        "score": keybertscore(text, summary),
    }
