"""A backbone that keeps its pretrained head, which predicts the word behind a mask."""

from collections.abc import Sequence
from functools import cache

from torch import Tensor
from torch.nn import functional as F

from core.model.backbone import Backbone
from core.model.bert import Bert


class MaskedLM(Backbone):
    """A frozen DistilBERT. A piece's logit is `predict(h) · its embedding + its bias`."""

    model: Bert
    has_head = True

    def predict(self, hidden: Tensor) -> Tensor:
        """The last layer's states, (..., width), in the space of the word embeddings."""
        return self.model.predict(hidden)

    def logits(self, predicted: Tensor, words: Sequence[Sequence[int]]) -> Tensor:
        """(masks, words): for each word, the mean logit of its pieces."""
        flat, offsets = self.bags(words)
        biases = F.embedding_bag(flat, self.biases[:, None], offsets).T
        return (predicted @ F.embedding_bag(flat, self.table, offsets).T).float() + biases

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
