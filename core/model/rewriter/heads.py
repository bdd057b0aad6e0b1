"""The rewriter's three heads: reposition, placeholders and tokens.

In the shapes, `nodes` counts a draft's tokens with a begin and an end token, and a slot lies
between two nodes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.backbone import Backbone
from core.model.config import RewriterConfig
from core.model.rewriter.body import Body, Prefix, Query, take
from core.model.rewriter.layout import (
    DISTANCES,
    EDGE,
    MAX_RUN,
    NEAR,
    WRITTEN,
    Candidates,
    Layout,
    bucket,
)
from core.model.tensors import IMPOSSIBLE, pad
from core.text.language import WORDING

MAX_FREE = 7  # words in a slot that continue neither of its neighbours
PAIR = 64  # the width at which pairs of things are scored
FAST = 10  # scales single-number parameters, which would otherwise take thousands of steps to move


class Decoded(NamedTuple):
    """One draft after a decoder pass."""

    layout: Layout
    hidden: Tensor  # the body's states, (nodes, d)
    nodes: Tensor  # those joined with the states of the words that they copy, (nodes, width)
    words: Tensor  # its passage, (words, width)


def _network(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _embedding(count: int, width: int) -> nn.Embedding:
    return nn.Embedding(count, width, _weight=0.3 * torch.randn(count, width))


class RepositionHead(nn.Module):
    """Which token follows which. A route from begin to end keeps its tokens, in its order."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.keep = _network(width, width, 2)
        self.first, self.second = _network(width, width, 4 * PAIR), _network(width, width, 2 * PAIR)
        self.in_draft, self.in_passage = _embedding(DISTANCES, PAIR), _embedding(DISTANCES, PAIR)
        self.score = nn.Linear(PAIR, 1)
        self.prior = nn.Parameter(torch.zeros(2, DISTANCES))
        self.prior.data[:, :NEAR], self.prior.data[:, NEAR + 1] = -0.3, 0.2

    def forward(self, draft: Decoded) -> tuple[Tensor, Tensor]:
        """The logit of keeping each token, (tokens,), and of each link, (2, nodes, nodes).

        Links have two tables: for a route that has not yet taken the draft's first token, and for
        one that has. That tells "police said" at a route's start from the same words at its end.
        """
        nodes, device = draft.nodes, draft.nodes.device
        keep, skip = self.keep(nodes).T
        order = np.arange(len(nodes))
        apart = torch.as_tensor(bucket(order - order[:, None]), device=device)
        distances = torch.as_tensor(draft.layout.distances(), device=device)
        query, left = self.first(nodes).unflatten(-1, (2, 2, PAIR)).permute(1, 2, 0, 3)
        key, right = self.second(nodes).chunk(2, -1)
        pairs = left[:, :, None] + right + self.in_draft(apart) + self.in_passage(distances)
        links = query @ key.T / PAIR**0.5 + 3 * self.score(F.gelu(pairs))[..., 0]
        passed = skip.cumsum(0)  # a link pays for each token that it jumps over
        jumped = (passed - skip - passed[:, None]).triu(1)
        return keep[1:-1].float(), (links - jumped + FAST * self.prior[:, apart]).float()


class PlaceholderHead(nn.Module):
    """How many words a slot lacks: so many that follow its left token in the passage, so many
    that precede its right one, and so many others between them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.slot = nn.Linear(2 * width, width)
        self.gap = _embedding(MAX_RUN + 3, width)
        self.sides, self.word = nn.Linear(width, 2 * PAIR), nn.Linear(width, 2 * PAIR)
        self.step = _embedding(2 * (MAX_RUN + 1), PAIR)
        self.state = _embedding(3, PAIR)  # of a word: unused, in the draft, or past its span
        self.run = _network(PAIR, PAIR, 2)
        self.joint = _network(width, width, (MAX_FREE + 1) * 4 + 1)

    def forward(self, draft: Decoded) -> Tensor:
        """Logits, (slots, following, preceding, others)."""
        layout, nodes, device = draft.layout, draft.nodes, draft.nodes.device
        gap, room, beside, held = (
            torch.as_tensor(values, device=device)
            for values in (layout.gap, layout.room, layout.beside, layout.held)
        )
        slots = self.slot(torch.cat([nodes[:-1], nodes[1:]], -1))
        slots = F.gelu(slots + self.gap(gap.clamp_max(MAX_RUN + 1) + 1))

        # A run's logit: that of copying each of its words, and of stopping at the next.
        words = self.word(draft.words).view(-1, PAIR)
        near = F.embedding(2 * beside.clamp_min(0) + torch.arange(2, device=device)[:, None], words)
        near = near * (beside >= 0)[..., None] + self.step.weight.view(2, -1, PAIR)
        near = near + self.state(torch.where(beside < 0, 2, held[beside].long()))
        copy, stop = (3 * self.run(near + self.sides(slots).view(-1, 2, 1, PAIR))).unbind(-1)
        size = torch.arange(int(room.max()) + 1, device=device)
        runs = (copy.cumsum(-1) - copy + stop)[..., size].float()
        runs = runs.masked_fill(size > room[..., None], IMPOSSIBLE)

        joint = 3 * self.joint(slots).float()
        some = size.clamp_max(1)
        others = joint[:, 1:].view(-1, 2, 2, MAX_FREE + 1)[:, some][:, :, some]
        others = others - 2 * torch.arange(MAX_FREE + 1, device=device)
        logits = runs[:, 0, :, None, None] + runs[:, 1, None, :, None] + others

        # The two runs don't overlap, and a gap copied whole counts as following words alone.
        total, gap = (size[:, None] + size)[..., None], gap[:, None, None, None]
        whole = (total == gap) & (torch.arange(MAX_FREE + 1, device=device) == 0)
        twice = ((total > gap) & (gap >= 0)) | (whole & (size[:, None] > 0) & (gap <= MAX_RUN))
        return (logits + whole * (2 + joint[:, :1, None, None])).masked_fill(twice, IMPOSSIBLE)


class TokenHead(nn.Module):
    """One softmax over a placeholder's candidates, scored by the pretrained head and a pointer."""

    def __init__(self, backbone: Backbone, config: RewriterConfig) -> None:
        super().__init__()
        self.backbone, self.read, width = backbone, config.read_pieces, config.width
        writable = WORDING[config.language].writable
        self.numbers: dict[str | None, int] = {word: n for n, word in enumerate(writable)}
        self.query, self.key = _network(width, width, PAIR), nn.Linear(width, PAIR)
        self.kind, self.written = _embedding(5, PAIR), _embedding(len(writable), PAIR)
        self.offsets = _network(width, width, 2 * DISTANCES + 1)
        self.prior = nn.Parameter(torch.zeros(2, DISTANCES))
        self.prior.data[:, NEAR] = 0.4

    def forward(self, drafts: Sequence[Decoded]) -> list[tuple[Candidates, Tensor]]:
        """For each draft its candidates, and their logits: (placeholders, candidates)."""
        opened = [
            [i for i, item in enumerate(draft.layout.items, 1) if item.word is None]
            for draft in drafts
        ]
        hidden = torch.cat([draft.hidden[at] for draft, at in zip(drafts, opened, strict=True)])
        predicted = self.backbone.model.predict(hidden).split(list(map(len, opened)))
        return list(map(self._score, drafts, opened, predicted))

    def _score(
        self, draft: Decoded, opened: list[int], predicted: Tensor
    ) -> tuple[Candidates, Tensor]:
        layout, nodes, device = draft.layout, draft.nodes[opened], predicted.device
        found = Candidates.of(layout.passage)
        banned = [word in layout.passage.banned for word in found.words]
        used = torch.as_tensor((found.at >= 0) & layout.held[found.at] | banned, device=device)
        pieces = [word[: self.read] for word in self.backbone.pieces(found.words)]
        fluent = self.backbone.logits(predicted, pieces)
        # A rare word is unlikely to the pretrained head however well it fits, hence the floor.
        fluent = fluent.masked_fill(used, IMPOSSIBLE).log_softmax(-1)
        fluent = torch.logaddexp(fluent, fluent.new_tensor(-9.0))

        placed = torch.as_tensor(found.at[found.at >= 0], device=device)
        keys = torch.cat([F.embedding(placed, self.key(draft.words)), self.written.weight])
        # A form shares what is learnt about its ending.
        like = [self.numbers.get(layout.passage.like.get(word), -1) for word in found.words]
        keys = keys + F.pad(self.written.weight, (0, 0, 0, 1))[like]
        keys = keys + self.kind(torch.as_tensor(found.kind, device=device))
        gates = self.offsets(nodes).float()
        by_offset = 3 * gates[:, 1:].view(-1, 2, DISTANCES) + FAST * self.prior
        offsets = torch.as_tensor(layout.offsets(found), device=device).transpose(1, 2)
        logits = self.query(nodes) @ keys.T / 4 + by_offset.gather(2, offsets).sum(1)
        return found, (logits + (0.7 + gates[:, :1]) * fluent).masked_fill(used, IMPOSSIBLE)


class Rewriter(nn.Module):
    def __init__(self, config: RewriterConfig, backbone: Backbone) -> None:
        super().__init__()
        d, width = backbone.width, config.width
        self.body = Body(backbone, config)
        self.from_draft = nn.Sequential(nn.LayerNorm(d), nn.Linear(d, width))
        self.from_passage = nn.Sequential(nn.LayerNorm(d), nn.Linear(d, width))
        self.kind = _embedding(5, width)
        self.copied = nn.Linear(width, width, bias=False)
        self.reposition = RepositionHead(width)
        self.placeholders = PlaceholderHead(width)
        self.tokens = TokenHead(backbone, config)

    def forward(self, prefix: Prefix, queries: Sequence[Query]) -> list[Decoded]:
        """One decoder pass over all the drafts."""
        layouts = [Layout(prefix.passages[query.row], query.items) for query in queries]
        hidden = self.body(prefix, queries)
        words, device = self.from_passage(prefix.states), hidden.device
        kind = pad([layout.kind for layout in layouts], device)
        placed = (kind != EDGE) & (kind != WRITTEN)
        owners = torch.tensor([query.row for query in queries], device=device)
        at = pad([layout.at for layout in layouts], device) * placed
        copied = self.copied(take(words, at, owners)) * placed[..., None]
        nodes = self.from_draft(hidden) + copied + self.kind(kind)
        passages = words.unbind()
        return [
            Decoded(layout, h[: len(layout.at)], n[: len(layout.at)], passages[query.row])
            for layout, query, h, n in zip(layouts, queries, hidden, nodes, strict=True)
        ]
