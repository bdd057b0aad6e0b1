"""Teaching the rewriter's extractor what a main point is, from texts with labelled sentences.

References alone teach an extractor to take the opening. A labelled row gives lists of
`[start, end]`: the main `point`, the sentences that `also` state it, the best `extract`, and the
`furniture` and `headline`, which are boilerplate.
"""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from core.errors import InputError
from core.model.config import RewriterConfig
from core.model.selection.constraints import MIN_GROUP
from core.model.selection.keywords import BOILERPLATE, EXTRACT, POINT, ROLES
from core.text.article import Article
from core.text.words import count_words
from core.training.anchored import examples, targets
from core.training.anchored.examples import AnchoredExample
from core.training.anchored.objectives import ExtractorObjective
from core.training.corpora import Pair

FIELDS = (["point", "also"], ["extract"], ["furniture", "headline"])  # of each of the ROLES
SUPPORT_LABEL = 0.6  # the EXTRACT label of an extract's sentences, beside 1 for its main point
POINT_WEIGHT = 0.15  # of the choice of one main point, beside the loss of each sentence's roles


def prepare(pairs: Sequence[Pair], config: RewriterConfig, max_words: int) -> list[AnchoredExample]:
    made = examples.prepare(targets.projected_targets, pairs, config, max_words)
    usable = (pair for pair in pairs if count_words(pair.text) and count_words(pair.reference))
    for example, pair in zip(made, usable, strict=True):
        if "point" in pair.columns:
            article = example.article
            example.roles = roles = np.stack([_labelled(article, pair, f) for f in FIELDS], 1)
            by_sentence = roles[:, 1] * np.where(roles[:, 0], 1, SUPPORT_LABEL)
            example.targets.labels[:, EXTRACT] = by_sentence[article.sentence]
    return made


def _labelled(article: Article, pair: Pair, fields: Sequence[str]) -> np.ndarray:
    """For each sentence, whether most of its words lie in a span of one of the row's `fields`."""
    try:
        spans = np.array([s for f in fields for s in pair.columns.get(f, [])], int).reshape(-1, 2)
    except (TypeError, ValueError):
        raise InputError(f"A row's {' or '.join(fields)} is no list of [start, end].") from None
    starts = article.span[:, :1]
    inside = ((spans[:, 0] <= starts) & (starts < spans[:, 1])).any(1)
    return 2 * np.bincount(article.sentence, inside) > np.bincount(article.sentence)


class TaughtExtractorObjective(ExtractorObjective):
    near_tie = 1.0

    def losses(self, logits: Tensor, batch: Sequence[AnchoredExample]) -> dict[str, Tensor]:
        losses, terms = super().losses(logits, batch), []
        if not self.model.extractor.roles:
            return losses
        for own, example in zip(logits, batch, strict=True):
            starts = [sentence.start for sentence in example.article.sentences]
            if example.roles is None:  # All that is known: what a reference says is no boilerplate.
                taken = own.new_tensor(example.targets.labels[starts, EXTRACT])
                terms.append((taken * F.softplus(own[starts, BOILERPLATE])).mean())
                continue
            found, wanted = own[starts][:, ROLES], torch.as_tensor(example.roles, device=own.device)
            terms.append(F.binary_cross_entropy_with_logits(found, wanted.float()))
            if (points := found[:, 0].log_softmax(0)[wanted[:, 0]]).numel():
                terms.append(-POINT_WEIGHT * points.logsumexp(0))
        return losses | {"roles": torch.stack(terms).sum() / len(batch)}

    @torch.no_grad()
    def validate(self, examples: Sequence[AnchoredExample]) -> dict[str, float]:
        """Also in how many labelled texts of ten the likeliest main point is the right one."""
        figures = super().validate(examples)
        hits = [
            e.roles[e.article.sentence[self.model.score_words(e.source())[:, POINT].argmax()], 0]
            for e in examples
            if e.roles is not None and self.model.extractor.roles
        ]
        return figures | {"main points of ten": 10 * fmean(hits)} if hits else figures

    @torch.no_grad()
    def calibrate(self, examples: Sequence[AnchoredExample]) -> None:
        """A sentence with a few keywords is written out, so the threshold is the score at which as
        many sentences have `MIN_GROUP` keywords as the search chooses."""
        scores, count = [], 0
        for example in examples:
            found, sentence = self.candidates(example), example.article.sentence
            count += len(set(sentence[found.extract]))
            for number in set(sentence[found.ranked]):
                own = np.sort(found.scores[found.ranked[sentence[found.ranked] == number]])
                scores.append(float(own[-min(MIN_GROUP, len(own))]))
        self.model.config.threshold = round(sorted(scores)[-min(count, len(scores))], 3)
