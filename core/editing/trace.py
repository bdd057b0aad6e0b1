"""The trace: all that happened between the first draft and the summary.

The player, the command line and the API read nothing else. `docs/formats.md` describes
the JSON; a field may be added, but none may change its meaning.
"""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from core.editing.draft import TAIL
from core.editing.loop import Edit, Op, Refinement, StopReason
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
    tail: bool = False  # whether it is attached to the token before, as a Korean particle is


class RunnerUp(BaseModel):
    """Another word for a placeholder; for a copied run, the run that came next in line."""

    text: str
    probability: float


class Change(BaseModel):
    """A token that a step deleted, moved, opened or filled, and how sure the model was."""

    id: int
    probability: float | None = None
    runners_up: list[RunnerUp] = []
    by_rule: bool = False  # whether a rule made it, and not the model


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
    """A finished draft of one sentence, and what the check made of it."""

    text: str
    probability: float | None = None  # the critic's, that it is grammatical and true, if asked
    refused: str | None = None  # the reason
    # Only in stored traces, from a check that asked a language model and had refused drafts mended.
    score: float | None = None  # that model's log-probability of its least likely piece
    repairs: bool = False  # whether it was edited on from a refused draft, and not the keywords


class SentenceCheck(BaseModel):
    """The drafts tried for the article's sentence from `start` to `end`, in order."""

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
    inferred: bool = False  # whether the oracle found the edits, between another system's drafts
    settings: dict[str, Any] = {}
    notes: list[str] = []
    checks: list[SentenceCheck] = []
    set_aside: list[SetAside] = []
    pinned: list[int] = []  # the ids of the tokens that a pin kept, whatever the model thought
    banned: list[int] = []  # and of those that a ban deleted

    @model_validator(mode="after")
    def _mark_rules(self) -> Self:
        """A stored trace may not mark a rule's changes. They are then those of the steps that it
        took whole, and those without a probability in the sentences that it copied."""
        changes = [(step, change) for step in self.steps for change in step.changes]
        if any("by_rule" in change.model_fields_set for _, change in changes):
            return self
        copied = [range(check.start, check.end) for check in self.checks if check.copied]
        starts = {t.id: t.start for step in self.steps for t in step.tokens if t.start is not None}
        chosen = {change.id for _, change in changes if change.probability is not None}
        for step, change in changes:
            in_copy = any(starts.get(change.id, -1) in span for span in copied)
            unexplained = change.id not in chosen and (in_copy or step.op == "delete")
            change.by_rule = step.by_rule or (bool(copied) and unexplained)
        return self

    def edit_counts(self, by_rule: bool = False) -> dict[str, int]:
        """How many tokens the model deleted, moved and inserted; or else how many a rule did."""
        ops = {"deleted": "delete", "moved": "reposition", "inserted": "fill"}
        return {
            name: sum(c.by_rule == by_rule for s in self.steps if s.op == op for c in s.changes)
            for name, op in ops.items()
        }

    def edited_by_rule(self) -> set[int]:
        """The ids of the tokens that a rule edited at any time, or kept in a sentence it copied."""
        copied = [range(check.start, check.end) for check in self.checks if check.copied]
        first = [token for step in self.steps[:1] for token in step.tokens]
        kept = {token.id for token in first if any(token.start in span for span in copied)}
        return kept | {c.id for step in self.steps for c in step.changes if c.by_rule}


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
            if token.text and token.text.startswith(TAIL):
                shown.text, shown.tail = token.text.removeprefix(TAIL), True
            if token.source is not None:
                shown.start, shown.end = spans[token.source]
        changes = [_change(key, edit) for key in changed_ids(before, edit)]
        whole = bool(changes) and all(change.by_rule for change in changes)
        steps.append(
            Step(op=edit.op, round=edit.round, tokens=tokens, changes=changes, by_rule=whole)
        )
    return steps


def plain_trace(run: Refinement, model: str, text: str) -> Trace:
    """Of a run on bare words, which have no source positions."""
    return Trace(
        model=model,
        text=text,
        steps=record_steps(run.history, []),
        summary=" ".join(token.text or "" for token in run.draft),
        stop_reason=run.stop_reason,
        rounds=run.rounds,
    )


def _change(token: int, edit: Edit) -> Change:
    change = Change(id=token, by_rule=token in edit.by_rule)
    if belief := edit.beliefs.get(token):
        change.probability = round(belief.probability, 4)
        change.runners_up = [
            RunnerUp(text=text.removeprefix(TAIL), probability=round(p, 4))
            for text, p in belief.runners_up
        ]
    return change


def changed_ids(before: Edit, edit: Edit) -> list[int]:
    """The tokens that `edit` deleted, moved, opened or filled."""
    old, new = ([token.id for token in step.draft] for step in (before, edit))
    if edit.op == "reposition":
        return moved(old, new)
    if edit.op == "delete":
        left = set(new)
        return [key for key in old if key not in left]
    was, now = ([t.id for t in step.draft if t.text is None] for step in (before, edit))
    changed = set(was) ^ set(now)  # an inferred step may leave other placeholders open
    return [key for key in (now if edit.op == "placeholder" else was) if key in changed]
