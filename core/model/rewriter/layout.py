"""Where a draft's tokens stand in its passage. These positions are the heads' only features."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.model.rewriter.passage import Items, Passage

MAX_RUN = 12  # words that one slot copies from beside each neighbour in a round
NEAR = 4  # distances beyond this are not told apart
DISTANCES = 2 * NEAR + 2  # -NEAR to NEAR, and UNRELATED
UNRELATED = DISTANCES - 1

EDGE, COPIED, BORROWED, INFLECTED, WRITTEN = range(5)  # what a token or a candidate is


def bucket(distance: np.ndarray, related: np.ndarray | bool = True) -> np.ndarray:
    return np.where(related, distance.clip(-NEAR, NEAR) + NEAR, UNRELATED)


class Candidates(NamedTuple):
    """The words that a placeholder may become: the passage's, their forms, and writable ones."""

    words: list[str]
    at: np.ndarray  # as in `Item`
    kind: np.ndarray

    @classmethod
    def of(cls, passage: Passage) -> "Candidates":
        writable = passage.wording.writable
        at = [*range(len(passage.words)), *passage.forms.values(), *[-1] * len(writable)]
        sizes = passage.sentence.start, len(passage.sentence), len(passage.forms), len(writable)
        kind = np.repeat([BORROWED, COPIED, INFLECTED, WRITTEN], sizes)
        return cls([*passage.words, *passage.forms, *writable], np.array(at), kind)


class Layout:
    """Arrays have an entry for a begin token, for each of the draft's, and for an end token.

    Begin stands just before the sentence, and end just after it.
    """

    def __init__(self, passage: Passage, items: Items) -> None:
        self.passage, self.items, sentence = passage, items, passage.sentence
        inner = np.array([item.at for item in items], int)
        self.at = np.r_[sentence.start - 1, inner, sentence.stop]
        own = len(passage.spans) - 1
        self.span = np.r_[own, np.where(inner < 0, -1, np.array(passage.span)[inner]), own]
        self.kind = np.array([EDGE, *(self._kind(*item) for item in items), EDGE])
        # Whether the draft has that word, or it is banned. Either way it can't be copied.
        self.held = np.array([word in passage.banned for word in passage.words])
        self.held[inner[inner >= 0]] = True

    def _kind(self, word: str | None, at: int) -> int:
        if at < 0:
            return WRITTEN
        if word != self.passage.words[at]:
            return INFLECTED
        return COPIED if at in self.passage.sentence else BORROWED

    def distances(self) -> np.ndarray:
        """(tokens + 2, tokens + 2): how far the second stands from the first in the passage."""
        related = (self.span[:, None] == self.span) & (self.span >= 0)
        return bucket(self.at - self.at[:, None], related)

    @cached_property
    def beside(self) -> np.ndarray:
        """(slots, 2, MAX_RUN + 1): the passage's words after a slot's left token and before its
        right one, nearest first; -1 where their span has ended."""
        steps = np.arange(1, MAX_RUN + 2)
        at = np.stack([self.at[:-1, None] + steps, self.at[1:, None] - steps], 1)
        spans = np.stack([self.span[:-1], self.span[1:]], 1)[..., None]
        inside = (at >= 0) & (at < len(self.held))
        return np.where(inside & (np.array(self.passage.span)[at * inside] == spans), at, -1)

    @cached_property
    def room(self) -> np.ndarray:
        """(slots, 2): how many of `beside` can be copied before one that the draft has."""
        free = (self.beside >= 0) & ~self.held[self.beside]
        return free[..., :MAX_RUN].cumprod(-1).sum(-1)

    @cached_property
    def gap(self) -> np.ndarray:
        """(slots,): the passage's words between the two tokens; -1 unless all are unused."""
        size = np.diff(self.at) - 1
        used = np.r_[0, self.held.cumsum()]
        between = used[self.at[1:].clip(0)] - used[(self.at[:-1] + 1).clip(0)]
        joined = (self.span[:-1] == self.span[1:]) & (self.span[1:] >= 0)
        return np.where(joined & (size >= 0) & (between == 0), size, -1)

    def offsets(self, candidates: Candidates) -> np.ndarray:
        """(placeholders, candidates, 2): how far each candidate is from continuing the nearest
        placed token on the left, and on the right."""
        placed = np.flatnonzero(self.span >= 0)
        opened = np.array([i for i, item in enumerate(self.items, 1) if item.word is None], int)
        after = np.searchsorted(placed, opened)
        nearest = np.stack([placed[after - 1], placed[after]], -1)
        expected = (self.at[nearest] + opened[:, None] - nearest)[:, None]
        spans = np.where(candidates.at < 0, -1, np.array(self.passage.span)[candidates.at])
        related = spans[:, None] == self.span[nearest][:, None]
        return bucket(candidates.at[:, None] - expected, related)
