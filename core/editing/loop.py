"""The refinement loop. The model and the oracle are two policies under it."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple, Protocol

from core.editing.draft import Draft, add_placeholders, contents_of, delete, fill, reposition

MAX_ROUNDS = 10

Op = Literal["start", "delete", "reposition", "placeholder", "fill"]
StopReason = Literal["unchanged", "cycle", "max_rounds"]


class Belief(NamedTuple):
    """How sure a policy was of a choice, and what it would have chosen next."""

    probability: float
    runners_up: Sequence[tuple[str, float]] = ()


class Reposition(NamedTuple):
    """The indices of the tokens to keep, in their new order; the others are deleted.

    A probability is None where a rule decided.
    """

    order: Sequence[int]
    keep_probabilities: Sequence[float | None] = ()  # one for each token of the draft
    order_probabilities: Sequence[float | None] = ()  # one for each entry of `order`


class Filling(NamedTuple):
    text: str
    source: int | None = None
    belief: Belief | None = None


class Policy(Protocol):
    """The three decisions of a round, asked for in this order."""

    def reposition(self, draft: Draft) -> Reposition: ...

    def placeholders(self, draft: Draft) -> Sequence[int]:
        """How many to open in each of the `len(draft) + 1` slots."""

    def fill(self, draft: Draft) -> Mapping[int, Filling]:
        """A word for the index of each placeholder."""


class BatchPolicy(Protocol):
    """The same decisions for several drafts at once. Each draft goes by its place in the batch."""

    def reposition(self, drafts: Mapping[int, Draft]) -> Sequence[Reposition]: ...

    def placeholders(self, drafts: Mapping[int, Draft]) -> Sequence[Sequence[int]]: ...

    def fill(self, drafts: Mapping[int, Draft]) -> Sequence[Mapping[int, Filling]]: ...


@dataclass(frozen=True)
class Edit:
    """The draft after one step, with the policy's belief in each change, by token id."""

    op: Op
    round: int
    draft: Draft
    beliefs: Mapping[int, Belief] = field(default_factory=dict)
    by_rule: Set[int] = frozenset()  # the ids of the tokens that a rule edited, and not the model


@dataclass
class Refinement:
    """One draft's way through the loop."""

    history: list[Edit]
    stop_reason: StopReason = "max_rounds"
    rounds: int = 0
    keep_probabilities: list[dict[int, float]] = field(default_factory=list)  # a round, by id

    @property
    def draft(self) -> Draft:
        return self.history[-1].draft

    @property
    def next_id(self) -> int:
        return max((token.id + 1 for edit in self.history for token in edit.draft), default=0)

    def record(self, op: Op, draft: Draft, beliefs: Mapping[int, Belief]) -> None:
        """A step that changes nothing is left out."""
        if draft != self.draft:
            self.history.append(Edit(op, self.rounds, draft, beliefs))


def refine_batch(
    drafts: Sequence[Draft], policy: BatchPolicy, max_rounds: int = MAX_ROUNDS, first_id: int = 0
) -> list[Refinement]:
    """Edit until a round changes nothing, an earlier draft comes back, or rounds run out.

    Each draft stops on its own, and is not shown to the policy again. New tokens get ids
    from `first_id` on.
    """
    ids = count(max([first_id, *(token.id + 1 for draft in drafts for token in draft)]))
    refinements = [Refinement([Edit("start", 0, draft)]) for draft in drafts]
    seen = [[contents_of(draft)] for draft in drafts]
    going = dict(enumerate(refinements))
    for _ in range(max_rounds):
        if going:
            _round(going, policy, ids)
        for place, each in list(going.items()):
            if (reached := contents_of(each.draft)) in seen[place]:
                each.stop_reason = "unchanged" if reached == seen[place][-1] else "cycle"
                del going[place]
            seen[place].append(reached)
    return refinements


def _round(going: Mapping[int, Refinement], policy: BatchPolicy, ids: Iterator[int]) -> None:
    """Reposition, which also deletes; then open placeholders; then fill them."""
    answers = policy.reposition({place: each.draft for place, each in going.items()})
    for each, (order, keep, placed) in zip(going.values(), answers, strict=True):
        before, each.rounds = each.draft, each.rounds + 1
        keeps = {t.id: p for t, p in zip(before, keep, strict=False) if p is not None}
        each.keep_probabilities.append(keeps)
        each.record("delete", delete(before, order), {i: Belief(1 - p) for i, p in keeps.items()})
        draft = reposition(before, order, ids)
        sure = {t.id: Belief(p) for t, p in zip(draft, placed, strict=False) if p is not None}
        each.record("reposition", draft, sure)

    opened = {}
    slots = policy.placeholders({place: each.draft for place, each in going.items()})
    for (place, each), counts in zip(going.items(), slots, strict=True):
        if any(counts):
            opened[place] = add_placeholders(each.draft, counts, ids)
            each.record("placeholder", opened[place], {})

    for (place, draft), words in zip(opened.items(), policy.fill(opened), strict=True):
        sure = {draft[i].id: word.belief for i, word in words.items() if word.belief}
        contents = {i: (word.text, word.source) for i, word in words.items()}
        going[place].record("fill", fill(draft, contents), sure)


def refine(
    draft: Draft, policy: Policy, max_rounds: int = MAX_ROUNDS, first_id: int = 0
) -> Refinement:
    """The loop on one draft."""
    return refine_batch([draft], _OneByOne(policy), max_rounds, first_id)[0]


class _OneByOne(NamedTuple):
    policy: Policy

    def reposition(self, drafts: Mapping[int, Draft]) -> list[Reposition]:
        return [self.policy.reposition(draft) for draft in drafts.values()]

    def placeholders(self, drafts: Mapping[int, Draft]) -> list[Sequence[int]]:
        return [self.policy.placeholders(draft) for draft in drafts.values()]

    def fill(self, drafts: Mapping[int, Draft]) -> list[Mapping[int, Filling]]:
        return [self.policy.fill(draft) for draft in drafts.values()]
