"""The masked language model with LoRA. It reads a passage once, and then any number of drafts.

A draft attends to its passage's cached keys and values, as to a prefix, and to itself. The pieces
of a batch are kept in one row, without padding.
"""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.backbone import Backbone
from core.model.config import RewriterConfig
from core.model.lora import adapt_layers
from core.model.rewriter.passage import Items, Passage
from core.model.tensors import pad

PASSAGE, FIRST_ROUND, LATER_ROUND = range(3)  # what is being read

Pieces = Sequence[Sequence[int]]  # of each word of a text


class Prefix(NamedTuple):
    """A batch of passages after the model has read them, for drafts to attend to."""

    passages: Sequence[Passage]
    states: Tensor  # (passages, words, d)
    key_values: list[Sequence[Tensor]]  # by layer and passage: (2, heads, pieces, d / heads)


class Query(NamedTuple):
    """A draft to be read."""

    row: int  # of its passage in the prefix
    later: bool  # whether the first round is over
    items: Items


class Body(nn.Module):
    def __init__(self, backbone: Backbone, config: RewriterConfig) -> None:
        super().__init__()
        self.backbone, self.plain = backbone, config.plain_layers
        self.read_pieces, self.own_style = config.read_pieces, config.styles.index(config.style)
        d = backbone.width
        self.lora = adapt_layers(backbone.layers[self.plain :], config.rank)
        self.segment = nn.Parameter(torch.zeros(3, d))
        self.style = nn.Parameter(torch.zeros(len(config.styles), d))

    def read(self, passages: Sequence[Passage]) -> Prefix:
        """Each passage as [CLS], and its spans with a [SEP] after each."""
        begin, end, _ = self.backbone.special_ids
        rows = []
        for passage in passages:
            pieces, words = iter(self.backbone.pieces(passage.words)), [[begin]]
            for span in passage.spans:
                words += [*islice(pieces, len(span)), [end]]
            rows.append(words)
        hidden, key_values = self._run(rows, self.segment[[PASSAGE] * len(rows)])
        places = [1 + np.arange(len(passage.words)) + passage.span for passage in passages]
        owners = torch.arange(len(rows), device=hidden.device)
        return Prefix(passages, take(hidden, pad(places, hidden.device), owners), key_values)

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
        segments = self.segment[rounds] + self.style[self.own_style]
        before = [[layer[query.row] for query in queries] for layer in prefix.key_values]
        return self._run(drafts, segments, before)[0]

    def _run(
        self, texts: Sequence[Pieces], segments: Tensor, before: Sequence[Sequence[Tensor]] = ()
    ) -> tuple[Tensor, list[Sequence[Tensor]]]:
        """The words' last states, (rows, words, d), and each layer's keys and values of each row.

        `before` has those of the passage that each row follows.
        """
        rows = [list(chain.from_iterable(words)) for words in texts]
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
        return _by_word(hidden, texts, self.read_pieces), key_values


def _attend(queries: Tensor, key_values: Tensor) -> Tensor:
    """One row's attention, (pieces, d). Rows are short, and padding them would cost more."""
    keys, values = key_values
    weights = (queries @ keys.mT * queries.shape[-1] ** -0.5).softmax(-1)
    return (weights @ values).transpose(0, 1).flatten(1)


def _by_word(hidden: Tensor, texts: Sequence[Pieces], most: int) -> Tensor:
    """(texts, words, d). A word's state is the mean of its pieces', of the first `most` alone."""
    sizes = np.array([len(word) for words in texts for word in words])
    read = np.arange(min(most, sizes.max()))
    weights = (read < sizes[:, None]) / sizes.clip(max=most)[:, None]
    index = (sizes.cumsum() - sizes)[:, None] + np.minimum(read, sizes[:, None] - 1)
    pieces = F.embedding(torch.as_tensor(index, device=hidden.device), hidden)
    words = (pieces * hidden.new_tensor(weights)[..., None]).sum(1)
    return nn.utils.rnn.pad_sequence(list(words.split(list(map(len, texts)))), batch_first=True)


def take(rows: Tensor, index: Tensor, owners: Tensor) -> Tensor:
    """`rows[owners[b], index[b, ...]]` for each b; `rows` is (batch, length, width)."""
    offsets = (owners * rows.shape[1]).view(-1, *[1] * (index.dim() - 1))
    return F.embedding(index + offsets, rows.flatten(0, 1))
