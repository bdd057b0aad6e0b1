"""The anchored heads. They assume that a summary mostly copies runs of the article's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.adapters import Memory
from core.model.anchored.decoder import Decoder, EncoderAdapter
from core.model.anchored.features import FeatureEmbedding, signed_bucket
from core.model.anchored.layout import COPY_FEATURES, MAX_FREE, RUN_FEATURES, Layout
from core.model.backbone import Backbone
from core.model.config import AnchoredConfig
from core.model.tensors import IMPOSSIBLE, pad

POINTER_WIDTH = 48


class RepositionHead(nn.Module):
    """Keep or drop for each token, and for each pair, which comes first."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.keep = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 1))
        self.sides = nn.Linear(width, 2 * POINTER_WIDTH + 1)
        self.apart = FeatureEmbedding(2, 1, scale=20)

    def forward(self, hidden: Tensor, layouts: Sequence[Layout]) -> tuple[Tensor, Tensor]:
        """Logits of keeping, (batch, tokens), and of i before j, (batch, tokens, tokens)."""
        hidden = hidden[:, 1:-1]
        count = hidden.shape[1]
        early, late, settled = self.sides(hidden).float().split(POINTER_WIDTH, -1)
        relations = np.zeros((len(layouts), count, count, 2), np.int8)
        for table, layout in zip(relations, layouts, strict=True):
            positions, sentence = layout.positions[1:-1], layout.sentence[1:-1]
            both = (positions >= 0) & (positions >= 0)[:, None]
            offset = 1 + signed_bucket(positions - positions[:, None])
            same = sentence == sentence[:, None]
            table[: len(positions), : len(positions)] = np.stack(
                [offset * (both & same), offset * (both & ~same)], -1
            )
        votes = (early @ late.transpose(1, 2)).float() / POINTER_WIDTH**0.5
        votes = votes + self.apart(torch.as_tensor(relations, device=hidden.device))[..., 0]
        votes = votes + (settled + settled.transpose(1, 2)).triu(1)  # trust in the present order
        return self.keep(hidden)[..., 0].float(), votes - votes.transpose(1, 2)


class Runs(NamedTuple):
    """A pointer's scores for each length of run in each slot: (batch, slots, MAX_RUN + 1, ...)."""

    logits: Tensor
    vectors: Tensor

    def at(self, lengths: Tensor) -> Tensor:
        """The vectors of the runs of these `lengths`, (batch, slots, POINTER_WIDTH)."""
        index = lengths.clamp_min(0)[..., None, None].expand(-1, -1, 1, POINTER_WIDTH)
        return self.vectors.gather(2, index)[:, :, 0]


class RunPointer(nn.Module):
    """How far one neighbour of a slot runs on, or back, in the article."""

    def __init__(self, width: int, step: int) -> None:
        super().__init__()
        self.step = step
        self.query = nn.Linear(2 * width, POINTER_WIDTH)
        self.key = nn.Linear(width, POINTER_WIDTH)
        self.features = FeatureEmbedding(RUN_FEATURES, POINTER_WIDTH, scale=10)
        self.score = nn.Linear(POINTER_WIDTH, 1)

    def forward(self, slots: Tensor, memory: Memory, layouts: Sequence[Layout]) -> Runs:
        options = zip(*(layout.run_options(self.step) for layout in layouts), strict=True)
        ends, features, possible = (pad(rows, slots.device) for rows in options)
        batch, slot, _ = possible.nonzero(as_tuple=True)  # most runs are blocked early
        keys = self.key(memory.words).flatten(0, 1)
        found = F.gelu(
            self.query(slots).flatten(0, 1).index_select(0, batch * slots.shape[1] + slot)
            + keys.index_select(0, batch * memory.words.shape[1] + ends[possible])
            + self.features(features[possible])
        )
        scores = 3 * self.score(found)[:, 0].float()
        logits = scores.new_full(possible.shape, IMPOSSIBLE).masked_scatter(possible, scores)
        vectors = found.new_zeros(*possible.shape, POINTER_WIDTH).index_put((possible,), found)
        return Runs(logits, vectors)


class PlaceholderHead(nn.Module):
    """For each slot: two runs, and then how many other words go between them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.on, self.back = RunPointer(width, 1), RunPointer(width, -1)
        self.count = nn.Sequential(
            nn.Linear(2 * width + 2 * POINTER_WIDTH, width),
            nn.GELU(),
            nn.Linear(width, MAX_FREE + 1),
        )

    def runs(self, hidden: Tensor, memory: Memory, layouts: Sequence[Layout]) -> tuple[Runs, Runs]:
        slots = _slots(hidden)
        return self.on(slots, memory, layouts), self.back(slots, memory, layouts)

    def free(self, hidden: Tensor, on: Tensor, back: Tensor) -> Tensor:
        """Logits, (batch, slots, MAX_FREE + 1), given the vectors of the runs taken."""
        return self.count(torch.cat([_slots(hidden), on, back], -1)).float()


class FillHead(nn.Module):
    """Copy a word of the article, or take one from the vocabulary."""

    vocabulary: Tensor

    def __init__(self, config: AnchoredConfig, backbone: Backbone) -> None:
        super().__init__()
        self.query = nn.Linear(config.width, config.width)
        self.features = FeatureEmbedding(COPY_FEATURES, 1, scale=20)
        self.to_word = nn.Linear(config.width, backbone.width)
        self.prior = nn.Parameter(torch.zeros(len(config.vocabulary)))
        tied = F.normalize(backbone.embed(config.vocabulary).float(), dim=-1)
        self.register_buffer("vocabulary", tied, persistent=False)
        self.writes_freely = bool(config.vocabulary)  # or each word needs an unused source word

    def forward(self, hidden: Tensor, words: Tensor, layout: Layout, tokens: list[int]) -> Tensor:
        """For one draft's placeholders: logits, (tokens, article's words + vocabulary)."""
        device, hidden = hidden.device, hidden[tokens]
        copy = (self.query(hidden) @ words[: len(layout.article)].T).float() / words.shape[1] ** 0.5
        features = torch.as_tensor(layout.copy_features(tokens), device=device)
        copy = copy + self.features(features)[..., 0]
        copy = copy.masked_fill(torch.as_tensor(layout.held, device=device), IMPOSSIBLE)
        return torch.cat([copy, self.write(hidden, layout, tokens)], -1)

    def write(self, hidden: Tensor, layout: Layout, tokens: list[int]) -> Tensor:
        """Logits, (tokens, vocabulary)."""
        return (self.to_word(hidden) @ self.vocabulary.T).float() + 10 * self.prior


class AnchoredEditor(nn.Module):
    memory_type: type[EncoderAdapter] = EncoderAdapter
    fill_type: type[FillHead] = FillHead

    def __init__(self, config: AnchoredConfig, backbone: Backbone) -> None:
        super().__init__()
        self.memory = self.memory_type(config, backbone)
        self.decoder = Decoder(config, backbone)
        self.reposition = RepositionHead(config.width)
        self.placeholder = PlaceholderHead(config.width)
        self.fill = self.fill_type(config, backbone)


def _slots(hidden: Tensor) -> Tensor:
    """Each pair of neighbours side by side, as in equation 7."""
    return torch.cat([hidden[:, :-1], hidden[:, 1:]], -1)
