"""The Levenshtein oracle with reposition: the cheapest edit from a draft to a target.

An insertion, a deletion and a move cost 1 each. A longest common subsequence stays where
it is; any other token that the target still wants is moved, which is cheaper than
deleting and inserting it; the rest is deleted or inserted.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise

from core.editing.draft import Content, Draft, start_draft
from core.editing.loop import Filling, Refinement, Reposition, refine
from core.editing.moves import longest_rising
from core.editing.trace import Trace, plain_trace
from core.errors import InputError

MAX_WORDS = 1000  # a side; the alignment is quadratic when most words are the same


def align(draft: Sequence[Hashable], target: Sequence[Hashable]) -> list[int | None]:
    """For each draft token, its index in the target, or None if it is to be deleted."""
    positions: dict[Hashable, list[int]] = defaultdict(list)
    for j in reversed(range(len(target))):
        positions[target[j]].append(j)
    pairs = [(i, j) for i, word in enumerate(draft) for j in positions[word]]
    staying = dict(pairs[k] for k in longest_rising([j for _, j in pairs]))
    taken = set(staying.values())
    spare = {word: [j for j in js if j not in taken] for word, js in positions.items()}
    return [
        staying[i] if i in staying else spare[word].pop() if spare[word] else None
        for i, word in enumerate(draft)
    ]


def kept_in_order(positions: Sequence[int | None]) -> list[int]:
    """Given an alignment, the indices of the tokens that stay, in the target's order."""
    return [i for _, i in sorted((at, i) for i, at in enumerate(positions) if at is not None)]


def missing_words(positions: Sequence[int | None], length: int) -> list[int]:
    """How many of a target's `length` words then belong in each slot."""
    bounds = [-1, *sorted(at for at in positions if at is not None), length]
    return [after - before - 1 for before, after in pairwise(bounds)]


class Oracle:
    """The policy that knows the target. It reaches it in one round."""

    def __init__(self, target: Sequence[str]) -> None:
        self.target: Sequence[Content] = [(word, None) for word in target]

    def reposition(self, draft: Draft) -> Reposition:
        return Reposition(kept_in_order(self._align(draft)))

    def placeholders(self, draft: Draft) -> list[int]:
        return missing_words(self._align(draft), len(self.target))

    def fill(self, draft: Draft) -> dict[int, Filling]:
        return {i: Filling(*self.target[i]) for i, t in enumerate(draft) if t.text is None}

    def _align(self, draft: Draft) -> list[int | None]:
        return align([token.text for token in draft], [word for word, _ in self.target])


class SourceOracle(Oracle):
    """For a target of source words, where a word counts only at its own source position."""

    def __init__(self, target: Sequence[Content]) -> None:
        self.target = target

    def _align(self, draft: Draft) -> list[int | None]:
        return align([token.source for token in draft], [source for _, source in self.target])


def copy_by_rule(draft: Draft, target: Sequence[Content], first_id: int) -> Refinement:
    """One round of the oracle's edits to a target of source words, marked as a rule's."""
    made = refine(draft, SourceOracle(target), max_rounds=1, first_id=first_id)
    every = {token.id for edit in made.history for token in edit.draft}
    history = [replace(edit, by_rule=every) for edit in made.history]
    return replace(made, history=history, stop_reason="unchanged")


def oracle_trace(draft: Sequence[str], target: Sequence[str]) -> Trace:
    if max(len(draft), len(target)) > MAX_WORDS:
        raise InputError(f"The oracle takes at most {MAX_WORDS:,} words on each side.")
    run = refine(start_draft((word, None) for word in draft), Oracle(target))
    return plain_trace(run, "oracle", " ".join(draft))
