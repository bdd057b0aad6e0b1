"""The rewriter's losses: imitation of the oracle, from noised targets and from its own drafts."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from core.model.config import EditPath, ModelConfig
from core.model.rewriter.body import Prefix, Query
from core.model.rewriter.check import check_drafts
from core.model.rewriter.heads import Decoded, Rewriter
from core.model.rewriter.model import RewriterModel
from core.model.rewriter.passage import Item, Items, Passage
from core.model.rewriter.policy import Decisions, Lane
from core.model.tensors import IMPOSSIBLE
from core.text.english.lexicon import is_content
from core.training.corpora import Pair
from core.training.examples import cached, shards
from core.training.objective import Design, Objective
from core.training.rewriter import rollin
from core.training.rewriter.pairs import (
    HEADLINE,
    REWORDED,
    SentencePair,
    common_words,
    sentence_pairs,
)

FILLED = 0.35  # the share of first drafts whose placeholders are filled too
NOISED = 0.12  # of pairs, for which a nearly finished draft is learnt from as well
OWN = 0.3  # and for which the model's own draft is
SHARED = 0.3  # of those later drafts, from which the style that repairs learns when to stop
NOISE = 2.0  # the spread of the keep gains that lead it astray, in the drafts that it repairs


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
        self.styles = model.config.styles
        self.repair = [self.styles.index(p.style) for p in model.config.paths if p.repairs]

    @property
    def rewriter(self) -> Rewriter:
        return self.model.rewriter

    def forward(self, batch: Sequence[SentencePair], rng: random.Random) -> dict[str, Tensor]:
        prefix = self.rewriter.body.read([pair.passage for pair in batch])
        first, later = [], []
        for row, pair in enumerate(batch):
            draft = rollin.start(pair.passage, pair.target, rng)
            draft = rollin.with_strangers(draft, batch[row - 1].passage, rng)
            first.append(Query(row, self.styles.index(pair.style), False, draft))
            if rng.random() < NOISED:
                draft = rollin.nearly_finished(pair.passage, pair.target, rng)
                later.append(first[-1]._replace(later=True, items=draft))
        losses: dict[str, list[Tensor]] = defaultdict(list)
        tasks = [t for q in first for t in _tasks(q, batch[q.row].target, FILLED, rng)]
        decoded = self._imitate(prefix, tasks, losses)

        own = [q for q in first if rng.random() < OWN]
        lanes = [_lane(q, EditPath(style="", keep_bias=rng.uniform(0, 1.5))) for q in own]
        prose = {row for row, pair in enumerate(batch) if self.repair and pair.style != HEADLINE}
        astray = [_astray(q, rng) for q in first if q.row in prose and q not in own]
        self._first_round(prefix, lanes + astray, decoded)
        later += [lane.query(lane.items) for lane in lanes]
        later = [
            q._replace(style=self.repair[0]) if q.row in prose and rng.random() < SHARED else q
            for q in later
        ]
        tasks = [t for q in later for t in _tasks(q, batch[q.row].target, 0, rng)]
        tasks = [task for task in tasks if task.reposition or rng.random() < 0.5]
        for lane in self._refused([lane for lane in lanes + astray if lane.row in prose], batch):
            query = Query(lane.row, self.repair[0], False, lane.items)
            tasks += _tasks(query, batch[lane.row].target, FILLED / 2, rng)
        if tasks:
            self._imitate(prefix, tasks, losses)
        return {name: torch.cat(parts).mean() for name, parts in losses.items()}

    def _imitate(
        self, prefix: Prefix, tasks: Sequence[Task], losses: dict[str, list[Tensor]]
    ) -> dict[Query, Decoded]:
        """One decoder pass over the tasks' drafts, whose losses are added to `losses`."""
        decoded = self.rewriter(prefix, [task.query for task in tasks])
        for task, draft in zip(tasks, decoded, strict=True):
            places = rollin.match(task.query.items, task.target)
            if task.reposition and places:
                keep, links = self.rewriter.reposition(draft)
                kept = keep.new_tensor([place is not None for place in places])
                losses["keep"] += [F.binary_cross_entropy_with_logits(keep, kept, reduction="none")]
                losses["route"].append(_route_losses(links, places))
            if task.placeholders:
                rising = [place for place in places if place is not None]
                labels = rollin.slot_labels(draft.layout, rising, task.target)
                losses["placeholder"].append(
                    _slot_losses(self.rewriter.placeholders(draft), labels)
                )
        if filled := [pair for pair in zip(tasks, decoded, strict=True) if pair[0].tokens]:
            losses["token"] += self._token_losses(filled)
        return {task.query: draft for task, draft in zip(tasks, decoded, strict=True)}

    def _token_losses(self, filled: Sequence[tuple[Task, Decoded]]) -> Iterable[Tensor]:
        scored = self.rewriter.tokens([draft for _, draft in filled])
        for (task, _), (found, logits) in zip(filled, scored, strict=True):
            numbers = {item: n for n, item in enumerate(map(Item, found.words, found.at.tolist()))}
            pairs = zip(task.query.items, task.target, strict=True)
            labels = [numbers[wanted] for item, wanted in pairs if item.word is None]
            yield F.cross_entropy(logits, logits.new_tensor(labels).long(), reduction="none")

    @torch.no_grad()
    def _first_round(
        self, prefix: Prefix, lanes: Sequence[Lane], decoded: dict[Query, Decoded]
    ) -> None:
        decisions = Decisions(self.rewriter, prefix, fill_passes=1)
        decisions.decoded |= decoded
        decisions.run(lanes, max_rounds=1)

    @torch.no_grad()
    def _refused(self, lanes: Sequence[Lane], batch: Sequence[SentencePair]) -> list[Lane]:
        """Those whose drafts are not their targets, and would not pass the check."""
        lanes = [lane for lane in lanes if lane.items != batch[lane.row].target]
        drafts = [(batch[lane.row].passage, lane.items) for lane in lanes]
        checked = check_drafts(drafts, self.model.judge, self.model.config, _spell)
        return [lane for lane, draft in zip(lanes, checked, strict=True) if draft.refused]

    def summaries(self, examples: Sequence[SentencePair]) -> Iterable[str]:
        """From all the content words of the sentence, unchecked."""
        for pair in examples:
            passage = pair.passage
            items = tuple(
                passage.copy(at) for at in passage.sentence if is_content(passage.words[at])
            )
            lane = Lane(0, EditPath(style=pair.style), self.styles.index(pair.style), items)
            Decisions(self.rewriter, self.rewriter.body.read([passage])).run([lane], max_rounds=4)
            yield _spell(passage, lane.items)


def _lane(query: Query, path: EditPath, scores: Sequence[float] = ()) -> Lane:
    return Lane(query.row, path, query.style, query.items, scores)


def _astray(query: Query, rng: random.Random) -> Lane:
    """A lane that errs as the paths do on new articles, which the model seldom does on these."""
    path = EditPath(style="", keep_bias=0.5, score_weight=NOISE, move_cost=-rng.uniform(0, 1.5))
    return _lane(query, path, [rng.gauss(0, 1) for _ in query.items])


def _spell(passage: Passage, items: Items) -> str:
    return " ".join(item.word or "" for item in items)


def _tasks(query: Query, target: Items, fill: float, rng: random.Random) -> list[Task]:
    """A draft's round as the oracle plays it. If that moves nothing, two heads share one pass.

    `fill` is the probability that its placeholders are filled too.
    """
    places = rollin.match(query.items, target)
    kept = sorted((p, item) for p, item in zip(places, query.items, strict=True) if p is not None)
    moved = query._replace(items=tuple(item for _, item in kept))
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
    kept = sorted((place, node) for node, place in enumerate(places, 1) if place is not None)
    route = torch.tensor([0, *(node for _, node in kept), len(places) + 1], device=links.device)
    taken = F.one_hot(route[:-1], len(places) + 2).cumsum(0)
    logits = links[taken[:, 1], route[:-1]].masked_fill(taken > 0, IMPOSSIBLE)
    return F.cross_entropy(logits, route[1:], reduction="none")


def _slot_losses(logits: Tensor, labels: np.ndarray) -> Tensor:
    slots = np.flatnonzero(labels[:, 0] >= 0)
    wanted = logits[slots, *labels[slots].T]
    losses = logits.flatten(1).logsumexp(1)[slots] - wanted
    return losses[wanted > IMPOSSIBLE / 2]


def prepare(
    pairs: Sequence[Pair], config: ModelConfig, max_words: int, device: torch.device
) -> list[SentencePair]:
    """Pairs that reorder or bring in a name count twice.

    If the model has the style `REWORDED`, it learns that from the first style's pairs that do so
    or have a new word.
    """
    common = frozenset(config.vocabulary)
    found = [
        pair
        for shard in shards(pairs, max_words)
        for row in cached(lambda row, _: sentence_pairs(row, common), shard, config)
        for pair in row
    ]
    found += [pair for pair in found if pair.is_rare]
    return found + [
        replace(pair, style=REWORDED)
        for pair in found
        if REWORDED in config.styles and pair.style == config.styles[0]
        if pair.is_rare or pair.has_new_word
    ]


DESIGN = Design(prepare, None, [RewriterObjective], validation_rows=100, lexicon=common_words)
