"""A model whose keywords come from this project's extractor, on a frozen encoder's states."""

from collections.abc import Sequence

import numpy as np

from core.model.anchored.extractor import Extractor
from core.model.anchored.features import word_features
from core.model.base import EditKSum, Source
from core.model.config import ExtractorConfig
from core.model.selection.keywords import Selector
from core.text.article import Article


class ExtractingModel(EditKSum):
    def __init__(self, config: ExtractorConfig, selector: Selector) -> None:
        super().__init__(config, selector)
        self.extractor = Extractor(
            len(config.encoder_layers) * self.backbone.width, config, selector
        )

    def read(self, articles: Sequence[Article]) -> list[Source]:
        # A cased encoder would break a text in capitals into single letters.
        texts = [[w.lower() for w in a.words] if a.text.isupper() else a.words for a in articles]
        states = self.backbone.encode(texts, self.config.encoder_layers, self.config.window)
        return list(map(Source, articles, states, map(word_features, articles)))

    def score_words(self, source: Source) -> np.ndarray:
        return self.extractor.probabilities([source])[0]
