"""The paper's editor on a masked language model. The equations stay; their start is better.

The special tokens are the backbone's own, and equation 8's matrix is its pretrained head.
"""

import torch
from torch import Tensor

from core.model.adapters import FeedForwardAdapter
from core.model.backbone import Backbone
from core.model.config import PaperConfig
from core.model.paper.network import Decoded, PaperEditor

SKIP = 0.3  # of e_i that is added to h_i, so that an untrained equation 6 leaves a draft alone
DELETION_SCALE = 8  # lets e_0 grow to the size of the other embeddings in a few steps


class PretrainedEditor(PaperEditor):
    biases: Tensor

    def __init__(self, config: PaperConfig, backbone: Backbone) -> None:
        super().__init__(config, backbone)
        self.special.data = backbone.table[backbone.special_ids].detach().cpu().clone()
        self.special.requires_grad_(False)
        self.to_word = FeedForwardAdapter(backbone.width, config.feed_forward)
        firsts = [pieces[0] for pieces in backbone.pieces(config.vocabulary)]
        self.vocabulary = backbone.embed(config.vocabulary)
        self.register_buffer("biases", backbone.model.biases[firsts].detach(), persistent=False)
        with torch.no_grad():  # With equal queries and keys, a token first attends to its own word.
            for adapter, key_values in zip(self.adapters, self.key_values, strict=True):
                queries = adapter.get_parameter("query.1.weight").mul_(2)
                key_values.get_parameter("weight")[: config.width] = queries

    def finish(self, hidden: Tensor) -> Tensor:
        """The pretrained head wants the last layer's states as they are."""
        return hidden

    def empty(self) -> Tensor:
        return DELETION_SCALE * self.deletion

    def reposition(self, decoded: Decoded) -> Tensor:
        return super().reposition(self._with_skip(decoded))

    def placeholders(self, decoded: Decoded) -> Tensor:
        return super().placeholders(self._with_skip(decoded))

    def tokens(self, hidden: Tensor) -> Tensor:
        predicted = self.backbone.model.predict(self.to_word(hidden))
        return (predicted @ self.vocabulary.T).float() + self.biases + 10 * self.prior

    def _with_skip(self, decoded: Decoded) -> Decoded:
        return decoded._replace(hidden=self.norm(decoded.hidden) + SKIP * decoded.embedded)
