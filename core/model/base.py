"""What every design of the model offers to the summariser and the trainer."""

from collections.abc import Sequence, Set
from typing import NamedTuple, Protocol, Self

import numpy as np
import torch
from torch import Tensor, nn

from core.editing.draft import Content, Draft
from core.editing.loop import Policy, Refinement, refine
from core.editing.trace import SentenceCheck
from core.model.backbone import load_backbone
from core.model.config import ModelConfig
from core.model.selection.constraints import UNCONSTRAINED, Constraints
from core.model.selection.keywords import Selector
from core.text.article import Article
from core.text.detokenize import detokenize


class Source(NamedTuple):
    """An article after the encoder's one pass."""

    article: Article
    states: Tensor  # (words, layers read × backbone width)
    features: np.ndarray  # (words, columns), for a design that has word features
    whole: Article | None = None  # what `states` are of, if the words of `article` were then split


class Task(NamedTuple):
    words: int  # the length to aim at
    max_rounds: int
    check: bool = True  # for a design that can refuse its own drafts
    constraints: Constraints = UNCONSTRAINED  # for one that can pin and ban words


class Edited(NamedTuple):
    run: Refinement  # that becomes the trace
    passes: int  # of the decoder, in all
    checks: Sequence[SentenceCheck] = ()
    notes: Sequence[str] = ()
    unwritable: Set[int] = frozenset()  # sentences that a rule had to cut a banned word from


class ModelPolicy(Policy, Protocol):
    passes: int  # of the decoder, so far


class EditKSum(nn.Module):
    """Read, score the words, select keywords, edit. Call the methods without gradients."""

    def __init__(self, config: ModelConfig, selector: Selector) -> None:
        super().__init__()
        self.config, self.selector = config, selector
        self.backbone = load_backbone(config.backbone, config.depth, config.masked_lm)

    def read(self, articles: Sequence[Article]) -> list[Source]:
        """The encoder's one pass."""
        raise NotImplementedError

    def score_words(self, source: Source) -> np.ndarray:
        """The extractor's probabilities, (words, columns), as `selector` takes them."""
        raise NotImplementedError

    def policy(self, source: Source, probabilities: np.ndarray, words: int) -> ModelPolicy:
        """The heads as a policy of the refinement loop, for a summary of about `words` words."""
        raise NotImplementedError

    def edit(self, source: Source, probabilities: np.ndarray, draft: Draft, task: Task) -> Edited:
        """Refine the draft."""
        policy = self.policy(source, probabilities, task.words)
        return Edited(refine(draft, policy, task.max_rounds), policy.passes)

    def spell(self, article: Article, draft: Sequence[Content]) -> str:
        return detokenize(article, draft)

    def move_to(self, device: torch.device) -> Self:
        self.backbone.model.to(device)
        return self.to(device)
