"""DeBERTa-v3 (He et al. 2023) with its classifier, frozen, from its published tensors.

As with `bert.py`, a test holds these layers equal to those of transformers.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.bert import BERT, Layer, Weights, frozen_linear, frozen_norm
from core.model.lora import Adapt

_TABLE = "deberta.embeddings.word_embeddings.weight"
_NAMES = BERT._replace(
    query_key_value=tuple(f"attention.self.{part}_proj" for part in ("query", "key", "value"))
)


class Deberta(nn.Module):
    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        super().__init__()
        # mDeBERTa is published in half precision. Its large table stays so, mapped from the file.
        table = weights[_TABLE]
        weights = {k.removeprefix("deberta."): v.float() for k, v in weights.items() if k != _TABLE}
        heads, eps = config["num_attention_heads"], config["layer_norm_eps"]
        self.table = nn.Embedding.from_pretrained(table)
        self.norm = frozen_norm(weights, "embeddings.LayerNorm", eps)
        self.layers: Any = nn.ModuleList(
            Layer(weights, _NAMES, n, heads, eps) for n in range(config["num_hidden_layers"])
        )
        self.pooler = frozen_linear(weights, "pooler.dense")
        self.classifier = frozen_linear(weights, "classifier")
        self.labels: dict[str, int] = config["label2id"]

        # Each layer's queries and keys of the distances, (2, heads, distances, width / heads).
        distances = frozen_norm(weights, "encoder.LayerNorm", eps)(
            weights["encoder.rel_embeddings.weight"]
        )
        layers: Iterable[Any] = self.layers
        self.by_distance = nn.ParameterList(
            layer.project(distances).unflatten(1, (3, heads, -1)).permute(1, 2, 0, 3)[:2]
            for layer in layers
        ).requires_grad_(False)
        self.span, self.farthest = config["position_buckets"], config["max_position_embeddings"]

    def forward(
        self, ids: Tensor, marks: Tensor | None = None, adapters: Sequence[Adapt] = ()
    ) -> Tensor:
        """(batch, pieces), with -1 for padding → the input of the classifier, (batch, width).

        The top layers have the `adapters`, and `marks` are added to the states that enter them.
        """
        order = torch.arange(ids.shape[1], device=ids.device)
        buckets = self._bucket(order[:, None] - order)
        used = slice(int(buckets.min()), int(buckets.max()) + 1)
        padding = torch.where(ids < 0, -math.inf, 0)[:, None, None]
        hidden = self.norm(self.table(ids.clamp_min(0)).float())
        plain = len(self.layers) - len(adapters)
        for depth, layer in enumerate(self.layers):
            adapt = adapters[depth - plain] if depth >= plain else None
            if depth == plain and marks is not None:
                hidden = hidden + marks
            projected = layer.project(hidden, adapt).unflatten(-1, (3, layer.heads, -1))
            distances = self.by_distance[depth][:, :, used]
            read = _attend(
                projected.permute(2, 0, 3, 1, 4), distances, buckets - used.start, padding
            )
            hidden = layer.finish(hidden, read.transpose(1, 2).flatten(2), adapt)
        return F.gelu(self.pooler(hidden[:, 0]))

    def _bucket(self, distances: Tensor) -> Tensor:
        """Near distances are exact, and far ones share ever wider buckets."""
        exact, apart = self.span // 2, distances.abs()
        wide = torch.log(apart / exact) / math.log((self.farthest - 1) / exact) * (exact - 1)
        signed = distances.sign() * torch.where(apart <= exact, apart, exact + wide.ceil().long())
        return (signed + self.span).clamp(0, 2 * self.span - 1)


def _attend(projected: Tensor, distances: Tensor, buckets: Tensor, padding: Tensor) -> Tensor:
    """Disentangled attention: content to content, content to distance, and distance to content."""
    (queries, keys, values), (distance_queries, distance_keys) = projected, distances
    index = buckets.expand(*queries.shape[:2], -1, -1)
    logits = queries @ keys.mT + (queries @ distance_keys.mT).gather(-1, index)
    logits = logits + (keys @ distance_queries.mT).gather(-1, index.mT).mT
    return (logits / math.sqrt(3 * queries.shape[-1]) + padding).softmax(-1) @ values
