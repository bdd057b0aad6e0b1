"""The anchored model's two stages: what each learns from a batch, and how each is validated."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor

from core.editing.draft import contents_of, start_draft
from core.editing.loop import refine
from core.model.anchored.links import link_loss
from core.model.anchored.model import AnchoredModel
from core.model.anchored.policy import AnchoredPolicy
from core.model.base import Source
from core.model.extracting import ExtractingModel
from core.model.paper.network import classification_loss, ranking_loss
from core.model.selection.keywords import LINKS, UNIGRAM
from core.model.selection.reference import Reference
from core.model.tensors import pad
from core.text.detokenize import detokenize
from core.text.words import fold
from core.training.anchored import targets
from core.training.anchored.examples import AnchoredExample, prepare, vocabulary
from core.training.anchored.headlines import with_abbreviations
from core.training.anchored.imitation import Imitation
from core.training.anchored.rollin import ChainRollIn, HeadlineRollIn, PlanRollIn, RollIn
from core.training.objective import ArticleObjective, Design

RANKING_WEIGHT = 0.2  # low, so that scores stay probabilities
OWN_DRAFTS = 0.12  # the share of drafts that are the model's own edit of a roll-in
SOURCE_BATCHES = 0.03  # the share of batches that start from the whole source

X = TypeVar("X", bound=ExtractingModel)


class AnchoredObjective(ArticleObjective[X, AnchoredExample]):
    def source(self, example: AnchoredExample) -> Source:
        return example.source()


class ExtractorObjective(AnchoredObjective[ExtractingModel]):
    stage = "extractor"

    def __init__(self, model: ExtractingModel) -> None:
        super().__init__(model, model.extractor)

    def forward(self, batch: Sequence[AnchoredExample], rng: random.Random) -> dict[str, Tensor]:
        return self.losses(self.trained([example.source() for example in batch]), batch)

    def losses(self, logits: Tensor, batch: Sequence[AnchoredExample]) -> dict[str, Tensor]:
        """Equation 5, with equation 3 for each of the three labels and 4 over content words."""
        labels = pad([example.targets.labels for example in batch], logits.device, -1)
        content = pad([example.article.content for example in batch], logits.device)
        classification = LINKS * classification_loss(logits[..., :LINKS], labels, labels >= 0)
        ranking = ranking_loss(logits[..., UNIGRAM], labels[..., UNIGRAM], content)
        losses = {"keywords": classification + RANKING_WEIGHT * ranking}
        if self.model.extractor.links:
            losses["links"] = link_loss(logits[..., LINKS:], [e.targets.chain for e in batch])
        return losses

    def summaries(self, examples: Sequence[AnchoredExample]) -> Iterable[str]:
        """The selector's extracts, as there is no editor yet."""
        for example in examples:
            article = example.article
            yield detokenize(article, article.copies(self.candidates(example).extract))


class EditorObjective(AnchoredObjective[AnchoredModel]):
    starts = ("keywords", "ranked", "keywords", "shuffled")
    near_tie = 0.3  # ROUGE stops rising long before the rarer drafts are learnt

    def __init__(self, model: AnchoredModel, roll_in: type[RollIn]) -> None:
        super().__init__(model, model.editor)
        self.roll_in = roll_in
        self.vocabulary = {fold(word): i for i, word in enumerate(model.config.vocabulary)}

    def forward(self, batch: Sequence[AnchoredExample], rng: random.Random) -> dict[str, Tensor]:
        model, sources = self.model, [example.source() for example in batch]
        with torch.no_grad():
            padded = model.extractor.eval().probabilities(sources)
        probabilities = [p[: len(example)] for p, example in zip(padded, batch, strict=True)]
        memory = model.editor.memory(sources, probabilities)

        edits, articles = [], [example.article for example in batch]
        from_source = rng.random() < SOURCE_BATCHES
        for row, (article, scores) in enumerate(zip(articles, probabilities, strict=True)):
            roll_in = self.roll_in(article, batch[row].targets, scores, model.selector, rng)
            edit = roll_in.draw(from_source)
            if rng.random() < OWN_DRAFTS:
                with torch.no_grad():
                    own = memory.rows([row])
                    policy = AnchoredPolicy(model.editor, model.config, article, own, edit.wanted)
                    edited = refine(start_draft(edit.draft), policy, max_rounds=1).draft
                if len(edited) <= 2 * max(len(edit.target), 20):
                    edit = roll_in.follow(edit, list(contents_of(edited)))
            edits.append(edit)
        return Imitation(model.editor, memory, articles, edits, self.vocabulary).losses()


def _design(make_targets: Callable[[Reference], targets.Targets], roll_in: type[RollIn]) -> Design:
    stages = ExtractorObjective, partial(EditorObjective, roll_in=roll_in)
    return Design(partial(prepare, make_targets), vocabulary, stages)


# They differ in their targets, and in the drafts that they learn from.
DESIGNS = {
    "words": _design(targets.aligned_targets, RollIn),
    "chains": _design(targets.aligned_targets, ChainRollIn),
    # An editor that follows a plan varies little, so fewer rows validate it.
    "plans": _design(targets.projected_targets, PlanRollIn)._replace(validation_rows=120),
    "headline": _design(targets.headline_targets, HeadlineRollIn)._replace(
        vocabulary=lambda rows, size: with_abbreviations(vocabulary(rows, size))
    ),
}
