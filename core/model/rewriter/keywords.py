"""The rewriter's start, as generous as the paper's: every content word of the chosen sentences."""

import numpy as np

from core.model.config import RewriterConfig
from core.model.selection.constraints import UNCONSTRAINED, Constraints
from core.model.selection.keywords import BOILERPLATE, POINT, SUPPORT, Candidates
from core.model.selection.planning import best_plans
from core.model.selection.sentences import STRICTNESS, SentencePlan
from core.text.article import Article

RULED_OUT = 0.2  # the probability of being boilerplate, from which a sentence is never taken
MIN_SUPPORT = 0.05  # that of being in the best extract, below which it is taken only for length
TITLE = 9  # words. So short a summary names its subject, and has no room for a main point.


class PlannedSentences(SentencePlan):
    config: RewriterConfig

    def __init__(self, config: RewriterConfig, constraints: Constraints = UNCONSTRAINED) -> None:
        super().__init__(config)
        self.uses_roles, self.constraints = config.main_point, constraints

    def under(self, constraints: Constraints) -> "PlannedSentences":
        return PlannedSentences(self.config, constraints)

    def rank(self, article: Article, probabilities: np.ndarray, words: int) -> Candidates:
        """The plan is stretched, as the editor will shorten it."""
        return super().rank(article, probabilities, round(words * self.config.stretch))

    def extract(self, article: Article, probabilities: np.ndarray, words: int) -> np.ndarray:
        return self._plan(article, probabilities, words)

    def default_count(self, found: Candidates) -> int:
        return max(1, found.chosen)

    def _plan(self, article: Article, probabilities: np.ndarray, words: int) -> np.ndarray:
        """The likeliest main point is taken where there is room. Left to itself, the search for
        overlap would at times trade it away, and take boilerplate to fill its length."""
        gains = self._expected_gains(article, probabilities)
        sizes = np.bincount(article.sentence, article.size)
        required = np.unique(article.sentence[list(self.constraints.pinned)]).tolist()
        allowed = ~np.isin(np.arange(len(sizes)), list(self.constraints.avoided))
        if self.uses_roles:
            roles = probabilities[[sentence.start for sentence in article.sentences]]
            gains.position[:] += self.config.support_weight * probabilities[:, SUPPORT]
            point = int((roles[:, POINT] * (1 - roles[:, BOILERPLATE]) + allowed).argmax())
            fits = sizes[[*required, point]].sum() <= words if required else words > TITLE
            if point not in required and fits:
                required.append(point)
            allowed &= roles[:, BOILERPLATE] < RULED_OUT
            if self.config.support_weight:
                allowed &= _wanted(roles[:, SUPPORT], sizes * allowed, words)
        return best_plans(article, gains, words, STRICTNESS, required, allowed)[0].positions


def _wanted(support: np.ndarray, sizes: np.ndarray, words: int) -> np.ndarray:
    """The sentences likely to be in the best extract, and enough of the next to fill `words`."""
    likeliest = np.argsort(-support, kind="stable")
    sizes, wanted = sizes[likeliest], support >= MIN_SUPPORT
    wanted[likeliest[sizes.cumsum() - sizes < words]] = True
    return wanted
