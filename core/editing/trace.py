"""The trace: all that happened between the first draft and the summary.

The player, the command line and the API read nothing else. `docs/formats.md` describes
the JSON; a field may be added, but none may change its meaning.
"""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from core.editing.loop import Belief, Edit, Op, StopReason
from core.editing.moves import moved


class Keyword(BaseModel):
    text: str
    start: int
    end: int
    score: float


class TraceToken(BaseModel):
    """`start` and `end` are those of the article's word that it copies, if any."""

    id: int
    text: str | None
    start: int | None = None
    end: int | None = None


class RunnerUp(BaseModel):
    """Another word for a placeholder; for a copied run, the run that came next in line."""

    text: str
    probability: float


class Change(BaseModel):
    """A token that a step deleted, moved, opened or filled, and how sure the model was."""

    id: int
    probability: float | None = None
    runners_up: list[RunnerUp] = []


class Step(BaseModel):
    op: Op
    round: int
    tokens: list[TraceToken]
    changes: list[Change] = []
    by_rule: bool = False  # whether a rule, and not the model, took the whole step


class SetAside(BaseModel):
    """Text that is no prose, and that the model didn't read."""

    start: int
    end: int
    kind: str


class CheckedDraft(BaseModel):
    """Where one edit path ended."""

    text: str
    score: float | None = None  # the judge's log-probability of its least likely piece, if asked
    refused: str | None = None  # the reason
    repairs: bool = False  # whether it was edited on from a refused draft, and not the keywords


class SentenceCheck(BaseModel):
    """The paths tried for the article's sentence from `start` to `end`, in order."""

    start: int
    end: int
    drafts: list[CheckedDraft]
    copied: bool = False  # whether all were refused, so that a rule made this sentence's edits


class Trace(BaseModel):
    """A model that doesn't edit leaves `keywords` and `steps` empty."""

    format: Literal[1] = 1
    model: str
    text: str
    keywords: list[Keyword] = []
    steps: list[Step] = []
    summary: str
    stop_reason: StopReason | None = None
    rounds: int = 0
    keep_probabilities: list[dict[int, float]] = []
    decoder_passes: int = 0
    seconds: float | None = None
    heads: str | None = None
    settings: dict[str, Any] = {}
    notes: list[str] = []
    checks: list[SentenceCheck] = []
    set_aside: list[SetAside] = []

    def edit_counts(self) -> dict[str, int]:
        """How many tokens were deleted, moved and inserted in all."""
        ops = {"deleted": "delete", "moved": "reposition", "inserted": "fill"}
        return {
            name: sum(len(step.changes) for step in self.steps if step.op == op)
            for name, op in ops.items()
        }


def balance(deleted: float, moved: float, inserted: float) -> float | None:
    """The paper's ratio of repositions, deletions included, to insertions, or its inverse."""
    low, high = sorted([deleted + moved, inserted])
    return round(low / high, 2) if high else None


def record_steps(history: Sequence[Edit], spans: Sequence[Sequence[int]]) -> list[Step]:
    """The loop's history as steps, given the offsets of each of the article's words."""
    steps = []
    for before, edit in zip([history[0], *history], history, strict=False):
        tokens = [TraceToken(id=token.id, text=token.text) for token in edit.draft]
        for shown, token in zip(tokens, edit.draft, strict=True):
            if token.source is not None:
                shown.start, shown.end = spans[token.source]
        changes = [_change(key, edit.beliefs.get(key)) for key in _changed(before, edit)]
        steps.append(
            Step(op=edit.op, round=edit.round, tokens=tokens, changes=changes, by_rule=edit.by_rule)
        )
    return steps


def _change(token: int, belief: Belief | None) -> Change:
    if belief is None:
        return Change(id=token)
    others = [RunnerUp(text=text, probability=round(p, 4)) for text, p in belief.runners_up]
    return Change(id=token, probability=round(belief.probability, 4), runners_up=others)


def _changed(before: Edit, edit: Edit) -> list[int]:
    old, new = ([token.id for token in step.draft] for step in (before, edit))
    if edit.op == "reposition":
        return moved(old, new)
    if edit.op == "delete":
        left = set(new)
        return [key for key in old if key not in left]
    opened = edit if edit.op == "placeholder" else before
    return [token.id for token in opened.draft if token.text is None]
