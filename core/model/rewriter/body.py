"""The masked language model with LoRA. It reads a passage once, and then any number of drafts.

A draft attends to its passage's cached keys and values, as to a prefix, and to itself. Pieces
are kept in one row, without padding, everywhere but in the attention.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.bert import gelu
from core.model.masked_lm import MaskedLM
from core.model.rewriter.passage import Items, Passage
from core.model.tensors import pad

PASSAGE, FIRST_ROUND, LATER_ROUND = range(3)  # what is being read


class Prefix(NamedTuple):
    """A batch of passages, read."""

    passages: Sequence[Passage]
    states: Tensor  # (passages, words, d)
    key_values: list[Tensor]  # for each layer, (passages, pieces, 2d)
    mask: Tensor  # (passages, pieces): False for padding


class Query(NamedTuple):
    """A draft to be read."""

    row: int  # of its passage in the prefix
    style: int
    later: bool  # whether the first round is over
    items: Items


class LoRA(nn.Module):
    """A low-rank change to a frozen matrix. It starts at nothing."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(inputs, rank, bias=False)
        self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor, frozen: Tensor) -> Tensor:
        return torch.addmm(frozen, self.down(inputs).to(frozen.dtype), self.up)


class Body(nn.Module):
    def __init__(self, backbone: MaskedLM, plain_layers: int, rank: int, styles: int) -> None:
        super().__init__()
        self.backbone, self.plain = backbone, plain_layers
        d, inner = backbone.width, len(backbone.layers[0].widen.weight)
        self.lora = nn.ModuleList(
            nn.ModuleList([LoRA(d, 3 * d, rank), LoRA(d, d, rank), LoRA(inner, d, rank)])
            for _ in backbone.layers[plain_layers:]
        )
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
        hidden, key_values, mask = self._run(rows, segments, None, [])
        return Prefix(passages, _gather(hidden, firsts), key_values, mask)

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
        hidden, _, _ = self._run(rows, segments, prefix, [query.row for query in queries])
        return _gather(hidden, [np.cumsum([0, *map(len, draft[:-1])]) for draft in drafts])

    def _run(
        self, rows: list[list[int]], segments: Tensor, prefix: Prefix | None, owners: list[int]
    ) -> tuple[Tensor, list[Tensor], Tensor]:
        """The last states, (rows, pieces, d); each layer's keys and values; the padding mask."""
        embeddings = self.backbone.embeddings
        ids = pad([np.array(row) for row in rows], segments.device, -1)
        mask = ids >= 0
        row, position = mask.nonzero().T
        flat = row * mask.shape[1] + position
        if prefix:
            position = position + prefix.mask.sum(1)[owners][row]
        positions = embeddings.position_embeddings.weight
        hidden = embeddings.LayerNorm(
            self.backbone.table[ids[mask]] + positions[position % len(positions)]
        )
        seen = torch.cat([prefix.mask[owners], mask], 1) if prefix else mask

        def padded(packed: Tensor) -> Tensor:
            zeros = packed.new_zeros(mask.numel(), packed.shape[1])
            return zeros.index_copy_(0, flat, packed).unflatten(0, mask.shape)

        cached = []
        for depth, layer in enumerate(self.backbone.layers):
            lora: Any = self.lora[depth - self.plain] if depth >= self.plain else [_unchanged] * 3
            if depth == self.plain:
                hidden = hidden + 3 * F.embedding(row, segments)
            d = hidden.shape[1]
            projected = lora[0](hidden, layer.query_key_value(hidden))
            queries, key_values = padded(projected).split([d, 2 * d], -1)
            cached.append(key_values)
            if prefix:
                before = prefix.key_values[depth].index_select(0, row.new_tensor(owners))
                key_values = torch.cat([before, key_values], 1)
            read = layer.attend(queries, *key_values.chunk(2, -1), seen[:, None, None])
            read = read.flatten(0, 1).index_select(0, flat)
            hidden = layer.attention_norm(hidden + lora[1](read, layer.attended(read)))
            wide = gelu(layer.widen(hidden))
            hidden = layer.output_norm(hidden + lora[2](wide, layer.narrow(wide)))
        return padded(hidden), cached, mask


def _unchanged(inputs: Tensor, frozen: Tensor) -> Tensor:
    return frozen


def _gather(hidden: Tensor, firsts: Sequence[np.ndarray]) -> Tensor:
    """Each word's state is that of its first piece."""
    return take(hidden, pad(firsts, hidden.device))


def take(rows: Tensor, index: Tensor, owners: Tensor | None = None) -> Tensor:
    """`rows[owners[b], index[b, ...]]` for each b; `rows` is (batch, length, width)."""
    owners = torch.arange(len(rows), device=rows.device) if owners is None else owners
    offsets = (owners * rows.shape[1]).view(-1, *[1] * (index.dim() - 1))
    return F.embedding(index + offsets, rows.flatten(0, 1))
