"""From the extractor's probabilities to the keywords that start a draft."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from core.editing.draft import Content
from core.errors import InputError
from core.model.config import ModelConfig
from core.model.selection.constraints import Constraints
from core.model.selection.reference import Reference
from core.text.article import Article
from core.text.words import fold

# The columns of the probabilities: that the reference has the word, that it has it after the same
# word, and that the best extract keeps this very position. A chain's links start at LINKS.
# The paper's extractor has the first column alone.
UNIGRAM, BIGRAM, EXTRACT, LINKS = range(4)
# In place of links, an extractor that was taught has the roles of the word's sentence: that it
# states the main point, that the best extract needs it, and that it is no part of the prose.
POINT, SUPPORT, BOILERPLATE = ROLES = range(LINKS, LINKS + 3)


class Candidates(NamedTuple):
    scores: np.ndarray  # of every word, 0 to 1
    ranked: np.ndarray  # source positions of the possible keywords: the chosen first, by score
    chosen: int  # how many of them stand in the chosen sentences or chain
    extract: np.ndarray  # source positions of the selector's own summary, with no editing
    length: int  # the words that the summary is expected to have
    anchors: Set[int] = frozenset()  # source positions that the default start must hold

    def select(self, top_n: int | None = None, threshold: float | None = None) -> list[int]:
        """The first `top_n` of `ranked`, or all of it that reach `threshold`, in its order."""
        if threshold is None:
            return [int(position) for position in self.ranked[:top_n]]
        return [int(p) for p in self.ranked if self.scores[p] >= threshold]

    def select_anchored(self, count: int) -> list[int]:
        """The anchors and the best of the others, `count` in all if that holds them; best first."""
        others = [int(p) for p in self.ranked if p not in self.anchors]
        taken = {*self.anchors, *others[: max(0, count - len(self.anchors))]}
        return [int(p) for p in self.ranked if p in taken]


class Selector:
    """The paper's way: any word may be a keyword, and each is ranked by its own score."""

    uses_links = False  # whether the extractor must predict the columns from LINKS on
    uses_roles = False  # or the ROLES
    uses_sentences = False  # whether wrong sentence boundaries spoil its choice

    def __init__(self, config: ModelConfig) -> None:
        self.config = config

    def under(self, constraints: Constraints) -> "Selector":
        """A selector that brings in the pinned words' sentences."""
        raise InputError("Only a rewriter, such as en-rewrite, can pin or ban words.")

    def rank(self, article: Article, probabilities: np.ndarray, words: int) -> Candidates:
        """Rank the words for a summary of about `words` words. A word's repeats come last."""
        scores = probabilities[:, UNIGRAM]
        ranked, count = self._order(article, scores, np.ones(len(article), bool))
        _, firsts = np.unique([fold(article.words[p]) for p in ranked], return_index=True)
        ranked = np.r_[ranked[np.sort(firsts)], np.delete(ranked, firsts)]
        return Candidates(scores, ranked, count, np.sort(ranked[:words]), words)

    def extract(self, article: Article, probabilities: np.ndarray, words: int) -> np.ndarray:
        """The source positions of its own summary of about `words` words, with no editing."""
        return self.rank(article, probabilities, words).extract

    def default_count(self, found: Candidates) -> int:
        """How many keywords start a summary when neither top-N nor a threshold is given."""
        share = self.config.keyword_share
        return max(int(share > 0), min(found.chosen, round(share * found.length)))

    def oracle(self, reference: Reference) -> list[Content]:
        """The words that it would choose if it knew the reference."""
        return reference.aligned()

    def _allowed(self, article: Article, chosen: np.ndarray) -> np.ndarray:
        """For each word, whether it may be a keyword."""
        return article.size

    def _order(
        self, article: Article, scores: np.ndarray, chosen: np.ndarray
    ) -> tuple[np.ndarray, int]:
        """The allowed positions by score, those in the mask `chosen` first; and how many are."""
        positions = np.flatnonzero(self._allowed(article, chosen))
        order = np.lexsort((-scores[positions], ~chosen[positions]))
        return positions[order], int(chosen[positions].sum())


class ContentWords(Selector):
    """Takes content words as keywords, and function words only if there is nothing else."""

    def _allowed(self, article: Article, chosen: np.ndarray) -> np.ndarray:
        return article.content if article.content[chosen].any() else article.size
