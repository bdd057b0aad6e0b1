"""The anchored decoder, whose tokens are the article's words as the encoder read them."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.adapters import DecoderAdapter, Memory, run_layers, split_heads
from core.model.anchored.extractor import Context
from core.model.anchored.features import VALUES, WORD_FEATURES, FeatureEmbedding
from core.model.anchored.layout import FREE, TOKEN_FEATURES, Layout
from core.model.backbone import Backbone
from core.model.base import Source
from core.model.config import AnchoredConfig
from core.model.selection.keywords import LINKS
from core.model.tensors import pad, padding_mask


class EncoderAdapter(nn.Module):
    """Turns the frozen encoder's states and the extractor's probabilities into the memory."""

    def __init__(self, config: AnchoredConfig, backbone: Backbone) -> None:
        super().__init__()
        width = config.width
        self.project = nn.Linear(len(config.encoder_layers) * backbone.width, width)
        self.features = FeatureEmbedding(WORD_FEATURES + LINKS, width, scale=3)
        self.context = Context(width)
        self.norm = nn.LayerNorm(width)
        self.key_value = nn.Linear(width, 2 * width)

    def forward(self, sources: Sequence[Source], probabilities: Sequence[np.ndarray]) -> Memory:
        device = self.project.weight.device
        levels = [(np.sqrt(p[:, :LINKS]) * (VALUES // 2)).astype(np.int8) for p in probabilities]
        features = [np.hstack([s.features, p]) for s, p in zip(sources, levels, strict=True)]
        mask = padding_mask(features, device)
        words = self.embed(sources, device) + self.features(pad(features, device))
        words = self.norm(self.context(words, mask))
        keys, values = (split_heads(half) for half in self.key_value(words).chunk(2, -1))
        return Memory(words, mask, keys, values)

    def embed(self, sources: Sequence[Source], device: torch.device) -> Tensor:
        """(batch, words, width)"""
        return self.project(pad([source.states for source in sources], device))


class Decoder(nn.Module):
    def __init__(self, config: AnchoredConfig, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone  # not a module, so it is neither trained nor saved
        outer, width = backbone.width, config.width
        self.from_source = nn.Linear(width, outer)
        self.from_word = nn.Linear(outer, outer)
        self.features = FeatureEmbedding(TOKEN_FEATURES, outer, scale=3)
        self.norm = nn.LayerNorm(outer)
        self.adapters = nn.ModuleList(
            DecoderAdapter(outer, width, config.feed_forward) for _ in range(config.decoder_layers)
        )
        self.output = nn.Sequential(nn.LayerNorm(2 * outer), nn.Linear(2 * outer, width), nn.GELU())

    def forward(self, memory: Memory, layouts: Sequence[Layout]) -> Tensor:
        """One pass: (batch, tokens + 2, width)."""
        device = memory.words.device
        positions = pad([layout.positions for layout in layouts], device, -1)
        mask = padding_mask([layout.positions for layout in layouts], device)
        features = pad([layout.token_features() for layout in layouts], device)

        index = positions.clamp_min(0)[..., None].expand(-1, -1, memory.words.shape[-1])
        copied = memory.words.gather(1, index) * (positions >= 0)[..., None]
        tokens = self.from_source(copied) + self.features(features)
        free_words = [word for layout in layouts for word in layout.free_words]
        spelled = self.from_word(F.normalize(self.backbone.embed(free_words), dim=-1) * 10)
        tokens = tokens.index_put((positions == FREE,), spelled.to(tokens.dtype), accumulate=True)
        tokens = self.norm(tokens)
        hidden = self.backbone.add_positions(0.05 * tokens)  # the scale of a word embedding
        hidden = run_layers(self.backbone, self.adapters, repeat(memory), hidden, mask)
        return self.output(torch.cat([hidden, tokens], -1))
