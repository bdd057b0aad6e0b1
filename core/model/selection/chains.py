"""Choosing a sentence model's keywords as a chain, so that they make one clause.

Words that are each likely in a summary seldom make a sentence together. So the extractor
also says, for each word, which later word would follow it, and the keywords are the content
words of the chain that best trades those links against the words' own scores.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.editing.draft import Content
from core.model.config import AnchoredConfig
from core.model.selection.keywords import BIGRAM, LINKS, UNIGRAM, Candidates, ContentWords
from core.text.article import Article, sources
from core.text.english.lexicon import is_negation
from core.text.words import fold

MAX_JUMP = 32
END, START = MAX_JUMP, MAX_JUMP + 1  # columns; those before are the jumps of 1 to MAX_JUMP words

# In log-probability of the links, tuned on validation.
BIGRAM_WEIGHT = 3.0
UNLIKELY, DOUBT = 0.06, 5.0  # a link less likely than this costs so many times more
BROKEN_NAME = 8.0


class Chain(ContentWords):
    """The keywords are all the content words of the best chain."""

    config: AnchoredConfig
    uses_links = True

    def rank(self, article: Article, probabilities: np.ndarray, words: int) -> Candidates:
        scores, bigram = probabilities[:, UNIGRAM], probabilities[:, BIGRAM]
        # A headline gains nothing from punctuation.
        gains = scores * article.size if self.config.selection == "headline" else scores
        chain = best_chain(self.config, article, gains, bigram, probabilities[:, LINKS:], words)
        ranked, chosen = self._order(article, scores, article.mask(chain))
        return Candidates(scores, ranked, chosen, chain, words)

    def default_count(self, found: Candidates) -> int:
        return max(1, found.chosen)


def as_chain(summary: Sequence[Content]) -> list[int]:
    """A summary's source positions if it only leaves words out of the sentence, else none."""
    tied = sources(summary)
    forward = all(0 < b - a <= MAX_JUMP for a, b in pairwise(tied))
    return tied if forward and len(tied) == len(summary) else []


def best_chain(
    config: AnchoredConfig,
    article: Article,
    unigram: np.ndarray,
    bigram: np.ndarray,
    links: np.ndarray,
    words: int,
) -> np.ndarray:
    """The source positions of the best chain, by Viterbi's search up to twice `words` long.

    The arrays are the extractor's probabilities. A word is never taken without its negation.
    """
    count, logs = len(article), np.log(np.maximum(links, 1e-12))
    logs += DOUBT * np.minimum(logs - np.log(UNLIKELY), 0)
    for position, (word, after) in enumerate(pairwise(article.words[1:]), 1):
        if word.istitle() and after.istitle() and not after.endswith("day"):  # within a name
            logs[position, 1:START] -= BROKEN_NAME
    before = np.arange(count)[:, None] - 1 - np.arange(MAX_JUMP)  # (words, jumps)
    arrive = np.where(before >= 0, logs[np.maximum(before, 0), np.arange(MAX_JUMP)], -np.inf)
    arrive[:, 0] += BIGRAM_WEIGHT * bigram
    start = logs[:, START].copy()
    for position, word in enumerate(map(fold, article.words)):
        if is_negation(word):
            for distance in range(1, min(3, count - position)):
                arrive[position + distance, distance:] = start[position + distance] = -np.inf
    gain = config.word_weight * unigram - config.word_cost

    score, pointers, ends = start + gain, [], []
    for length in range(1, min(count, 2 * words + 2) + 1):
        ended = score + logs[:, END] - config.strictness * np.log(length / words) ** 2
        ends.append((ended.max(), length, int(ended.argmax())))
        ways = score[np.maximum(before, 0)] + arrive
        pointers.append(np.arange(count) - 1 - ways.argmax(1))
        score = ways.max(1) + gain
    _, length, position = max(ends)
    chain = [position]
    for pointer in reversed(pointers[: length - 1]):
        chain.append(int(pointer[chain[-1]]))
    return np.array(chain[::-1])
