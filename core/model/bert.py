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
from core.model.lora import Adapt

EPS = 1e-12  # of the layer norms

Weights = Mapping[str, Tensor]


class _Names(NamedTuple):
    """What a family calls a layer's tensors."""

    layer: str
    query_key_value: tuple[str, ...]
    attended: str
    attention_norm: str
    widen: str
    narrow: str
    output_norm: str


BERT = _Names(
    "encoder.layer",
    ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)
DISTILBERT = _Names(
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
        self.LayerNorm = frozen_norm(weights, "embeddings.LayerNorm")

    def forward(self, input_ids: Tensor) -> Tensor:
        positions = self.position_embeddings.weight[: input_ids.shape[1]]
        return self.LayerNorm(self.word_embeddings(input_ids) + self.first_type + positions)


class Layer(nn.Module):
    def __init__(
        self, weights: Weights, names: _Names, depth: int, heads: int, eps: float = EPS
    ) -> None:
        super().__init__()
        at, self.heads = f"{names.layer}.{depth}.", heads
        self.query_key_value = frozen_linear(
            weights, *(at + name for name in names.query_key_value)
        )
        self.attended = frozen_linear(weights, at + names.attended)
        self.attention_norm = frozen_norm(weights, at + names.attention_norm, eps)
        self.widen = frozen_linear(weights, at + names.widen)
        self.narrow = frozen_linear(weights, at + names.narrow)
        self.output_norm = frozen_norm(weights, at + names.output_norm, eps)

    def forward(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        """(batch, pieces, width) in and out. `mask` is False for the keys that are padding."""
        q, k, v = self.project(hidden).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        read = F.scaled_dot_product_attention(q, k, v, mask)
        return self.finish(hidden, read.transpose(1, 2).flatten(2))

    def project(self, hidden: Tensor, adapt: Adapt | None = None) -> Tensor:
        """The queries, keys and values, side by side."""
        projected = self.query_key_value(hidden)
        return adapt[0](hidden, projected) if adapt else projected

    def finish(self, hidden: Tensor, read: Tensor, adapt: Adapt | None = None) -> Tensor:
        """The rest of the layer after the attention, whose output is `read`."""
        attended = self.attended(read)
        hidden = self.attention_norm(hidden + (adapt[1](read, attended) if adapt else attended))
        wide = gelu(self.widen(hidden))
        narrow = self.narrow(wide)
        return self.output_norm(hidden + (adapt[2](wide, narrow) if adapt else narrow))


class Bert(nn.Module):
    """Its first `depth` layers and, of a DistilBERT, the head that predicts a masked word."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, depth: int) -> None:
        super().__init__()
        weights = {name.removeprefix("distilbert."): value for name, value in weights.items()}
        if config["model_type"] == "distilbert":
            names, heads, depth = DISTILBERT, config["n_heads"], min(depth, config["n_layers"])
            self.predict = nn.Sequential(
                frozen_linear(weights, "vocab_transform"),
                nn.GELU(),
                frozen_norm(weights, "vocab_layer_norm"),
            )
            self.biases = nn.Parameter(weights["vocab_projector.bias"], requires_grad=False)
        else:
            names, heads = BERT, config["num_attention_heads"]
            depth = min(depth, config["num_hidden_layers"])
        self.embeddings = Embeddings(weights)
        self.layers = nn.ModuleList(Layer(weights, names, n, heads) for n in range(depth))


def gelu(inputs: Tensor) -> Tensor:
    """GELU on the transpose, which avoids oneDNN: that is slower for a shape it hasn't seen."""
    return F.gelu(inputs.mT).mT


def frozen_linear(weights: Weights, *names: str) -> FrozenLinear:
    """Several matrices are stacked, to be applied at once."""
    parts = ([weights[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
    weight, bias = (torch.cat(tensors) if names[1:] else tensors[0] for tensors in parts)
    return FrozenLinear(weight, bias)


def frozen_norm(weights: Weights, name: str, eps: float = EPS) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.bias"]), eps=eps)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm.requires_grad_(False)
