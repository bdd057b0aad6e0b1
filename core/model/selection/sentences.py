"""Choosing an article's keywords from the sentences of its best plan."""

import numpy as np

from core.editing.draft import Content
from core.model.config import ExtractorConfig
from core.model.selection.keywords import BIGRAM, EXTRACT, UNIGRAM, Candidates, ContentWords
from core.model.selection.planning import Gains, best_plans
from core.model.selection.reference import Reference
from core.text.article import Article

STRICTNESS = 1.0  # how hard a plan is held to the length asked for
ANCHORS = 3  # keywords, at the least, of a sentence that another needs
HEADLINE_GAIN = 0.25  # added to the probability of a word that the headline has


class SentencePlan(ContentWords):
    config: ExtractorConfig
    uses_sentences = True

    def rank(self, article: Article, probabilities: np.ndarray, words: int) -> Candidates:
        """A word's score is its UNIGRAM times its EXTRACT, which is mostly its sentence's."""
        scores = probabilities[:, UNIGRAM] * probabilities[:, EXTRACT]
        plan = self._plan(article, probabilities, words)
        planned = np.isin(article.sentence, article.sentence[plan]) & ~article.aside
        ranked, chosen = self._order(article, scores, planned)
        anchors = set(ranked[self._anchors(article, scores, article.mask(plan))[ranked]].tolist())
        return Candidates(scores, ranked, chosen, plan, int(article.size[plan].sum()), anchors)

    def _plan(self, article: Article, probabilities: np.ndarray, words: int) -> np.ndarray:
        gains = self._expected_gains(article, probabilities)
        return best_plans(article, gains, words, STRICTNESS)[0].positions

    def _anchors(self, article: Article, scores: np.ndarray, plan: np.ndarray) -> np.ndarray:
        """Subjects, final verbs, introductions, and the best words of each needed sentence."""
        anchors = (article.essential & plan) | article.introductions(plan)
        for number in {article.sentence[words[-1]] for words in article.needed(plan)}:
            words = np.flatnonzero(plan & article.content & (article.sentence == number))
            anchors[words[np.argsort(-scores[words], kind="stable")[:ANCHORS]]] = True
        return anchors

    def oracle(self, reference: Reference) -> list[Content]:
        return reference.article.copies(reference.projections()[0].positions)

    def _expected_gains(self, article: Article, probabilities: np.ndarray) -> Gains:
        """Each n-gram gains its mean probability; a repeat less, above all of a content word."""
        gram, start, last = article.grams.T
        each = probabilities[last, np.where(article.paired[gram], BIGRAM, UNIGRAM)]
        count = len(article.paired)
        mean = np.bincount(gram, each, count) / np.maximum(np.bincount(gram, minlength=count), 1)
        has_content = np.zeros(count, bool)
        has_content[gram[article.content[start] | article.content[last]]] = True
        first = mean + HEADLINE_GAIN * article.in_headline
        again = mean**2 * np.where(has_content, 0.25, 0.7)
        by_position = self.config.place_weight * probabilities[:, EXTRACT]
        return Gains(first, again, np.full(count, 2), by_position)
