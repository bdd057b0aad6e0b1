"""A backbone that keeps its pretrained head, which predicts the word behind a mask."""

from functools import cache

from torch import Tensor

from core.model.backbone import Backbone
from core.model.bert import Bert


class MaskedLM(Backbone):
    """A frozen DistilBERT. A piece's logit is `predict(h) · its embedding + its bias`."""

    model: Bert
    has_head = True

    def predict(self, hidden: Tensor) -> Tensor:
        """The last layer's states, (..., width), in the space of the word embeddings."""
        return self.model.predict(hidden)

    @property
    def biases(self) -> Tensor:
        return self.model.biases

    @property
    def special_ids(self) -> list[int]:
        """[CLS], [SEP] and [MASK]: a draft's begin, its end and a placeholder."""
        return [self.special[role] for role in ("cls", "sep", "mask")]


@cache
def load_masked_lm(name: str, depth: int) -> MaskedLM:
    return MaskedLM(name, depth)
