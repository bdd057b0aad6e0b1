"""The anchored model's keyword extractor: equation 2, told about sentences and clauses too."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from core.model.anchored.features import WORD_FEATURES, FeatureEmbedding
from core.model.anchored.links import LinkHead
from core.model.base import Source
from core.model.config import ExtractorConfig
from core.model.selection.keywords import EXTRACT, LINKS, ROLES, Selector
from core.model.tensors import array, pad


class Context(nn.Module):
    """Lets each word see its neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear(3 * width, width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        padded = F.pad(self.norm(words) * mask[..., None], (0, 0, 1, 1))
        around = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1)
        return words + F.gelu(self.mix(around))


class Extractor(nn.Module):
    def __init__(self, inputs: int, config: ExtractorConfig, selector: Selector) -> None:
        super().__init__()
        width = config.extractor_width
        self.project = nn.Linear(inputs, width)
        self.features = FeatureEmbedding(WORD_FEATURES, width, scale=3)
        self.likeness = nn.Linear(4, width)
        self.context = Context(width)
        self.words = nn.ModuleList(_attention(width) for _ in range(config.word_layers))
        self.sentence = nn.Linear(2 * width, width)
        self.sentences = nn.TransformerEncoder(
            _attention(width), 2, nn.LayerNorm(width), enable_nested_tensor=False
        )
        self.sentence_score = nn.Linear(width, 1)
        self.from_sentence = nn.Linear(width, width)
        self.from_clause = nn.Linear(width, width)
        self.hidden = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width))
        self.word_score = nn.Linear(width, 3)
        self.dropout = nn.Dropout1d(0.15)
        self.links = LinkHead(width) if selector.uses_links else None
        self.roles = nn.Linear(width, len(ROLES)) if selector.uses_roles else None

    def forward(self, sources: Sequence[Source]) -> Tensor:
        """(batch, words, columns): logits, but for a chain's columns, which are log-links."""
        device = self.project.weight.device
        states = pad([s.states for s in sources], device)
        sentence = pad([s.article.sentence for s in sources], device, -1)
        segment = pad([s.article.segment for s in sources], device, -1)
        mask = sentence >= 0

        words = self.project(states) + self.features(pad([s.features for s in sources], device))
        words = words + self.likeness(pad([_likeness(s) for s in sources], device))
        words = self.context(self._drop(words), mask)
        for layer in self.words:
            words = layer(words, src_key_padding_mask=~mask)

        sentences, member = _pool(words, sentence)  # (batch, sentences, width)
        weighted, _ = _pool(words * torch.sigmoid(words[..., :1]), sentence)
        sentences = self.sentence(torch.cat([sentences, 2 * weighted], -1))
        sentences = self.sentences(sentences, src_key_padding_mask=member.sum(1) == 0)
        clauses, clause_member = _pool(words, segment)

        around = member @ self.from_sentence(sentences) + clause_member @ self.from_clause(clauses)
        logits = self.word_score(F.relu(self.hidden(words) + around)).float()  # equation 2
        by_sentence = (member @ self.sentence_score(sentences)).float()
        logits = logits + F.pad(by_sentence, (EXTRACT, 0))
        if self.roles:  # What references teach about a sentence counts toward its role too.
            shared = by_sentence * by_sentence.new_tensor([1, 1, 0])
            return torch.cat([logits, shared + member @ self.roles(sentences)], -1)
        return torch.cat([logits, self.links(words, mask)], -1) if self.links else logits

    def probabilities(self, sources: Sequence[Source]) -> np.ndarray:
        scores = self.forward(sources)
        if not self.links:
            return array(scores.sigmoid())
        return array(torch.cat([scores[..., :LINKS].sigmoid(), scores[..., LINKS:].exp()], -1))

    def _drop(self, words: Tensor) -> Tensor:
        """Dropout of whole channels, which is far cheaper than a mask for every word."""
        return self.dropout(words.transpose(1, 2)).transpose(1, 2)


def _attention(width: int) -> nn.TransformerEncoderLayer:
    return nn.TransformerEncoderLayer(
        width, 4, 2 * width, 0.1, "gelu", batch_first=True, norm_first=True
    )


def _pool(words: Tensor, group: Tensor) -> tuple[Tensor, Tensor]:
    """Each group's mean, (batch, groups, width), and membership, (batch, words, groups)."""
    numbers = torch.arange(int(group.max()) + 1, device=group.device)
    member = (group[..., None] == numbers).to(words.dtype)
    return member.transpose(1, 2) @ words / member.sum(1).clamp_min(1)[..., None], member


def _likeness(source: Source) -> Tensor:
    """Cosines of each word, and of its sentence, with the whole article and with its opening."""
    last = source.states[:, source.states.shape[1] // 2 :]
    sentence = torch.as_tensor(source.article.sentence, device=last.device)
    sums = last.new_zeros(len(source.article.sentences), last.shape[1]).index_add(0, sentence, last)
    topics = F.normalize(torch.stack([sums.sum(0), last[:60].sum(0)]), dim=-1).T
    cosines = [F.normalize(last, dim=-1) @ topics, (F.normalize(sums, dim=-1) @ topics)[sentence]]
    return 4 * torch.cat(cosines, -1).float() - 2
