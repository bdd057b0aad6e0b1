"""How two summaries of one article differ, and two runs of one corpus."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from pydantic import BaseModel

from core.errors import InputError
from core.inspection.inspection import METRICS, REFERENCE_FREE, Inspection
from core.metrics.bootstrap import Estimate, estimate
from core.metrics.settings import LABELS
from core.text.words import fold, split_words

Span = tuple[int, int]

COMPARED = {name: LABELS[name] for name in METRICS} | {"words": "Words", "flags": "Flags"}

# What tells the rows of one article apart, the surest first. Their order comes last.
_LIKENESSES: tuple[Callable[[Inspection], Hashable], ...] = (
    lambda row: (str(row.id), json.dumps(row.columns, sort_keys=True), row.summary),
    lambda row: (str(row.id), json.dumps(row.columns, sort_keys=True)),
    lambda row: (str(row.id), row.summary),
    lambda row: str(row.id),
    lambda row: row.summary,
    lambda row: None,
)


class Pair(BaseModel):
    """Two rows on one article, by their indices. A change is the first run's less the second's."""

    first: int
    second: int
    changes: dict[str, float]
    only_first: list[Span]  # the stretches of its summary that the other lacks
    only_second: list[Span]
    changed_share: float


class RunDifference(BaseModel):
    """`pairs` has the largest difference in `metric` first, or without one, in wording."""

    metric: str | None
    pairs: list[Pair]
    means: dict[str, Estimate]
    unpaired: tuple[int, int]


def pair_rows(first: Inspection, second: Inspection, positions: tuple[int, int] = (0, 0)) -> Pair:
    ours, theirs = split_words(first.summary), split_words(second.summary)
    matcher = SequenceMatcher(None, [fold(w.text) for w in ours], [fold(w.text) for w in theirs])
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    comparable = METRICS if {*first.all_references} == {*second.all_references} else REFERENCE_FREE
    scores = ((name, first.scores.get(name), second.scores.get(name)) for name in comparable)
    changes = {name: round(a - b, 2) for name, a, b in scores if a is not None and b is not None}
    changes |= {"words": first.words - second.words, "flags": len(first.flags) - len(second.flags)}
    return Pair(
        first=positions[0],
        second=positions[1],
        changes=changes,
        only_first=[(ours[a].start, ours[b - 1].end) for _, a, b, _, _ in edits if b > a],
        only_second=[(theirs[a].start, theirs[b - 1].end) for _, _, _, a, b in edits if b > a],
        changed_share=round(1 - matcher.ratio(), 4),
    )


def compare_runs(first: Sequence[Inspection], second: Sequence[Inspection]) -> RunDifference:
    """Rows are paired by their articles and, among the rows of one article, by their ids."""
    ours, theirs = ({i: r for i, r in enumerate(rows) if not r.what_if} for rows in (first, second))
    positions = _take_partners(ours, theirs)
    if not positions:
        raise InputError("The two runs have no article in common.")
    pairs = [pair_rows(first[i], second[j], (i, j)) for i, j in positions]
    changes = {name: [p.changes[name] for p in pairs if name in p.changes] for name in COMPARED}
    metric = max(("rouge1", "coverage"), key=lambda name: len(changes[name]))
    pairs.sort(key=lambda pair: (-abs(pair.changes.get(metric, 0)), -pair.changed_share))
    return RunDifference(
        metric=metric if changes[metric] else None,
        pairs=pairs,
        means={name: estimate(values) for name, values in changes.items() if values},
        unpaired=(len(ours), len(theirs)),
    )


def _take_partners(ours: dict[int, Inspection], theirs: dict[int, Inspection]) -> list[Span]:
    """Remove the rows that pair up from both sides, and give their positions."""
    pairs = []
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, row in theirs.items():
            waiting[row.fingerprint, likeness(row)].append(position)
        for position, row in list(ours.items()):
            if alike := waiting[row.fingerprint, likeness(row)]:
                pairs.append((position, alike[0]))
                del ours[position], theirs[alike.popleft()]
    return sorted(pairs)
