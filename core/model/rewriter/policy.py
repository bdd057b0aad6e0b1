"""The rewriter's heads as a policy of the refinement loop, for many sentences in one pass."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from core.editing.draft import Draft
from core.editing.loop import Belief, Filling, Reposition
from core.model.decoding import MIN_RUNNER_UP, RUNNERS_UP
from core.model.rewriter.body import Prefix, Query
from core.model.rewriter.heads import Decoded, Rewriter
from core.model.rewriter.layout import Candidates
from core.model.rewriter.passage import Item
from core.model.rewriter.routes import steered_route
from core.model.tensors import array

FILL_PASSES = 3
SURE = 0.8  # the probability from which a word is filled in at once

Filled = list[tuple[Item, Belief | None]]  # each token, and the belief in it if it is new


class Steering(NamedTuple):
    """How one draft of a batch is edited. Gains are added to a route for the tokens it keeps."""

    row: int  # of its passage in the prefix
    keep_bias: float  # the gain of every token
    first_gains: Mapping[int | None, float] = {}  # more in the first round, by source position
    gains: Mapping[int | None, float] = {}  # and more in every round
    may_move: bool = True


class Decoder:
    """Decodes drafts of the passages in `prefix`. No draft is read twice. Use without gradients."""

    def __init__(self, rewriter: Rewriter, prefix: Prefix) -> None:
        self.rewriter, self.prefix, self.passes = rewriter, prefix, 0
        self.decoded: dict[Query, Decoded] = {}

    def __call__(self, queries: Sequence[Query]) -> list[Decoded]:
        if new := [query for query in dict.fromkeys(queries) if query not in self.decoded]:
            self.decoded |= zip(new, self.rewriter(self.prefix, new), strict=True)
            self.passes += 1
        return [self.decoded[query] for query in queries]


class RewriterPolicy:
    """For one run of the loop, with a `Steering` for each of its drafts."""

    def __init__(
        self, decoder: Decoder, steerings: Sequence[Steering], fill_passes: int = FILL_PASSES
    ) -> None:
        self.decode, self.heads = decoder, decoder.rewriter
        self.steerings, self.fill_passes, self.round = steerings, fill_passes, 0

    def reposition(self, drafts: Mapping[int, Draft]) -> list[Reposition]:
        self.round += 1
        answers = []
        for place, decoded in zip(drafts, self.decode(self._queries(drafts)), strict=True):
            _, bias, first, always, may_move = self.steerings[place]
            draft, banned = drafts[place], decoded.layout.passage.banned
            first = first if self.round == 1 else {}
            gains = np.array([always.get(t.source, 0) + first.get(t.source, 0) for t in draft])
            gains = np.where([t.text in banned for t in draft], -np.inf, bias + gains)
            keep, links = self.heads.reposition(decoded)
            order, placed = steered_route(array(links), gains, may_move)
            answers.append(Reposition(order, keep.sigmoid().tolist(), placed))
        return answers

    def placeholders(self, drafts: Mapping[int, Draft]) -> list[list[int]]:
        logits = map(self.heads.placeholders, self.decode(self._queries(drafts)))
        return [count_probabilities(each).argmax(1).tolist() for each in logits]

    def fill(self, drafts: Mapping[int, Draft]) -> list[dict[int, Filling]]:
        """Each pass fills the words that the model is sure of, and at least the surest third."""
        queries = self._queries(drafts)
        filled: list[Filled] = [[(item, None) for item in query.items] for query in queries]
        for left in reversed(range(self.fill_passes)):
            waiting = [
                (query._replace(items=tuple(item for item, _ in draft)), draft)
                for query, draft in zip(queries, filled, strict=True)
                if any(item.word is None for item, _ in draft)
            ]
            if not waiting:
                break
            scored = self.heads.tokens(self.decode([query for query, _ in waiting]))
            for (_, draft), (found, logits) in zip(waiting, scored, strict=True):
                _fill_surest(draft, found, array(logits.softmax(-1)), finish=not left)
        passages = (self.decode.prefix.passages[query.row] for query in queries)
        return [
            {i: Filling(*passage.content(item), new) for i, (item, new) in enumerate(draft) if new}
            for passage, draft in zip(passages, filled, strict=True)
        ]

    def _queries(self, drafts: Mapping[int, Draft]) -> list[Query]:
        queries = []
        for place, draft in drafts.items():
            row = self.steerings[place].row
            items = self.decode.prefix.passages[row].items(draft)
            queries.append(Query(row, self.round > 1, items))
        return queries


def count_probabilities(logits: Tensor) -> np.ndarray:
    """The placeholder head's logits → (slots, counts): the probability of each total."""
    totals = torch.as_tensor(np.indices(logits.shape[1:]).sum(0).ravel(), device=logits.device)
    summed = logits.new_zeros(len(logits), int(totals.max()) + 1)
    return array(summed.index_add(1, totals, logits.flatten(1).softmax(1)))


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
