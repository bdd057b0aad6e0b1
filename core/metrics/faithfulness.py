"""Faithfulness: how well the article supports each sentence of a summary.

A sentence is judged against the passages that it draws on. It earns what an entailment model
grants it, and of the rest, unless the model sees a contradiction, about the share of its trigrams
that the passages hold. The score is the mean over the sentences.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from pydantic import BaseModel

from core.metrics.entailment import load_entailment
from core.metrics.settings import ENTAILMENT
from core.metrics.typography import normalized
from core.recent import recent
from core.text.alignment import Alignment, align
from core.text.english.clauses import looks_finite
from core.text.prose import Prose

MAX_PASSAGES = 3
MAX_PREMISE = 150  # words, beyond which no further passage is taken
SUBJECT = 3  # content words
NEUTRAL = 0.2  # the credit for a sentence in new words that is neither entailed nor contradicted
SUPPORTED = 0.6


class Claim(BaseModel):
    """A sentence of the summary, and the passages of the article that it was judged against.

    `start` and `end` index the code points of the summary, and `passages` those of the article.
    """

    start: int
    end: int
    score: float  # from 0 to 100
    supported: bool
    passages: list[tuple[int, int]]


def faithfulness(claims: Sequence[Claim]) -> float:
    return fmean(claim.score for claim in claims)


@recent(16)
def judge_claims(text: str, summary: str) -> list[Claim]:
    """Raises `ModelUnavailable` if a sentence needs the entailment model, and it can't be had."""
    found = align(text, summary)
    return [_judge(found, sentence) for sentence in found.summary.sentences]


def _judge(found: Alignment, sentence: range) -> Claim:
    article, summary = found.article, found.summary
    passages = choose_passages(found, sentence)
    score = copied = trigram_share(found, sentence, passages)
    if passages and copied < 1:
        entailed, contradicted = _infer(found, sentence, passages)
        score = entailed + (1 - entailed) * (1 - contradicted) * (NEUTRAL + (1 - NEUTRAL) * copied)
    if _swaps_subject(found, sentence):
        score = min(score, copied / 2)
    start, end = summary.span(sentence)
    return Claim(
        start=start,
        end=end,
        score=round(100 * score, 2),
        supported=score >= SUPPORTED,
        passages=[article.span(passage) for passage in passages],
    )


def _infer(found: Alignment, sentence: range, passages: list[range]) -> tuple[float, float]:
    """The probabilities that the passages entail the sentence, and that they contradict it.

    A second passage can mislead the model, so a sentence that fails is tried on its main one alone.
    """
    model = load_entailment(ENTAILMENT[found.article.language])
    said = normalized(found.summary.said(sentence))
    labels = model.probabilities(normalized(" ".join(map(found.article.said, passages))), said)
    alone = labels
    if labels["entailment"] < 0.5 and len(passages) > 1:
        alone = model.probabilities(
            normalized(found.article.said(found.sources(sentence)[0])), said
        )
    entailed = max(labels["entailment"], alone["entailment"])
    return entailed, min(labels["contradiction"], alone["contradiction"])


def _swaps_subject(found: Alignment, sentence: range) -> bool:
    """Whether one sentence's verb is joined to another's noun, which the model lets pass.

    A name may stand for a description, so this is only where both subjects are common nouns.
    """
    article, words = found.article, found.summary.words
    for (_, left), (i, right) in pairwise(found.matches(sentence)):
        source = article.sentence_of(right)
        if left in source or not looks_finite(words[i].folded):
            continue
        theirs = [word for word in article.words[source.start : right] if word.content]
        ours = [word for word in words[sentence.start : i] if word.content][-1:]
        known = {article.words[p].key for p in article.sentence_of(left)}
        known |= {words[j].key for j in sentence}
        common = all(word.text.isalpha() and not word.name for word in [*ours, *theirs])
        if ours and 0 < len(theirs) <= SUBJECT and common and theirs[-1].key not in known:
            return article.words[right - 1].content
    return False


def choose_passages(found: Alignment, sentence: range) -> list[range]:
    """The sentences that it is aligned with, then those that hold most of its other words."""
    article = found.article
    chosen = found.sources(sentence)[:MAX_PASSAGES]
    wanted = [word for i in sentence if (word := found.summary.words[i]).content]
    holders = [article.sentences_with(word) for word in wanted]
    while chosen and len(chosen) < MAX_PASSAGES and sum(map(len, chosen)) < MAX_PREMISE:
        numbers = [article.words[passage.start].sentence for passage in chosen]
        missing = [held for held in holders if held and held.isdisjoint(numbers)]
        if not missing:
            break
        best = max(
            sorted(set().union(*missing)),
            key=lambda n: (sum(n in held for held in missing), -abs(n - numbers[0] + 0.5)),
        )
        chosen.append(article.sentences[best])
    return sorted(chosen, key=lambda passage: passage.start)


def trigram_share(found: Alignment, sentence: range, passages: Sequence[range]) -> float:
    size = min(3, len(sentence))
    held = {gram for passage in passages for gram in _grams(found.article, passage, size)}
    return fmean(gram in held for gram in _grams(found.summary, sentence, size))


def _grams(prose: Prose, sentence: range, size: int) -> list[tuple[str, ...]]:
    keys = [prose.words[i].key for i in sentence]
    return [tuple(keys[i : i + size]) for i in range(len(keys) - size + 1)]
