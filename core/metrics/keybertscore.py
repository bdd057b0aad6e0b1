"""KeyBERTScore (Kim and Kim): how alike the keyphrases of a text and of its summary are.

The paper gives no formula. This one is inferred from its Table V, which it reproduces.
"""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from core.metrics.document import Document
from core.metrics.settings import MAX_SUM_POOL, MetricSettings
from core.metrics.terms import candidate_phrases

Method = Literal["mss", "mmr"]
METHODS: tuple[Method, ...] = ("mss", "mmr")

MAX_CANDIDATES = 700  # that are embedded; about one news article in fifty has more


def keyphrases(document: Document, method: Method, settings: MetricSettings) -> list[str]:
    """KeyBERT's choice by Max Sum or by maximal marginal relevance, the nearest first."""
    candidates = candidate_phrases(document.terms, settings.ngrams_for(document.language))
    if not candidates:
        return []
    if len(candidates) > MAX_CANDIDATES:
        candidates = _nearest(candidates, _by_words(document, candidates), MAX_CANDIDATES)
    nearness = document.embed(candidates) @ document.vector
    pool = candidates if method == "mmr" else _nearest(candidates, nearness, MAX_SUM_POOL)

    # Only now, when the embedder has imported what these need, under its lock.
    from keybert import KeyBERT
    from keybert.backend import BaseEmbedder
    from sklearn.feature_extraction.text import CountVectorizer

    chosen = KeyBERT(BaseEmbedder()).extract_keywords(
        document.text,
        vectorizer=CountVectorizer(analyzer=lambda _: pool),
        doc_embeddings=document.vector[None],
        word_embeddings=document.embed(pool),
        top_n=min(settings.phrases, len(pool)),  # or Max Sum would return nothing
        use_maxsum=method == "mss",
        nr_candidates=MAX_SUM_POOL,
        use_mmr=method == "mmr",
        diversity=settings.diversity,
    )
    return [phrase for phrase, _ in sorted(chosen, key=lambda pair: -pair[1])]


def _by_words(document: Document, phrases: Sequence[str]) -> np.ndarray:
    """A cheap guess at each phrase's nearness to the text: that of the sum of its words."""
    split = [phrase.split() for phrase in phrases]
    words = sorted({word for phrase in split for word in phrase})
    vectors = dict(zip(words, document.embed(words), strict=True))
    sums = np.array([sum(vectors[word] for word in phrase) for phrase in split])
    return sums @ document.vector / np.linalg.norm(sums, axis=1)


def _nearest(phrases: Sequence[str], nearness: np.ndarray, count: int) -> list[str]:
    return [phrases[i] for i in sorted(np.argsort(-nearness, kind="stable")[:count])]


def keybertscore(text_phrases: Sequence[str], summary_phrases: Sequence[str]) -> float:
    """The cosine of the two sides' TF-IDF vectors, fitted on those two alone, times 100."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    sides = [" ".join(text_phrases), " ".join(summary_phrases)]
    text, summary = TfidfVectorizer().fit_transform(sides).toarray()
    return 100 * float(text @ summary)


def counted_words(phrases: Sequence[str]) -> set[str]:
    """What the score sees of these phrases: scikit-learn's default tokens."""
    return set(re.findall(r"\w\w+", " ".join(phrases).lower()))
