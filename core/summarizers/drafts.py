"""The trace of another system's drafts. They have no token ids, so the oracle infers the edits."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import get_args

from core.editing.draft import Draft, Token, add_placeholders, delete, reposition
from core.editing.loop import Edit, Op, Refinement
from core.editing.oracle import MAX_WORDS, align, kept_in_order, missing_words
from core.editing.trace import Trace
from core.errors import InputError
from core.summarizers.policies import trace_of
from core.text.pieces import join_pieces, split_pieces

MAX_TOKENS = 100_000  # in all the drafts of one row

Words = Sequence[str | None]  # None is a placeholder


def infer_trace(model: str, text: str, drafts: Sequence[str], summary: str) -> Trace:
    """A trace of the oracle's edits from draft to draft, in pieces, ending on `summary`."""
    if _letters(join_pieces(drafts[-1])) != _letters(summary):
        drafts = [*drafts, summary]
    split = [*map(split_pieces, drafts[:-1]), split_pieces(drafts[-1], finished=True)]
    if max(map(len, split)) > MAX_WORDS or sum(map(len, split)) > MAX_TOKENS:
        raise InputError(f"A draft may have {MAX_WORDS:,} tokens, and a row's {MAX_TOKENS:,}.")
    ids, order = count(), get_args(Op)
    run = Refinement([Edit("start", 0, tuple(Token(next(ids), word) for word in split[0]))])
    for words in split[1:]:
        for op, draft in _edits(run.draft, words, ids):
            if draft != run.draft:  # an edit that can't follow the last in its round opens the next
                run.rounds += not run.rounds or order.index(op) <= order.index(run.history[-1].op)
                run.record(op, draft, {})
    changes = {"summary": summary, "stop_reason": None, "inferred": True}
    return trace_of(run, model, text).model_copy(update=changes)


def in_words(trace: Trace) -> Trace:
    """An inferred trace as it would be if the drafts had whole words, and no placeholders."""
    return infer_trace(trace.model, trace.text, joined_drafts(trace), trace.summary)


def joined_drafts(trace: Trace) -> list[str]:
    return [join_pieces(" ".join(t.text or "" for t in step.tokens)) for step in trace.steps]


def _edits(draft: Draft, target: Words, ids: Iterator[int]) -> Iterator[tuple[Op, Draft]]:
    """One round's edits, each with the draft after it."""
    positions = _positions([token.text for token in draft], target)
    order = kept_in_order(positions)
    yield "delete", delete(draft, order)
    yield "reposition", (draft := reposition(draft, order, ids))
    draft = add_placeholders(draft, missing_words(positions, len(target)), ids)
    yield "placeholder", draft
    yield "fill", tuple(Token(token.id, word) for token, word in zip(draft, target, strict=True))


def _positions(draft: Words, target: Words) -> list[int | None]:
    """As `align`, but tokens stay where they are if words were only masked or filled in."""
    pairs = list(zip(draft, target, strict=False))
    if len(draft) == len(target) and all(a == b or None in (a, b) for a, b in pairs):
        return [i if a in (b, None) else None for i, (a, b) in enumerate(pairs)]
    return align(draft, target)


def _letters(text: str) -> list[str]:
    return list(filter(str.isalnum, text.lower()))
