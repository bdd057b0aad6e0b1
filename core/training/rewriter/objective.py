"""The rewriter's losses: imitation of the oracle, from noised targets and from its own drafts."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from core.editing.draft import TAIL, start_draft
from core.editing.loop import Refinement, refine_batch
from core.editing.oracle import kept_in_order
from core.model.config import RewriterConfig
from core.model.rewriter.body import Prefix, Query
from core.model.rewriter.heads import Decoded
from core.model.rewriter.model import RewriterModel
from core.model.rewriter.passage import Item, Items
from core.model.rewriter.policy import FILL_PASSES, Decoder, RewriterPolicy, Steering
from core.model.rewriter.routes import LENGTH_BIAS
from core.model.tensors import IMPOSSIBLE
from core.text.language import WORDING
from core.training.corpora import Pair
from core.training.examples import cached, shards
from core.training.objective import Design, Objective, mean_rouge
from core.training.rewriter import extractor, rollin
from core.training.rewriter.alignment import keywords_of
from core.training.rewriter.pairs import SentencePair, common_words, sentence_pairs

FILLED = 0.35  # the share of first drafts whose placeholders are filled too
NOISED = 0.12  # of pairs, for which a nearly finished draft is learnt from as well
OWN = 0.2  # and for which the model's own draft is
FULLER = 0.15  # and for which it learns to insert around more words than the target has


class Task(NamedTuple):
    """A draft, and the heads that learn from it."""

    query: Query
    target: Items
    reposition: bool = False
    placeholders: bool = False
    tokens: bool = False  # then the draft is the target with placeholders


class RewriterObjective(Objective[RewriterModel, SentencePair]):
    near_tie = 100.0  # A few sentences tell checkpoints apart less well than their order does.

    def __init__(self, model: RewriterModel) -> None:
        super().__init__(model, model.rewriter)

    def forward(self, batch: Sequence[SentencePair], rng: random.Random) -> dict[str, Tensor]:
        prefix = self.model.rewriter.body.read([pair.passage for pair in batch])
        first, tasks = [], []
        for row, pair in enumerate(batch):
            passage, target = pair.passage, pair.target
            draft = rollin.start(passage, target, rng)
            draft = rollin.with_strangers(draft, batch[row - 1].passage, rng)
            first.append(query := Query(row, False, draft))
            tasks += _tasks(query, target, rng)
            longer = rollin.fuller(passage, target, rng)
            if rng.random() < FULLER and longer != target:
                keywords = query._replace(items=tuple(keywords_of(passage, longer)))
                tasks += [t._replace(reposition=False) for t in _tasks(keywords, longer, rng)]
            if rng.random() < NOISED:
                sound = rng.choice([target, longer])
                draft = rollin.nearly_finished(passage, sound, rng)
                tasks += _tasks(query._replace(later=True, items=draft), sound, rng, fill=0)
        losses: dict[str, list[Tensor]] = defaultdict(list)
        decoder = Decoder(self.model.rewriter, prefix)
        decoder.decoded |= self._imitate(prefix, tasks, losses)

        own = [query for query in first if rng.random() < OWN]
        edited = _edit(decoder, own, [rng.uniform(-0.5, 1) for _ in own], rounds=1, fill_passes=1)
        later = [
            query._replace(later=True, items=batch[query.row].passage.items(made.draft))
            for query, made in zip(own, edited, strict=True)
        ]
        if tasks := [t for q in later for t in _tasks(q, batch[q.row].target, rng)]:
            self._imitate(prefix, tasks, losses)
        return {name: torch.cat(parts).mean() for name, parts in losses.items()}

    def _imitate(
        self, prefix: Prefix, tasks: Sequence[Task], losses: dict[str, list[Tensor]]
    ) -> dict[Query, Decoded]:
        """One decoder pass over the tasks' drafts, whose losses are added to `losses`."""
        decoded = self.model.rewriter(prefix, [task.query for task in tasks])
        for task, draft in zip(tasks, decoded, strict=True):
            places = rollin.match(task.query.items, task.target)
            if task.reposition and places:
                keep, links = self.model.rewriter.reposition(draft)
                kept = keep.new_tensor([place is not None for place in places])
                losses["keep"] += [F.binary_cross_entropy_with_logits(keep, kept, reduction="none")]
                losses["route"].append(_route_losses(links, places))
            if task.placeholders:
                rising = [place for place in places if place is not None]
                labels = rollin.slot_labels(draft.layout, rising, task.target)
                logits = self.model.rewriter.placeholders(draft)
                losses["placeholder"].append(_slot_losses(logits, labels))
        if filled := [pair for pair in zip(tasks, decoded, strict=True) if pair[0].tokens]:
            losses["token"] += self._token_losses(filled)
        return {task.query: draft for task, draft in zip(tasks, decoded, strict=True)}

    def _token_losses(self, filled: Sequence[tuple[Task, Decoded]]) -> Iterable[Tensor]:
        scored = self.model.rewriter.tokens([draft for _, draft in filled])
        for (task, _), (found, logits) in zip(filled, scored, strict=True):
            numbers = {item: n for n, item in enumerate(map(Item, found.words, found.at.tolist()))}
            pairs = zip(task.query.items, task.target, strict=True)
            labels = [numbers[wanted] for item, wanted in pairs if item.word is None]
            yield F.cross_entropy(logits, logits.new_tensor(labels).long(), reduction="none")

    @torch.no_grad()
    def validate(self, examples: Sequence[SentencePair]) -> dict[str, float]:
        """From all the content words of the sentence, unchecked."""
        rewriter, written = self.model.rewriter, []
        for pair in examples:
            passage = pair.passage
            query = Query(0, False, tuple(map(passage.copy, passage.content_words)))
            decoder = Decoder(rewriter, rewriter.body.read([passage]))
            [made] = _edit(decoder, [query], [LENGTH_BIAS], rounds=4)
            written.append((_spaced(passage.items(made.draft)), _spaced(pair.target)))
        return mean_rouge(written, self.model.config.language)


def _spaced(items: Items) -> str:
    return " ".join(item.word or "" for item in items).replace(f" {TAIL}", "")


@torch.no_grad()
def _edit(
    decoder: Decoder,
    queries: Sequence[Query],
    keep_biases: Sequence[float],
    rounds: int,
    fill_passes: int = FILL_PASSES,
) -> list[Refinement]:
    """The model's own edits of these first drafts."""
    passages = decoder.prefix.passages
    drafts = [start_draft(map(passages[query.row].content, query.items)) for query in queries]
    steerings = [Steering(q.row, bias) for q, bias in zip(queries, keep_biases, strict=True)]
    return refine_batch(drafts, RewriterPolicy(decoder, steerings, fill_passes), rounds)


def _tasks(query: Query, target: Items, rng: random.Random, fill: float = FILLED) -> list[Task]:
    """A draft's round as the oracle plays it. If that moves nothing, two heads share one pass.

    `fill` is the probability that its placeholders are filled too.
    """
    places = rollin.match(query.items, target)
    moved = query._replace(items=tuple(query.items[i] for i in kept_in_order(places)))
    tasks = [Task(query, target, reposition=True, placeholders=moved == query)]
    if moved != query:
        tasks.append(Task(moved, target, placeholders=True))
    shown = rng.choice([0, 0, 0.5])  # as in a later pass of a fill
    items = tuple(
        item if j in places or rng.random() < shown else Item(None) for j, item in enumerate(target)
    )
    if rng.random() < fill and items != target:
        tasks.append(Task(query._replace(items=items), target, tokens=True))
    return tasks


def _route_losses(links: Tensor, places: Sequence[int | None]) -> Tensor:
    """Of each link of the oracle's route, among the tokens that it has not yet taken."""
    route = 1 + torch.tensor([-1, *kept_in_order(places), len(places)], device=links.device)
    taken = F.one_hot(route[:-1], len(places) + 2).cumsum(0)
    logits = links[taken[:, 1], route[:-1]].masked_fill(taken > 0, IMPOSSIBLE)
    return F.cross_entropy(logits, route[1:], reduction="none")


def _slot_losses(logits: Tensor, labels: np.ndarray) -> Tensor:
    slots = np.flatnonzero(labels[:, 0] >= 0)
    wanted = logits[slots, *labels[slots].T]
    losses = logits.flatten(1).logsumexp(1)[slots] - wanted
    return losses[wanted > IMPOSSIBLE / 2]


def prepare(pairs: Sequence[Pair], config: RewriterConfig, max_words: int) -> list[SentencePair]:
    wording, common = WORDING[config.language], frozenset(config.vocabulary)
    return [
        pair
        for shard in shards(pairs, max_words)
        for row in cached(lambda row, _: sentence_pairs(row, wording, common), shard, config)
        for pair in row
    ]


DESIGN = Design(
    extractor.prepare,
    common_words,
    [extractor.TaughtExtractorObjective, RewriterObjective],
    validation_rows=200,
    prepare_sentences=prepare,
)
