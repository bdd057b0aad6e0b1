"""The masked language model with LoRA. It reads a passage once, and then any number of drafts.

A draft attends to its passage's cached keys and values, as to a prefix, and to itself. The pieces
of a batch are kept in one row, without padding.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.lora import adapt_layers
from core.model.masked_lm import MaskedLM
from core.model.rewriter.passage import Items, Passage
from core.model.tensors import pad

PASSAGE, FIRST_ROUND, LATER_ROUND = range(3)  # what is being read


class Prefix(NamedTuple):
    """A batch of passages, read."""

    passages: Sequence[Passage]
    states: Tensor  # (passages, words, d)
    key_values: list[Sequence[Tensor]]  # by layer and passage: (2, heads, pieces, d / heads)


class Query(NamedTuple):
    """A draft to be read."""

    row: int  # of its passage in the prefix
    style: int
    later: bool  # whether the first round is over
    items: Items


class Body(nn.Module):
    def __init__(self, backbone: MaskedLM, plain_layers: int, rank: int, styles: int) -> None:
        super().__init__()
        self.backbone, self.plain = backbone, plain_layers
        d = backbone.width
        self.lora = adapt_layers(backbone.layers[plain_layers:], rank)
        self.segment = nn.Parameter(torch.zeros(3, d))
        self.style = nn.Parameter(torch.zeros(styles, d))

    def read(self, passages: Sequence[Passage]) -> Prefix:
        """Each passage as [CLS], and its spans with a [SEP] after each."""
        begin, end, _ = self.backbone.special_ids
        rows, firsts = [], []
        for passage in passages:
            pieces = self.backbone.pieces(passage.words)
            for last in np.cumsum([len(span) for span in passage.spans]) - 1:
                pieces[last] = [*pieces[last], end]
            rows.append([begin, *(piece for word in pieces for piece in word)])
            firsts.append(np.cumsum([1, *map(len, pieces[:-1])]))
        segments = self.segment[[PASSAGE] * len(rows)]
        hidden, key_values = self._run(rows, segments)
        return Prefix(passages, _gather(hidden, rows, firsts), key_values)

    def forward(self, prefix: Prefix, queries: Sequence[Query]) -> Tensor:
        """One decoder pass: (drafts, tokens + 2, d), from a begin token to an end token."""
        begin, end, masked = self.backbone.special_ids
        words = list({item.word for query in queries for item in query.items if item.word})
        known = dict(zip(words, self.backbone.pieces(words), strict=True))
        drafts = [
            [[begin], *(known[item.word] if item.word else [masked] for item in q.items), [end]]
            for q in queries
        ]
        rounds = [LATER_ROUND if query.later else FIRST_ROUND for query in queries]
        segments = self.segment[rounds] + self.style[[query.style for query in queries]]
        rows = [[piece for word in draft for piece in word] for draft in drafts]
        before = [[layer[query.row] for query in queries] for layer in prefix.key_values]
        hidden, _ = self._run(rows, segments, before)
        return _gather(hidden, rows, [np.cumsum([0, *map(len, draft[:-1])]) for draft in drafts])

    def _run(
        self, rows: list[list[int]], segments: Tensor, before: Sequence[Sequence[Tensor]] = ()
    ) -> tuple[Tensor, list[Sequence[Tensor]]]:
        """The last states, (pieces, d), and each layer's keys and values of each row.

        `before` has those of the passage that each row follows.
        """
        embeddings, device, sizes = self.backbone.embeddings, segments.device, list(map(len, rows))
        starts = [cached.shape[2] for cached in before[0]] if before else [0] * len(rows)
        places = [start + np.arange(size) for start, size in zip(starts, sizes, strict=True)]
        ids, order = (torch.as_tensor(np.concatenate(x), device=device) for x in (rows, places))
        positions = embeddings.position_embeddings.weight
        hidden = embeddings.LayerNorm(self.backbone.table[ids] + positions[order % len(positions)])
        key_values: list[Sequence[Tensor]] = []
        for depth, layer in enumerate(self.backbone.layers):
            adapt = self.lora[depth - self.plain] if depth >= self.plain else None
            if depth == self.plain:
                hidden = hidden + 3 * segments.repeat_interleave(ids.new_tensor(sizes), 0)
            projected = layer.project(hidden, adapt).unflatten(1, (3, layer.heads, -1))
            queries, own = projected.permute(1, 2, 0, 3).split([1, 2])
            key_values.append(seen := own.split(sizes, 2))
            if before:
                seen = [torch.cat(pair, 2) for pair in zip(before[depth], seen, strict=True)]
            read = torch.cat(list(map(_attend, queries.squeeze(0).split(sizes, 1), seen)))
            hidden = layer.finish(hidden, read, adapt)
        return hidden, key_values


def _attend(queries: Tensor, key_values: Tensor) -> Tensor:
    """One row's attention, (pieces, d). Rows are short, and padding them would cost more."""
    keys, values = key_values
    weights = (queries @ keys.mT * queries.shape[-1] ** -0.5).softmax(-1)
    return (weights @ values).transpose(0, 1).flatten(1)


def _gather(hidden: Tensor, rows: Sequence[Sequence[int]], firsts: Sequence[np.ndarray]) -> Tensor:
    """(rows, words, d). Each word's state is that of its first piece."""
    starts = np.cumsum([0, *map(len, rows[:-1])])
    index = [start + first for start, first in zip(starts, firsts, strict=True)]
    return F.embedding(pad(index, hidden.device), hidden)


def take(rows: Tensor, index: Tensor, owners: Tensor) -> Tensor:
    """`rows[owners[b], index[b, ...]]` for each b; `rows` is (batch, length, width)."""
    offsets = (owners * rows.shape[1]).view(-1, *[1] * (index.dim() - 1))
    return F.embedding(index + offsets, rows.flatten(0, 1))
