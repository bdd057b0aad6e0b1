"""Training the critic on labelled drafts."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from core.errors import InputError
from core.model.critic import LABELS, Critic, Pieces
from core.text.language import WORDING
from core.training.corpora import Pair
from core.training.objective import Objective
from core.training.rewriter.pairs import plain_words, sentence_passage

AT_ONCE = 16  # drafts, in validation


@dataclass
class LabelledDraft:
    pieces: Pieces
    label: int

    def __len__(self) -> int:
        return len(self.pieces.ids)


def labelled_draft(pair: Pair, critic: Critic) -> LabelledDraft:
    """A row's summary is the draft of its text. Without a `label` it is a sound one."""
    if (label := pair.columns.get("label", "ok")) not in list(LABELS):
        raise InputError(f"A draft's label is {label!r}, but it takes {', '.join(LABELS)}.")
    draft = plain_words(pair.reference)
    source = sentence_passage(pair, WORDING[critic.config.language], common=()).support(draft)
    return LabelledDraft(critic.read(source, draft), list(LABELS).index(label))


class CriticObjective(Objective[Critic, LabelledDraft]):
    stage = "critic"
    near_tie = 2.0

    def __init__(self, critic: Critic) -> None:
        super().__init__(critic, critic)

    def forward(self, batch: Sequence[LabelledDraft], rng: random.Random) -> dict[str, Tensor]:
        logits = self.model([draft.pieces for draft in batch])
        labels = torch.tensor([draft.label for draft in batch], device=logits.device)
        return {"label": F.cross_entropy(logits, labels)}

    @torch.no_grad()
    def validate(self, examples: Sequence[LabelledDraft]) -> dict[str, float]:
        """At the critic's threshold, in percent."""
        drafts = sorted(examples, key=len)
        batches = (drafts[at : at + AT_ONCE] for at in range(0, len(drafts), AT_ONCE))
        logits = torch.cat([self.model([draft.pieces for draft in batch]) for batch in batches])
        passes = logits.softmax(-1)[:, 0].cpu() >= self.model.config.threshold
        sound = torch.tensor([draft.label == 0 for draft in drafts])
        return {
            "faulty drafts refused": 100 * float((~passes & ~sound).sum() / max(1, sum(~sound))),
            "sound drafts passed": 100 * float((passes & sound).sum() / max(1, sum(sound))),
        }
