"""Training the paper's model: imitation of the oracle (equation 9) and the joint loss (10).

The oracle's action is certain, so equation 9's divergence from it is a cross-entropy.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from core.editing.imitation import gather_labels, noise
from core.editing.oracle import align, missing_words
from core.model.adapters import Memory
from core.model.config import ModelConfig
from core.model.paper.model import PaperModel
from core.model.paper.network import MAX_PLACEHOLDERS, Words, extractor_loss
from core.model.tensors import array, pad
from core.text.article import read_article
from core.text.words import fold, split_words
from core.training.corpora import Pair
from core.training.examples import Example, cached, common_words, shards
from core.training.objective import IGNORED, ArticleObjective, Design

MIXTURE = 0.5  # how often one predictor learns from the other's output
FROM_KEYWORDS = 0.7  # the paper never trains on extracted keywords, although it starts from them

Sentence = list[str]  # of folded words


@dataclass
class PaperExample(Example):
    target: Sentence  # y*, the reference's words

    def __len__(self) -> int:
        """A step's cost: the article is read once, and a draft about four times."""
        return len(self.article) + 4 * len(self.target)


class PaperObjective(ArticleObjective[PaperModel, PaperExample]):
    def __init__(self, model: PaperModel) -> None:
        super().__init__(model, model)
        self.vocabulary = {word: i for i, word in enumerate(model.config.vocabulary)}

    def forward(self, batch: Sequence[PaperExample], rng: random.Random) -> dict[str, Tensor]:
        """Equation 10 is the sum of these: L_ext, and the three parts of L_gen."""
        states = self.model.encoder([example.article.words for example in batch])
        keyword_loss, scores = self._extract(batch, states)
        memories, targets = self.model.editor.memories(states), [e.target for e in batch]

        # The roll-in: each predictor learns from a start, or from what the other made of it.
        drafts = [
            self._keywords(example, row) if rng.random() < FROM_KEYWORDS else noise(target, rng)
            for example, row, target in zip(batch, scores, targets, strict=True)
        ]
        move_loss, moved = self._reposition(memories, drafts, targets)
        mixed = [m if rng.random() < MIXTURE else d for m, d in zip(moved, drafts, strict=True)]
        placeholder_loss, token_loss, filled = self._insert(memories, mixed, targets)
        rows = [row for row in range(len(batch)) if rng.random() < MIXTURE] or [0]
        own_loss, _ = self._reposition(
            [memory.rows(rows) for memory in memories],
            [filled[row] for row in rows],
            [targets[row] for row in rows],
        )
        return {
            "keywords": keyword_loss * (self.model.config.keyword_share > 0),
            "reposition": (move_loss + own_loss) / 2,
            "placeholder": placeholder_loss,
            "token": token_loss,
        }

    def _extract(
        self, batch: Sequence[PaperExample], states: Sequence[Tensor]
    ) -> tuple[Tensor, np.ndarray]:
        """L_ext and the words' scores. A keyword is a word that the reference has too."""
        logits = self.model.encoder.informativeness(pad(states, states[0].device))  # (batch, words)
        shared = [np.isin(list(map(fold, e.article.words)), e.target) for e in batch]
        labels = pad([row.astype(np.float32) for row in shared], logits.device, -1)
        return extractor_loss(logits, labels, labels >= 0), array(logits.detach().sigmoid())

    def _keywords(self, example: PaperExample, scores: np.ndarray) -> Sentence:
        article, selector = example.article, self.model.selector
        words = self.model.config.aim(article.length)
        found = selector.rank(article, scores[: len(article), None], words)
        return [fold(article.words[p]) for p in sorted(found.select(selector.default_count(found)))]

    def _reposition(
        self, memories: Sequence[Memory], drafts: Sequence[Sentence], targets: Sequence[Sentence]
    ) -> tuple[Tensor, list[Sentence]]:
        """Equation 9 for reposition, and the drafts as the model would leave them."""
        editor = self.model.editor
        logits = editor.reposition(editor(memories, drafts))
        labels = pad(list(map(gather_labels, drafts, targets)), logits.device, IGNORED)
        choices = logits.argmax(-1).tolist()
        moved = [
            [d[r - 1] for r in row[: len(d)] if r] for d, row in zip(drafts, choices, strict=True)
        ]
        return _cross_entropy(logits, labels), moved

    def _insert(
        self, memories: Sequence[Memory], drafts: Sequence[Sentence], targets: Sequence[Sentence]
    ) -> tuple[Tensor, Tensor, list[Sentence]]:
        """Equation 9 for placeholders and tokens, and the drafts as the model would fill them."""
        editor = self.model.editor
        opened: list[Words] = []
        wanted = []
        for draft, target in zip(drafts, targets, strict=True):
            held = set(align(draft, target))
            writable = [j for j, word in enumerate(target) if j in held or word in self.vocabulary]
            opened.append([target[j] if j in held else None for j in writable])
            wanted += [self.vocabulary[target[j]] for j in writable if j not in held]

        logits = editor.placeholders(editor(memories, [list(filter(None, d)) for d in opened]))
        counts = [missing_words([i for i, w in enumerate(d) if w], len(d)) for d in opened]
        labels = pad([np.minimum(row, MAX_PLACEHOLDERS) for row in counts], logits.device, IGNORED)
        placeholder_loss = _cross_entropy(logits, labels)

        gaps = [np.array([False, *(word is None for word in d), False]) for d in opened]
        logits = editor.tokens(editor(memories, opened).hidden[pad(gaps, logits.device)])
        token_loss = _cross_entropy(logits, torch.tensor(wanted, device=logits.device).long())
        written = (self.model.config.vocabulary[i] for i in logits.argmax(-1).tolist())
        return placeholder_loss, token_loss, [[w or next(written) for w in d] for d in opened]


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    total = F.cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="sum")
    return total / (labels != IGNORED).sum().clamp_min(1)


def prepare(pairs: Sequence[Pair], config: ModelConfig, max_words: int) -> list[PaperExample]:
    def make(pair: Pair, limit: int) -> PaperExample:
        article = read_article(pair.text, config.language)[0].head(limit)
        target = [fold(word.text) for word in split_words(pair.reference)]
        return PaperExample(article, pair.reference, target)

    return [example for part in shards(pairs, max_words) for example in cached(make, part, config)]


def vocabulary(examples: Sequence[PaperExample], size: int) -> list[str]:
    return common_words((word for example in examples for word in example.target), size)


DESIGN = Design(prepare, vocabulary, [PaperObjective])
