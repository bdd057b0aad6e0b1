"""The critic: an entailment model, adapted to tell a sound draft from a broken or a false one."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from core.device import chosen_device, uses_int8
from core.editing.draft import TAIL
from core.hub import locate
from core.loading import load_once
from core.model.backbone import SAMPLE
from core.model.config import CRITIC_FILE, CriticConfig, find_critic, read_critic_config
from core.model.deberta import Deberta
from core.model.int8 import quantize
from core.model.lora import adapt_layers
from core.model.tensors import load_weights, pad

# Its labels, each with the label of the entailment model that it starts from.
LABELS = {"ok": "entailment", "broken": "neutral", "false": "contradiction"}
MAX_PIECES = 254  # of a source, and of a draft

_JOINS = re.compile(rf" (?=[,.;:!?)%]|'s\b|n't\b)|(?<=[\w%]) {TAIL}|{TAIL}")


class Pieces(NamedTuple):
    """A source and its draft, as the critic reads them."""

    ids: np.ndarray
    # For each piece: 0 if the other side lacks it, 1 if that has it, and 2 if that has it after
    # the same piece; 3 more in the draft. This shows where words were cut, moved or written.
    marks: np.ndarray


class Critic(nn.Module):
    """Judges whether a draft is sound. `parameters()` leaves out its frozen model."""

    def __init__(self, config: CriticConfig) -> None:
        super().__init__()
        self.config, folder = config, Path(locate(config.backbone))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        frozen = Deberta(
            json.loads((folder / "config.json").read_bytes()),
            load_file(folder / "model.safetensors"),
        )
        self._frozen = (frozen,)  # in a tuple, so that it isn't taken for a submodule
        width, rows = frozen.table.embedding_dim, [frozen.labels[n] for n in LABELS.values()]
        self.lora = adapt_layers(frozen.layers[config.plain_layers :], config.rank)
        self.marks = nn.Embedding(6, width, _weight=torch.zeros(6, width))
        self.head = nn.Linear(width, len(LABELS))
        self.head.load_state_dict({k: v[rows] for k, v in frozen.classifier.state_dict().items()})
        if uses_int8():
            quantize(frozen.layers, lambda: self([self.read(SAMPLE.lower().split(), ["oslo"])]))

    def read(self, source: Sequence[str], draft: Sequence[str]) -> Pieces:
        """Both are words in `plain` spelling."""
        texts = (_JOINS.sub("", " ".join(words)) for words in (source, draft))
        first, second = (self.tokenizer.encode(text).ids for text in texts)  # [CLS] … [SEP]
        first, second = ([*ids[:-1][: MAX_PIECES + 1], ids[-1]] for ids in (first, second))
        marks = [0, *_shared(first, second), *(3 + mark for mark in _shared(second, first))]
        return Pieces(np.array(first + second[1:]), np.array(marks))

    def forward(self, batch: Sequence[Pieces]) -> Tensor:
        """The logits of the `LABELS`, (batch, 3)."""
        device = self.head.weight.device
        ids = pad([pieces.ids for pieces in batch], device, -1)
        marks = 3 * self.marks(pad([pieces.marks for pieces in batch], device))
        return self.head(self._frozen[0](ids, marks, self.lora)).float()

    @torch.no_grad()
    def judge(self, source: Sequence[str], draft: Sequence[str]) -> dict[str, float]:
        """Each label's probability. On a CPU, a batch's padding would cost what it saves."""
        [probabilities] = self([self.read(source, draft)]).softmax(-1).tolist()
        return dict(zip(LABELS, probabilities, strict=True))

    def move_to(self, device: torch.device) -> Self:
        self._frozen[0].to(device)
        return self.to(device)


def _shared(ids: Sequence[int], other: Sequence[int]) -> list[int]:
    """For each piece but the first, whether `other` has it, plus whether it has the pair."""
    pieces, pairs = set(other), set(pairwise(other))
    return [(pair[1] in pieces) + (pair in pairs) for pair in pairwise(ids)]


@load_once
def load_critic(name: str) -> Critic:
    folder = find_critic(name)
    critic = load_weights(Critic(read_critic_config(folder)), folder / CRITIC_FILE)
    return critic.move_to(chosen_device())
