"""A batch under the one loop, and its sentences side by side."""

import random

import pytest
from trace_checks import assert_true_trace

from core.editing.draft import contents_of, start_draft
from core.editing.loop import refine, refine_batch
from core.editing.merging import side_by_side
from core.editing.oracle import Oracle
from core.editing.trace import Trace, record_steps


class Oracles:
    """An oracle for each draft of a batch. It notes which drafts each round was shown."""

    def __init__(self, targets):
        self.oracles, self.shown = list(map(Oracle, targets)), []

    def reposition(self, drafts):
        self.shown.append(list(drafts))
        return [self.oracles[place].reposition(draft) for place, draft in drafts.items()]

    def placeholders(self, drafts):
        return [self.oracles[place].placeholders(draft) for place, draft in drafts.items()]

    def fill(self, drafts):
        return [self.oracles[place].fill(draft) for place, draft in drafts.items()]


def edited(seed, mixed):
    """A starting draft, and the refinements of its three sentences toward random targets."""
    rng = random.Random(seed)
    owners = rng.choices(range(3), k=rng.randrange(14))
    owners = owners if mixed else sorted(owners)
    start = start_draft((rng.choice("abcde"), None) for _ in owners)
    drafts = [tuple(t for t, o in zip(start, owners, strict=True) if o == n) for n in range(3)]
    targets = [rng.choices("abcde", k=rng.randrange(6)) for _ in drafts]
    return start, drafts, targets, refine_batch(drafts, Oracles(targets))


def as_trace(whole):
    summary = " ".join(token.text for token in whole.draft)
    steps = record_steps(whole.history, [])
    return Trace(
        model="oracle",
        text="",
        steps=steps,
        summary=summary,
        rounds=whole.rounds,
        stop_reason=whole.stop_reason,
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_batch_edits_each_draft_as_it_would_be_alone(seed):
    _, drafts, targets, parts = edited(seed, mixed=False)
    for draft, target, part in zip(drafts, targets, parts, strict=True):
        alone = refine(draft, Oracle(target))
        assert (part.rounds, part.stop_reason) == (alone.rounds, alone.stop_reason)
        steps = [[(e.op, contents_of(e.draft)) for e in each.history] for each in (part, alone)]
        assert steps[0] == steps[1]


def test_a_draft_that_has_settled_is_not_shown_again():
    policy = Oracles(["a", "ab"])
    refine_batch([start_draft([("a", None)])] * 2, policy)
    assert policy.shown == [[0, 1], [1]]


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("mixed", [False, True])
def test_side_by_side_the_sentences_make_one_true_trace(seed, mixed):
    start, _, targets, parts = edited(seed, mixed)
    trace = as_trace(side_by_side(start, parts))
    assert_true_trace(trace)
    assert trace.summary.split() == sum(targets, [])
    own, by_rule = trace.edit_counts(), trace.edit_counts(by_rule=True)
    apart = [as_trace(part).edit_counts() for part in parts]
    for kind in own.keys() - ({"moved"} if mixed else set()):
        assert (own[kind], by_rule[kind]) == (sum(counts[kind] for counts in apart), 0)


def test_gathering_mixed_sentences_is_a_rule_s_move():
    a, x, b, y = start = start_draft((word, None) for word in "axby")
    trace = as_trace(side_by_side(start, refine_batch([(a, b), (x, y)], Oracles(["ab", "xy"]))))
    assert trace.summary == "a b x y"
    assert (trace.edit_counts()["moved"], trace.edit_counts(by_rule=True)["moved"]) == (0, 1)
