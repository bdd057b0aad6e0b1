"""The anchored editor for headlines, which may write only a headline's forms of source words.

"announced" allows "announces", "will" allows "to", and "United Nations" allows "UN".
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from core.model.anchored.decoder import EncoderAdapter
from core.model.anchored.features import VALUES, FeatureEmbedding
from core.model.anchored.heads import AnchoredEditor, FillHead
from core.model.anchored.layout import Layout
from core.model.backbone import Backbone
from core.model.base import Source
from core.model.config import AnchoredConfig
from core.model.tensors import IMPOSSIBLE, pad
from core.text.english.headline_forms import headline_forms, present_forms
from core.text.words import fold


class HeadlineAdapter(EncoderAdapter):
    """Marks the verbs whose present tense the editor can write, so that it deletes no others."""

    def __init__(self, config: AnchoredConfig, backbone: Backbone) -> None:
        super().__init__(config, backbone)
        self.known = frozenset(config.vocabulary)
        self.forms = FeatureEmbedding(1, config.width, scale=10)

    def embed(self, sources: Sequence[Source], device: torch.device) -> Tensor:
        counts = [np.array([[self._count(word)] for word in s.article.words]) for s in sources]
        return super().embed(sources, device) + self.forms(pad(counts, device))

    def _count(self, word: str) -> int:
        return sum(form in self.known for form in present_forms(fold(word), self.known))


class HeadlineFillHead(FillHead):
    singular: Tensor

    def __init__(self, config: AnchoredConfig, backbone: Backbone) -> None:
        super().__init__(config, backbone)
        self.writes_freely = False
        self.indices = {word: i for i, word in enumerate(config.vocabulary)}
        self.kinship = FeatureEmbedding(1, 1, scale=30)  # embeds `_origins`; checkpoints name it so
        # Agreement with the subject, which the tied embeddings hardly show.
        self.number = nn.Linear(config.width, 1)
        singular = torch.tensor([3.0 * word.endswith("s") for word in config.vocabulary])
        self.register_buffer("singular", singular, persistent=False)

    def write(self, hidden: Tensor, layout: Layout, tokens: list[int]) -> Tensor:
        logits = super().write(hidden, layout, tokens) + self.number(hidden).float() * self.singular
        origins = torch.as_tensor(self._origins(layout, tokens), device=hidden.device)
        logits = logits + self.kinship(origins[..., None])[..., 0]
        return logits.masked_fill(origins == 0, IMPOSSIBLE)

    def _origins(self, layout: Layout, tokens: list[int]) -> np.ndarray:
        """(tokens, vocabulary): a code for where the source word of each form stands.

        It says how near that word is to the placeholder's neighbours, and whether the draft has
        it already. It is 0 for a word that is no form of a source word.
        """
        origins = np.zeros((len(tokens), len(self.prior)), np.int8)
        anchors = np.flatnonzero(layout.anchored)
        bounds = np.r_[-1, layout.positions[anchors], len(layout.held)]
        after = anchors.searchsorted(tokens)
        lefts, rights = bounds[after], bounds[after + 1]
        words = [fold(word) for word in layout.article.words]
        for position, (word, following) in enumerate(pairwise([*words, ""])):
            between = (lefts < position) & (position < rights)
            near = (abs(position - lefts) <= 3) + 2 * (abs(position - rights) <= 2)
            where = 1 + near + 4 * between + 8 * (not layout.held[position])
            for plural, form in enumerate(headline_forms(word, following, self.indices)):
                if (i := self.indices.get(form)) is not None:
                    code = np.minimum(2 * where - plural, VALUES - 1)
                    origins[:, i] = np.maximum(origins[:, i], code)
        return origins


class HeadlineEditor(AnchoredEditor):
    memory_type, fill_type = HeadlineAdapter, HeadlineFillHead
