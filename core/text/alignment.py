"""Where in its source each word of a summary comes from, worked out from the words alone.

`best_positions` is the one search. Flags, metrics and training differ only in what they offer it.
"""

import heapq
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.editing.draft import Content
from core.recent import recent
from core.text.article import Article
from core.text.language import detect_language
from core.text.prose import Prose, ProseWord, read_prose
from core.text.summary import read_summary
from core.text.tails import split_like
from core.text.wording import plain
from core.text.words import fold

MAX_SOURCES = 8  # the article's sentences that one of the summary's is tried against
MAX_HOLDERS = 200  # of one word, that get its vote
BEAM = 40  # alignments that the search keeps, and positions that it tries for one word

# What a jump costs: forward, for each word passed over, backward, and to another sentence.
_SKIP, _SKIP_EACH, _BACK, _LEAP = 0.6, 0.02, 2.2, 3.6
SURE = 10.0  # a gain that is worth any jump
MIN_SHARED, SHARED_GAIN = 3, 0.3  # a sentence that has so many of the words gains this for each

Offers = Mapping[int, float]  # the source positions that a word may take, each with its gain
Positions = tuple[int | None, ...]


def best_positions(words: Iterable[Offers], sentence: Sequence[int], once: bool) -> Positions:
    """Each word's position, or None, such that the gains less the cost of the jumps are highest.

    `sentence` numbers the sentence of each source position. With `once`, no position is shared.
    """
    beam: dict[int, tuple[float, Positions]] = {-1: (0.0, ())}  # by the last position taken
    for offers in words:
        grown = {last: (score, (*taken, None)) for last, (score, taken) in beam.items()}
        for position in (p for n, p in enumerate(offers) if n < BEAM or p - 1 in beam):
            for last, (score, taken) in beam.items():
                score += offers[position] - _jump(sentence, last, position)
                better = position not in grown or score > grown[position][0]
                if better and not (once and position in taken):
                    grown[position] = score, (*taken, position)
        beam = dict(heapq.nlargest(BEAM, grown.items(), key=lambda state: state[1][0]))
    return next(iter(beam.values()))[1]


def _jump(sentence: Sequence[int], last: int, position: int) -> float:
    if last < 0:
        return 0.05 if position and sentence[position - 1] == sentence[position] else 0.0
    if sentence[last] != sentence[position]:
        leap = _LEAP if position > last else _LEAP + 0.001  # in a tie, the source's order wins
        return _SKIP if position == last + 1 else leap
    if position <= last:
        return _BACK
    return 0.0 if position == last + 1 else _SKIP + _SKIP_EACH * (position - last)


def anchor(
    article: Article,
    words: Sequence[str],
    scores: np.ndarray | float = 0,
    alike: Callable[[str, str], bool] = operator.eq,
) -> list[Content]:
    """The words as a draft, each at a source position if the article has one left for it.

    A sentence that has many of the words is preferred, and then a position with a high score.
    """
    source, target = [fold(word) for word in article.words], [fold(word) for word in words]
    shared = np.bincount(article.sentence, np.isin(source, target) & article.content)
    share = shared / np.maximum(np.bincount(article.sentence, article.content), 1)
    likeness = np.where(shared >= MIN_SHARED, shared * share**0.5, 0)
    gains = (SURE + scores + SHARED_GAIN * likeness[article.sentence]).tolist()
    order = sorted(range(len(source)), key=lambda position: -gains[position])
    offers = {word: {p: gains[p] for p in order if alike(source[p], word)} for word in set(target)}
    positions = best_positions((offers[w] for w in target), article.sentence.tolist(), once=True)
    placed = zip(words, positions, strict=True)
    return [(word if at is None else article.words[at], at) for word, at in placed]


def anchor_words(article: Article, scores: np.ndarray, typed: str) -> list[Content]:
    """The keywords that a user typed as a draft, in the article's own tokens."""
    return anchor(article, split_like(typed, set(map(plain, article.words))), scores)


@dataclass
class Alignment:
    article: Prose
    summary: Prose
    positions: list[int | None]  # for each word of the summary

    @cached_property
    def _sources(self) -> list[Counter[int]]:
        return [
            Counter(self.article.words[position].sentence for _, position in self.matches(sentence))
            for sentence in self.summary.sentences
        ]

    def matches(self, sentence: range) -> list[tuple[int, int]]:
        """Each word of the sentence that has a position, with that position."""
        return [(i, position) for i in sentence if (position := self.positions[i]) is not None]

    def sources(self, sentence: range) -> list[range]:
        """The article's sentences that this one draws on, the main one first."""
        counts = self._sources[self.summary.words[sentence.start].sentence]
        return [self.article.sentences[number] for number, _ in counts.most_common()]

    def copied(self, sentence: range) -> float:
        """The share of the sentence's words that its main source has."""
        counts = self._sources[self.summary.words[sentence.start].sentence]
        return max(counts.values(), default=0) / len(sentence)

    def slot(self, first: int, last: int) -> range | None:
        """What the source has in the place of these words, if their neighbours settle that."""
        sentence = self.summary.sentence_of(first)
        left = self.positions[first - 1] if first > sentence.start else None
        right = self.positions[last + 1] if last + 1 in sentence else None
        if left is not None and right is not None:
            together = left < right and right in self.article.sentence_of(left)
            return range(left + 1, right) if together else None
        if left is not None and last + 1 == sentence.stop:
            return range(left + 1, self.article.sentence_of(left).stop)
        if right is not None and first == sentence.start:
            return range(self.article.sentence_of(right).start, right)
        return None


@recent(16)
def align(text: str, written: str) -> Alignment:
    article = read_prose(text, detect_language(text))
    summary = read_summary(written, article)
    numbers, positions = [word.sentence for word in article.words], list[int | None]()
    for sentence in summary.sentences:
        words = summary.words[sentence.start : sentence.stop]
        positions += best_positions(_offers(article, words), numbers, once=False)
    return Alignment(article, summary, positions)


def _offers(article: Prose, words: list[ProseWord]) -> Iterable[Offers]:
    """A match gains 2 for a content word and 1 for another, and a little for the same spelling."""
    places = defaultdict(list)
    for number in _likely_sources(article, words):
        for position in article.sentences[number]:
            places[article.words[position].key].append(position)
    for word in words:
        gain = 2 if word.content else 1
        yield {p: gain + 0.1 * (article.words[p].folded == word.folded) for p in places[word.key]}


def _likely_sources(article: Prose, words: list[ProseWord]) -> list[int]:
    """The sentences that share most words, rare ones above all; in a tie, the nearer in length."""
    votes: dict[int, float] = defaultdict(float)
    for key in dict.fromkeys(word.key for word in words):
        holders = article.holders.get(key, [])
        for number in holders[:MAX_HOLDERS]:
            votes[number] += len(holders) ** -0.5
    ranks = ((-vote, abs(len(article.sentences[n]) - len(words)), n) for n, vote in votes.items())
    return [number for _, _, number in heapq.nsmallest(MAX_SOURCES, ranks)]
