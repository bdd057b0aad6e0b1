"""The recorded examples are what the shipped checkpoints do today."""

import pytest

from app.tabs.summarize.examples import EXAMPLES
from core.summarizers import catalogue

STALE = "the recording is stale: run `make examples`"
NOISE = 0.02  # in a score or a probability, between CPUs


def decisions(trace):
    """All but the timing and the floats. Near-ties in rank may fall either way."""
    drafts = [[(t.text or "", t.start or 0) for t in step.tokens] for step in trace.steps]
    moves = [i for i, step in enumerate(trace.steps) if step.op == "reposition"]
    ranked = moves[0] if moves else 0
    return {
        **trace.model_dump(exclude={"seconds", "keywords", "steps"}),
        "steps": [(step.op, step.round) for step in trace.steps],
        "drafts": [sorted(draft) if i < ranked else draft for i, draft in enumerate(drafts)],
    }


def floats(trace):
    found = {("keyword", keyword.start): keyword.score for keyword in trace.keywords}
    for i, step in enumerate(trace.steps):
        sure = sorted(c.probability for c in step.changes if c.probability is not None)
        found |= {(i, rank): probability for rank, probability in enumerate(sure)}
    return found


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_the_recording_is_fresh(example):
    if example.model not in catalogue.editors():
        assert not example.recording.exists(), STALE
        pytest.skip(f"there is no checkpoint {example.model}")
    assert example.recording.exists(), STALE
    recorded, live = example.recorded(), example.run()
    assert decisions(recorded) == decisions(live), STALE
    assert floats(recorded) == pytest.approx(floats(live), abs=NOISE), STALE


def test_the_opening_examples_own_model_deletes_moves_and_inserts():
    trace = EXAMPLES[0].recorded()
    counts = trace.edit_counts()
    assert not trace.edited_by_rule()
    assert all(counts.values()), f"{counts}: put another example first in EXAMPLES"
