"""BERT and DistilBERT, frozen, from their published tensors.

Importing transformers takes ten times as long as summarising an article, so the shipped backbones
do without it. A test holds these layers equal to its own.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.int8 import FrozenLinear

Weights = Mapping[str, Tensor]


class _Names(NamedTuple):
    """What a family calls a layer's tensors."""

    layer: str
    query_key_value: tuple[str, str, str]
    attended: str
    attention_norm: str
    widen: str
    narrow: str
    output_norm: str


_BERT = _Names(
    "encoder.layer",
    ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)
_DISTILBERT = _Names(
    "transformer.layer",
    ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
    "attention.out_lin",
    "sa_layer_norm",
    "ffn.lin1",
    "ffn.lin2",
    "output_layer_norm",
)


class Embeddings(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.word_embeddings, self.position_embeddings = (
            nn.Embedding.from_pretrained(weights[f"embeddings.{kind}_embeddings.weight"])
            for kind in ("word", "position")
        )
        types = weights.get("embeddings.token_type_embeddings.weight", torch.zeros(1, 1))
        self.first_type = nn.Parameter(types[0], requires_grad=False)
        self.LayerNorm = _norm(weights, "embeddings.LayerNorm")

    def forward(self, input_ids: Tensor) -> Tensor:
        positions = self.position_embeddings.weight[: input_ids.shape[1]]
        return self.LayerNorm(self.word_embeddings(input_ids) + self.first_type + positions)


class Layer(nn.Module):
    def __init__(self, weights: Weights, names: _Names, depth: int, heads: int) -> None:
        super().__init__()
        at, self.heads = f"{names.layer}.{depth}.", heads
        self.query_key_value = _linear(weights, *(at + name for name in names.query_key_value))
        self.attended = _linear(weights, at + names.attended)
        self.attention_norm = _norm(weights, at + names.attention_norm)
        self.widen = _linear(weights, at + names.widen)
        self.narrow = _linear(weights, at + names.narrow)
        self.output_norm = _norm(weights, at + names.output_norm)

    def forward(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        """(batch, pieces, width) in and out. `mask` is False for the keys that are padding."""
        queries, keys, values = self.query_key_value(hidden).chunk(3, -1)
        read = self.attend(queries, keys, values, mask)
        hidden = self.attention_norm(hidden + self.attended(read))
        return self.output_norm(hidden + self.narrow(gelu(self.widen(hidden))))

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
        q, k, v = (
            x.unflatten(-1, (self.heads, -1)).transpose(1, 2) for x in (queries, keys, values)
        )
        return F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)


class Bert(nn.Module):
    """Its first `depth` layers and, of a DistilBERT, the head that predicts a masked word."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, depth: int) -> None:
        super().__init__()
        weights = {name.removeprefix("distilbert."): value for name, value in weights.items()}
        if config["model_type"] == "distilbert":
            names, heads, depth = _DISTILBERT, config["n_heads"], min(depth, config["n_layers"])
            self.predict = nn.Sequential(
                _linear(weights, "vocab_transform"), nn.GELU(), _norm(weights, "vocab_layer_norm")
            )
            self.biases = nn.Parameter(weights["vocab_projector.bias"], requires_grad=False)
        else:
            names, heads = _BERT, config["num_attention_heads"]
            depth = min(depth, config["num_hidden_layers"])
        self.embeddings = Embeddings(weights)
        self.layers = nn.ModuleList(Layer(weights, names, n, heads) for n in range(depth))


def gelu(inputs: Tensor) -> Tensor:
    """Transposed, it stays clear of oneDNN, which is slower for a shape that it hasn't seen."""
    return F.gelu(inputs.mT).mT


def _linear(weights: Weights, *names: str) -> FrozenLinear:
    """Several matrices are stacked, to be applied at once."""
    parts = ([weights[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
    weight, bias = (torch.cat(tensors) if names[1:] else tensors[0] for tensors in parts)
    return FrozenLinear(weight, bias)


def _norm(weights: Weights, name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.bias"]), eps=1e-12)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm.requires_grad_(False)
