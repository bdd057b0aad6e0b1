"""The anchored model's examples: each article with its targets and its cached encoder states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from core.device import has_bf16, training_device
from core.model.anchored.features import word_features
from core.model.backbone import Backbone
from core.model.base import Source
from core.model.config import ModelConfig
from core.model.selection.reference import Reference
from core.text.article import Article
from core.text.body import read_body
from core.text.boilerplate import find_boilerplate
from core.training.anchored.targets import Targets
from core.training.cache import StateCache
from core.training.corpora import Pair
from core.training.examples import Example, cached, common_words, shards


@dataclass
class AnchoredExample(Example):
    features: np.ndarray
    targets: Targets
    states: StateCache
    row: int  # of `states`
    roles: np.ndarray | None = None  # (sentences, ROLES), of a text with labelled sentences

    def source(self) -> Source:
        return Source(self.article, self.states[self.row][: len(self.article)], self.features)


def prepare(
    make_targets: Callable[[Reference], Targets],
    pairs: Sequence[Pair],
    config: ModelConfig,
    max_words: int,
) -> list[AnchoredExample]:
    def make(pair: Pair, limit: int) -> tuple[Article, np.ndarray, Targets]:
        reference = Reference(pair.text, pair.reference, config.language, limit)
        features = word_features(reference.whole)[: len(reference.article)].copy()
        return reference.article, features, make_targets(reference)

    # A copy of the backbone, because half precision would spoil the shared one.
    backbone, device = Backbone(config.backbone, config.depth), training_device()
    backbone.model.to(device, torch.bfloat16 if has_bf16(device) else torch.float32)
    examples = []
    for shard in shards(pairs, max_words):
        words = [_words(pair.text)[:limit] for pair, limit in shard]
        states = StateCache(backbone, words, config.encoder_layers, config.window)
        for row, (article, features, targets) in enumerate(cached(make, shard, config)):
            reference = shard[row][0].reference
            examples.append(AnchoredExample(article, reference, features, targets, states, row))
    return examples


def _words(text: str) -> list[str]:
    return [word.text for word in read_body(text, find_boilerplate(text)).words]


def vocabulary(examples: Sequence[AnchoredExample], size: int) -> list[str]:
    """The words that the editor most often can't copy."""
    tokens = (token for example in examples for token in example.targets.summary)
    return common_words((text for text, position in tokens if position is None), size)
