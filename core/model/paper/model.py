"""The paper's encoder, extractor and editor as one model."""

from collections.abc import Sequence

import numpy as np

from core.model.base import EditKSum, Source
from core.model.config import PaperConfig
from core.model.paper.network import PaperEditor, PaperEncoder
from core.model.paper.policy import PaperPolicy
from core.model.paper.pretrained import PretrainedEditor
from core.model.selection.keywords import ContentWords, Selector
from core.model.tensors import array
from core.text.article import Article


class PaperModel(EditKSum):
    config: PaperConfig

    def __init__(self, config: PaperConfig) -> None:
        super().__init__(config, (ContentWords if config.content_keywords else Selector)(config))
        self.encoder = PaperEncoder(config, self.backbone)
        self.editor = (PretrainedEditor if config.masked_lm else PaperEditor)(config, self.backbone)

    def read(self, articles: Sequence[Article]) -> list[Source]:
        states = self.encoder([article.words for article in articles])
        return list(map(Source, articles, states, (np.zeros((len(a), 0)) for a in articles)))

    def score_words(self, source: Source) -> np.ndarray:
        return array(self.encoder.informativeness(source.states).sigmoid()[:, None])

    def policy(self, source: Source, probabilities: np.ndarray, words: int) -> PaperPolicy:
        return PaperPolicy(self.editor, self.config, source.states)
