"""T5's encoder (Raffel et al. 2020), frozen, from its published tensors.

It has been trained to summarise, so its states already tell which words matter. As with
`bert.py`, a test holds these layers equal to those of transformers.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.bert import Weights
from core.model.int8 import FrozenLinear

PROMPT = "summarize:"
MAX_DISTANCE = 128  # in pieces; all greater distances share one bias


class Layer(nn.Module):
    def __init__(self, weights: Weights, depth: int, heads: int) -> None:
        super().__init__()
        attention, dense = (f"encoder.block.{depth}.layer.{part}." for part in (0, 1))
        self.heads = heads
        stacked = torch.cat([weights[f"{attention}SelfAttention.{name}.weight"] for name in "qkv"])
        self.attention_norm = _norm(weights[f"{attention}layer_norm.weight"])
        self.query_key_value = FrozenLinear(stacked, None)
        self.attended = FrozenLinear(weights[f"{attention}SelfAttention.o.weight"], None)
        self.dense_norm = _norm(weights[f"{dense}layer_norm.weight"])
        self.widen = FrozenLinear(weights[f"{dense}DenseReluDense.wi.weight"], None)
        self.narrow = FrozenLinear(weights[f"{dense}DenseReluDense.wo.weight"], None)

    def forward(self, hidden: Tensor, bias: Tensor) -> Tensor:
        """(batch, pieces, width) in and out. `bias` is added to the attention's logits."""
        projected = self.query_key_value(self.attention_norm(hidden))
        q, k, v = projected.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        read = F.scaled_dot_product_attention(q, k, v, bias, scale=1)
        hidden = hidden + self.attended(read.transpose(1, 2).flatten(2))
        return hidden + self.narrow(self.widen(self.dense_norm(hidden)).relu_())


class T5Encoder(nn.Module):
    """The first `depth` layers of T5's encoder."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, depth: int) -> None:
        super().__init__()
        table = nn.Embedding.from_pretrained(weights["shared.weight"])
        self.embeddings = nn.ModuleDict({"word_embeddings": table})
        depth, heads = min(depth, config["num_layers"]), config["num_heads"]
        self.layers = nn.ModuleList(Layer(weights, n, heads) for n in range(depth))
        self.norm = _norm(weights["encoder.final_layer_norm.weight"])
        by_bucket = weights["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        buckets = _bucket(torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1), len(by_bucket))
        self.by_distance = nn.Parameter(by_bucket[buckets].T, requires_grad=False)

    def forward(self, ids: Tensor, mask: Tensor | None, layers: Sequence[int]) -> list[Tensor]:
        """The states after each of `layers`, normalised. `mask` is False for padding."""
        length = ids.shape[1]
        distances = torch.arange(1 - length, length, device=ids.device)
        row = self.by_distance[:, distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE]
        bias = row.contiguous().unfold(1, length, 1).flip(1)[None]  # (1, heads, queries, keys)
        if mask is not None:
            bias = bias.masked_fill(~mask, -math.inf)
        hidden, kept = self.embeddings["word_embeddings"](ids), []
        for depth, layer in enumerate(self.layers[: max(layers)], 1):
            hidden = layer(hidden, bias)
            if depth in layers:
                kept.append(F.layer_norm(self.norm(hidden), hidden.shape[-1:]))
        return kept


def _bucket(distances: Tensor, count: int) -> Tensor:
    """Each side has half of the buckets. Half of those are exact, and the rest grow ever wider."""
    side, exact, apart = count // 2, count // 4, distances.abs()
    wide = exact + (torch.log(apart / exact) / math.log(MAX_DISTANCE / exact) * exact).long()
    return side * (distances > 0) + torch.where(apart < exact, apart, wide.clamp_max(side - 1))


def _norm(weight: Tensor) -> nn.RMSNorm:
    norm = nn.RMSNorm(len(weight), eps=1e-6)
    norm.load_state_dict({"weight": weight})
    return norm.requires_grad_(False)
