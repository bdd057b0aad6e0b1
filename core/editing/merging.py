"""Sentences that were edited apart, as the history of one draft."""

from collections.abc import Sequence
from itertools import product
from typing import get_args

from core.editing.draft import Draft
from core.editing.loop import Belief, Edit, Op, Refinement, StopReason
from core.editing.trace import changed_ids

_WORST_FIRST: tuple[StopReason, ...] = ("max_rounds", "cycle", "unchanged")


def side_by_side(start: Draft, parts: Sequence[Refinement]) -> Refinement:
    """Each step holds that step of every part. The parts share out the tokens of `start`.

    Where `start` mixes the parts' tokens, the first reposition also gathers them. Those moves
    are marked as a rule's.
    """
    rounds = max(part.rounds for part in parts)
    stop_reason = min((part.stop_reason for part in parts), key=_WORST_FIRST.index)
    whole = Refinement([Edit("start", 0, start)], stop_reason, rounds)
    latest = [part.history[0] for part in parts]
    for number, op in product(range(1, rounds + 1), get_args(Op)[1:]):
        beliefs, own = dict[int, Belief](), set[int]()
        for i, part in enumerate(parts):
            for edit in (e for e in part.history if (e.round, e.op) == (number, op)):
                beliefs |= edit.beliefs
                own |= _touched(latest[i], edit) - edit.by_rule
                latest[i] = edit
        draft = tuple(token for edit in latest for token in edit.draft)
        if op == "delete":
            kept = set(draft)
            draft = tuple(token for token in whole.draft if token in kept)
        if draft != whole.draft:
            changed = changed_ids(whole.history[-1], Edit(op, number, draft))
            by_rule = set(changed) - own
            beliefs = {key: belief for key, belief in beliefs.items() if key not in by_rule}
            whole.history.append(Edit(op, number, draft, beliefs, by_rule))
    for number in range(rounds):
        keeps = (part.keep_probabilities[number] for part in parts if number < part.rounds)
        whole.keep_probabilities.append({key: p for each in keeps for key, p in each.items()})
    return whole


def _touched(before: Edit, edit: Edit) -> set[int]:
    """A new order can be explained by moving either of two tokens that pass each other."""
    if edit.op != "reposition":
        return set(changed_ids(before, edit))
    rank = {token.id: i for i, token in enumerate(before.draft)}
    order = [(token.id, rank.get(token.id, -1)) for token in edit.draft]
    passed = ((a, b) for i, a in enumerate(order) for b in order[i + 1 :] if a[1] > b[1])
    return {key for pair in passed for key, _ in pair}
