"""Mask-Predict (Ghazvininejad et al. 2019) with the rewriter's backbone and token head.

The draft has a fixed length and starts as masks. Its first pass alone is one-shot parallel
decoding (Gu et al. 2018). The rewriter was trained to fill placeholders, and not for this loop.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from core.model.rewriter.body import Query
from core.model.rewriter.model import RewriterModel
from core.model.rewriter.passage import Item
from core.text.article import Article


class Guess(NamedTuple):
    item: Item
    probability: float  # when it was predicted
    made: int  # in which pass, counted from 0


MASK = Guess(Item(None), 0.0, -1)


@torch.no_grad()
def mask_predict(
    model: RewriterModel, sentence: Article, lengths: Sequence[int], passes: int
) -> list[list[list[Guess]]]:
    """For each length, the draft after each pass."""
    rewriter = model.rewriter
    prefix = rewriter.body.read([model.passages(sentence).of(0)])
    histories = [[[MASK] * length] for length in lengths]
    for number in range(passes):
        drafts = [mask_least_sure(history[-1], passes - number, passes) for history in histories]
        queries = [Query(0, False, tuple(guess.item for guess in d)) for d in drafts]
        scored = rewriter.tokens(rewriter(prefix, queries))
        for history, draft, (found, logits) in zip(histories, drafts, scored, strict=True):
            sure, best = (part.tolist() for part in logits.softmax(-1).max(-1))
            guesses = (
                Guess(Item(found.words[i], int(found.at[i])), probability, number)
                for i, probability in zip(best, sure, strict=True)
            )
            history.append([next(guesses) if guess is MASK else guess for guess in draft])
    return [history[1:] for history in histories]


def mask_least_sure(draft: Sequence[Guess], left: int, passes: int) -> list[Guess]:
    """Masks as large a share of the draft as is `left` of the passes, and one word at least."""
    doubted = sorted(range(len(draft)), key=lambda i: draft[i].probability)
    masked = doubted[: max(1, len(draft) * left // passes)]
    return [MASK if i in masked else guess for i, guess in enumerate(draft)]
