"""A reference summary in terms of its article: word by word, or as an extract of clauses."""

from collections import Counter

import numpy as np

from core.editing.draft import Content
from core.model.selection.planning import Gains, Plan, best_plans
from core.text.alignment import anchor
from core.text.article import read_article
from core.text.language import Language


class Reference:
    def __init__(self, text: str, summary: str, language: Language, limit: int = 0) -> None:
        """With `limit`, `article` is only the whole sentences among so many words of `whole`."""
        self.whole, self._grams = read_article(text, language)
        self.article = self.whole.head(limit) if limit else self.whole
        self.summary, self._own_grams = read_article(summary, language, whole=True)
        counted = Counter(self._own_grams[gram] for gram in self.summary.grams[:, 0].tolist())
        self.counts = np.array([counted[gram] for gram in self._grams])  # of the article's n-grams

    def aligned(self) -> list[Content]:
        """Its words, each at its source position if it has one."""
        return anchor(self.article, self.summary.words)

    def projections(self) -> list[Plan]:
        """The extracts of the article that share most n-grams with it, best first."""
        matched = (self.counts > 0).astype(np.float32)
        gains = Gains(matched, matched, np.maximum(self.counts - 1, 0), np.zeros(len(self.article)))
        return best_plans(self.article, gains, max(1, self.summary.length), strictness=0.2)

    def in_order(self, positions: np.ndarray) -> np.ndarray:
        """An extract, its sentences in the order of the reference sentences most like them."""
        article, summary = self.article, self.summary
        backwards = summary.grams[::-1].tolist()
        where = {self._own_grams[gram]: summary.sentence[last] for gram, _, last in backwards}
        held = article.mask(positions)
        votes = np.zeros((len(article.sentences), len(summary.sentences) + 1))
        for gram, _, last in article.grams[held[article.grams[:, 2]]].tolist():
            if article.content[last] and self._grams[gram] in where:
                votes[article.sentence[last], where[self._grams[gram]]] += 1
        return positions[np.argsort(votes.argmax(1)[article.sentence[positions]], kind="stable")]
