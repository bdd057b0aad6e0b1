"""The paper's network and its keyword losses: equations 2 to 8, in order.

Two things differ. The unit of editing is the whole word, whose embedding is the mean of
its pieces'; and equation 8's matrix is tied to those embeddings, to keep checkpoints small.

In the shapes, `words` counts an article's, `tokens` a draft's, and `d` is the backbone's width.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.adapters import DecoderAdapter, FeedForwardAdapter, Memory, run_layers, split_heads
from core.model.backbone import Backbone
from core.model.config import PaperConfig
from core.model.tensors import IMPOSSIBLE, pad, padding_mask

MAX_PLACEHOLDERS = 255  # the paper's K
_BEGIN, _END, _PLACEHOLDER = range(3)

Words = Sequence[str | None]  # a draft; None is a placeholder


class PaperEncoder(nn.Module):
    """The frozen encoder's adapters, and the keyword extractor on top."""

    def __init__(self, config: PaperConfig, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.window, self.depth = backbone, config.window, max(config.encoder_layers)
        self.adapters = nn.ModuleList(
            FeedForwardAdapter(backbone.width, config.feed_forward)
            for _ in range(config.plain_layers, self.depth)
        )
        self.extract = nn.Sequential(
            nn.Linear(backbone.width, config.extractor_width),
            nn.ReLU(),
            nn.Linear(config.extractor_width, 2),
        )

    def forward(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """H for each article, (words, d)."""
        return self.backbone.encode(texts, [self.depth], self.window, list(self.adapters))

    def informativeness(self, states: Tensor) -> Tensor:
        """Equation 2: (..., words, d) → the logit of being a keyword, (..., words).

        H_ext has two scores a word, and their softmax is the sigmoid of their difference.
        """
        scores: Tensor = self.extract(states).float()
        return scores[..., 1] - scores[..., 0]


def classification_loss(logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """Equation 3. All are (batch, words); a keyword's label is 1, and `mask` omits padding."""
    return F.binary_cross_entropy_with_logits(logits[mask], labels[mask])


def ranking_loss(logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """Equation 4: within an article, each keyword should score 1 above each other word."""
    losses = [logits.sum() * 0]
    for score, label, counted in zip(logits, labels, mask, strict=True):
        keywords, others = score[counted & (label > 0.5)], score[counted & (label <= 0.5)]
        if len(keywords) and len(others):
            losses.append(F.relu(1 - keywords[:, None] + others).mean())
    return torch.stack(losses).sum() / len(logits)


def extractor_loss(logits: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
    """Equation 5."""
    return classification_loss(logits, labels, mask) + ranking_loss(logits, labels, mask)


class Decoded(NamedTuple):
    """A batch of drafts, each between a begin and an end token."""

    hidden: Tensor  # h, (batch, tokens + 2, d)
    embedded: Tensor  # e, (batch, tokens + 2, d)
    mask: Tensor  # (batch, tokens + 2): False for padding


class PaperEditor(nn.Module):
    """The frozen decoder's adapters, and the three heads on top."""

    vocabulary: Tensor

    def __init__(self, config: PaperConfig, backbone: Backbone) -> None:
        super().__init__()
        self.backbone, self.plain = backbone, config.plain_layers
        outer, layers = backbone.width, range(self.plain, config.decoder_layers)
        self.special = nn.Parameter(0.03 * torch.randn(3, outer))
        self.key_values = nn.ModuleList(nn.Linear(outer, 2 * config.width) for _ in layers)
        self.adapters = nn.ModuleList(
            DecoderAdapter(outer, config.width, config.feed_forward) for _ in layers
        )
        self.norm = nn.LayerNorm(outer)
        self.deletion = nn.Parameter(torch.zeros(outer))  # e_0
        self.count = nn.Linear(2 * outer, MAX_PLACEHOLDERS + 1)  # W_plh
        self.to_word: nn.Module = nn.Linear(outer, outer)
        self.prior = nn.Parameter(torch.zeros(len(config.vocabulary)))
        tied = F.normalize(backbone.embed(config.vocabulary).float(), dim=-1)
        self.register_buffer("vocabulary", tied, persistent=False)

    def memories(self, states: Sequence[Tensor]) -> list[Memory]:
        """From each article's H, the keys and values that each decoder layer attends to."""
        device = self.special.device
        words, mask = pad(states, device), padding_mask(states, device)
        halves = (project(words).chunk(2, -1) for project in self.key_values)
        return [Memory(words, mask, split_heads(k), split_heads(v)) for k, v in halves]

    def forward(self, memories: Sequence[Memory], drafts: Sequence[Words]) -> Decoded:
        """One decoder pass."""
        device = self.special.device
        spelled = list(dict.fromkeys(word for draft in drafts for word in draft if word))
        rows: dict[str | None, int] = {word: i for i, word in enumerate(spelled, len(self.special))}
        ids = [[_BEGIN, *(rows.get(word, _PLACEHOLDER) for word in d), _END] for d in drafts]
        padded = pad([np.array(row) for row in ids], device, -1)
        table = torch.cat([self.special, self.backbone.embed(spelled)])
        mask = padded >= 0
        embedded = self.backbone.add_positions(F.embedding(padded.clamp_min(0), table))
        hidden = run_layers(self.backbone, self.adapters, memories, embedded, mask, self.plain)
        return Decoded(self.finish(hidden), embedded, mask)

    def finish(self, hidden: Tensor) -> Tensor:
        """The last layer's states as h."""
        return self.norm(hidden)

    def empty(self) -> Tensor:
        """e_0, the embedding that stands for deletion."""
        return self.deletion

    def reposition(self, decoded: Decoded) -> Tensor:
        """Equation 6: logits, (batch, tokens, 1 + tokens), of r for each position.

        r = 0 deletes the position, and r = j puts the draft's j-th token there.
        """
        hidden, tokens = decoded.hidden[:, 1:-1], decoded.embedded[:, 1:-1]
        choices = torch.cat([self.empty().expand(len(tokens), 1, -1), tokens], 1)  # [e_0; ...; e_n]
        logits = (hidden @ choices.transpose(1, 2)).float() / hidden.shape[-1] ** 0.5
        return logits.masked_fill(~decoded.mask[:, None, 1:], IMPOSSIBLE)

    def placeholders(self, decoded: Decoded) -> Tensor:
        """Equation 7: logits, (batch, tokens + 1, K + 1), of how many to open in each slot."""
        pairs = torch.cat([decoded.hidden[:, :-1], decoded.hidden[:, 1:]], -1)  # [h_i; h_i+1]
        return self.count(pairs).float()

    def tokens(self, hidden: Tensor) -> Tensor:
        """Equation 8: the placeholders' h, (..., d) → logits, (..., vocabulary)."""
        return (self.to_word(hidden) @ self.vocabulary.T).float() + 10 * self.prior
