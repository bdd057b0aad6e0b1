"""From the heads' logits to edits, for many sentences and edit paths in one pass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from core.editing.loop import Belief
from core.model.config import EditPath
from core.model.decoding import MIN_RUNNER_UP, RUNNERS_UP
from core.model.rewriter.body import Prefix, Query
from core.model.rewriter.heads import Decoded, Rewriter
from core.model.rewriter.layout import Candidates
from core.model.rewriter.passage import Item, Items
from core.model.rewriter.routes import Route, best_route
from core.model.tensors import array

FILL_PASSES = 3
SURE = 0.8  # the probability from which a word is filled in at once

Filled = list[tuple[Item, Belief | None]]  # each token, and the belief in it if it is new


class Round(NamedTuple):
    """What the model chose for one sentence in one round."""

    order: Sequence[int]  # the tokens kept
    links: Sequence[float | None]  # the probability of each of them following the one before
    keep: Sequence[float | None]  # that of keeping each token
    counts: list[int]  # of placeholders, in each slot of the repositioned draft
    filled: Filled

    @property
    def items(self) -> Items:
        """The draft after it."""
        return tuple(item for item, _ in self.filled)


@dataclass
class Lane:
    """One sentence's draft, edited along one path."""

    row: int  # of its passage
    path: EditPath
    style: int
    items: Items
    scores: Sequence[float] = ()  # the extractor's, of the first `items`, less the draft's mean
    before: Sequence[Round] = ()  # the rounds of other paths that led to the first `items`
    rounds: list[Round] = field(default_factory=list)
    cycled: bool = False  # whether it stopped on an earlier draft, and not on an unchanged one

    @property
    def history(self) -> list[Round]:
        return [*self.before, *self.rounds]

    def query(self, items: Items) -> Query:
        return Query(self.row, self.style, bool(self.rounds), items)


def count_probabilities(logits: Tensor) -> np.ndarray:
    """The placeholder head's logits → (slots, counts): the probability of each total."""
    totals = torch.as_tensor(np.indices(logits.shape[1:]).sum(0).ravel(), device=logits.device)
    summed = logits.new_zeros(len(logits), int(totals.max()) + 1)
    return array(summed.index_add(1, totals, logits.flatten(1).softmax(1)))


class Decisions:
    """Edits drafts of the passages in `prefix`. No draft is read twice. Use without gradients."""

    def __init__(self, rewriter: Rewriter, prefix: Prefix, fill_passes: int = FILL_PASSES) -> None:
        self.rewriter, self.prefix, self.fill_passes = rewriter, prefix, fill_passes
        self.passes = 0
        self.decoded: dict[Query, Decoded] = {}

    def run(self, lanes: Sequence[Lane], max_rounds: int) -> None:
        """Edit each lane until it comes back to a draft that it has had."""
        seen = {(id(lane), lane.items) for lane in lanes}
        seen |= {(id(lane), made.items) for lane in lanes for made in lane.before}
        while lanes := [lane for lane in lanes if len(lane.history) < max_rounds]:
            before = [lane.items for lane in lanes]
            self._round(lanes)
            for lane, items in zip(lanes, before, strict=True):
                lane.cycled = lane.items != items and (id(lane), lane.items) in seen
            lanes = [lane for lane in lanes if (id(lane), lane.items) not in seen]
            seen |= {(id(lane), lane.items) for lane in lanes}

    def route(self, draft: Decoded, lane: Lane) -> tuple[Route, list[float]]:
        """The lane's route through its draft, and the probability of keeping each token."""
        keep, links = map(array, self.rewriter.reposition(draft))
        gains = np.full_like(keep, lane.path.keep_bias)
        if lane.scores and not lane.rounds:
            gains += lane.path.score_weight * np.array(lane.scores)
        route = best_route(links, gains, lane.path.move_cost)
        return route, (0.5 + 0.5 * np.tanh(keep / 2)).tolist()

    def _round(self, lanes: Sequence[Lane]) -> None:
        drafts = self.decode([lane.query(lane.items) for lane in lanes])
        routes = [self.route(draft, lane) for lane, draft in zip(lanes, drafts, strict=True)]
        moved = [
            lane.query(tuple(lane.items[i] for i in route.order))
            for lane, (route, _) in zip(lanes, routes, strict=True)
        ]
        counts, opened = [], []
        for lane, query, draft in zip(lanes, moved, self.decode(moved), strict=True):
            probabilities = count_probabilities(self.rewriter.placeholders(draft))
            probabilities[:, 0] *= math.exp(-lane.path.insert_bias)
            counts.append(probabilities.argmax(1).tolist())
            opened.append(query._replace(items=open_slots(query.items, counts[-1])))
        made = zip(lanes, routes, counts, self.fill(opened), strict=True)
        for lane, (route, keep), count, filled in made:
            lane.rounds.append(Round(*route, keep, count, filled))
            lane.items = lane.rounds[-1].items

    def fill(self, queries: Sequence[Query]) -> list[Filled]:
        """Each pass fills the words that the model is sure of, and at least the surest third."""
        drafts: list[Filled] = [[(item, None) for item in query.items] for query in queries]
        for left in reversed(range(self.fill_passes)):
            waiting = [
                (query._replace(items=tuple(item for item, _ in draft)), draft)
                for query, draft in zip(queries, drafts, strict=True)
                if any(item.word is None for item, _ in draft)
            ]
            if not waiting:
                break
            scored = self.rewriter.tokens(self.decode([query for query, _ in waiting]))
            for (_, draft), (found, logits) in zip(waiting, scored, strict=True):
                _fill_surest(draft, found, array(logits.softmax(-1)), finish=not left)
        return drafts

    def decode(self, queries: Sequence[Query]) -> list[Decoded]:
        if new := [query for query in dict.fromkeys(queries) if query not in self.decoded]:
            self.decoded |= zip(new, self.rewriter(self.prefix, new), strict=True)
            self.passes += 1
        return [self.decoded[query] for query in queries]


def open_slots(items: Items, counts: Sequence[int]) -> Items:
    opened: list[Item] = []
    for i, count in enumerate(counts):
        opened += [Item(None)] * count + list(items[i : i + 1])
    return tuple(opened)


def _fill_surest(draft: Filled, found: Candidates, probabilities: np.ndarray, finish: bool) -> None:
    """A word's probability is that of all the candidates that spell it. None is copied twice."""
    words, spelling = np.unique(found.words, return_inverse=True)
    spells = np.eye(len(words), dtype=np.float32)[spelling]
    opened = [i for i, (item, _) in enumerate(draft) if item.word is None]
    surest = np.argsort(-(probabilities @ spells).max(1), kind="stable")
    for done, row in enumerate(surest):
        by_word = probabilities[row] @ spells
        best, *rivals = np.argsort(-by_word, kind="stable")[: 1 + RUNNERS_UP]
        if by_word[best] < SURE and done >= len(opened) / 3 and not finish:
            continue
        at = int(found.at[(probabilities[row] * (spelling == best)).argmax()])
        others = [(str(words[w]), float(by_word[w])) for w in rivals if by_word[w] >= MIN_RUNNER_UP]
        draft[opened[row]] = Item(str(words[best]), at), Belief(float(by_word[best]), others)
        probabilities[:, (found.at == at) & (at >= 0)] = 0
