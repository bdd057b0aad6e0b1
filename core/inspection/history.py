"""The life of each word in a trace: where it came from, and every decision about it."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel

from core.editing.trace import RunnerUp, Trace, TraceToken
from core.text.pieces import join_pieces

Action = Literal["started", "kept", "deleted", "moved", "copied", "inserted"]

_ACTIONS: dict[str, Action] = {"delete": "deleted", "reposition": "moved", "fill": "inserted"}
OVERRULED = {  # what may decide in the model's place, and how that is told
    "by_rule": "a rule, not the model, made these edits.",
    "pinned": "kept by a pin, whatever the model thought.",
    "banned": "deleted by a ban, whatever the model thought.",
}


class Decision(BaseModel):
    """`probability` is the model's for this choice; for a keyword, the extractor's score."""

    action: Action
    round: int
    step: int  # the last one at which the draft shows it
    probability: float | None = None
    runners_up: list[RunnerUp] = []


class History(TraceToken):
    decisions: list[Decision] = []

    def told(self) -> list[str]:
        """The history in words, with a line for each decision."""
        lines = []
        for decision in self.decisions:
            started = decision.action == "started"
            line = "in the first draft" if started else f"round {decision.round}: {decision.action}"
            if decision.probability is not None:
                label = "keyword score" if started else "probability"
                line += f", {label} {decision.probability:.2f}"
            others = [
                f"{f'“{other.text}”' if other.text else 'nothing'} {other.probability:.2f}"
                for other in decision.runners_up
            ]
            lines.append(f"{line}; runners-up: {', '.join(others)}" if others else line)
        return lines


def histories(trace: Trace) -> list[History]:
    """The history of every token that ever had a text, in order of first appearance."""
    scores: dict[int | None, float] = {keyword.start: keyword.score for keyword in trace.keywords}
    found: dict[int, History] = {}

    def decide(key: int, action: Action, round_: int, step: int, **belief: Any) -> None:
        if key in found:
            found[key].decisions.append(Decision(action=action, round=round_, step=step, **belief))

    for number, step in enumerate(trace.steps):
        for token in step.tokens:
            if token.id not in found and token.text is not None:
                found[token.id] = History(**token.model_dump())
                if not number:
                    decide(token.id, "started", 0, 0, probability=scores.get(token.start))
                elif step.op == "reposition":
                    decide(token.id, "copied", step.round, number)
        for change in step.changes if step.op in _ACTIONS else ():
            decide(change.id, _ACTIONS[step.op], step.round, number, **change.model_dump())

    for round_, keeps in enumerate(trace.keep_probabilities if trace.steps else (), 1):
        shown = max(n for n, step in enumerate(trace.steps) if not n or step.round < round_)
        deletions = (s for s in trace.steps if (s.op, s.round) == ("delete", round_))
        for key in keeps.keys() - {change.id for step in deletions for change in step.changes}:
            decide(key, "kept", round_, shown, probability=keeps[key])
    for history in found.values():
        history.decisions.sort(key=lambda decision: (decision.round, decision.step))
    return list(found.values())


def whole_words(tokens: Iterable[TraceToken]) -> list[tuple[str, list[TraceToken]]]:
    """A draft's words, each with its tokens: a head, and the tails that are attached to it."""
    words: list[list[TraceToken]] = []
    for token in tokens:
        if not (token.tail and words):
            words.append([])
        words[-1].append(token)
    return [("".join(token.text or "___" for token in word), word) for word in words]


def overruled(trace: Trace) -> dict[str, set[int]]:
    """For each key of `OVERRULED`, the ids of the tokens about which it decided."""
    pinned, banned = set(trace.pinned), set(trace.banned)
    return {"by_rule": trace.edited_by_rule() - banned, "pinned": pinned, "banned": banned}


def constraint_notes(trace: Trace) -> list[str]:
    """A line on the words that a pin kept, and one on those that a ban deleted."""
    words, notes = whole_words(token for step in trace.steps[:1] for token in step.tokens), []
    for kind, ids in (("pinned", trace.pinned), ("banned", trace.banned)):
        if found := [f"“{text}”" for text, tokens in words if tokens[0].id in ids]:
            notes.append(f"{', '.join(found)}: {OVERRULED[kind]}")
    return notes


def summary_spans(trace: Trace) -> dict[int, tuple[int, int]]:
    """Where each token of the last draft stands in the summary, which may have changed its case."""
    spans, at = {}, 0
    for token in trace.steps[-1].tokens if trace.steps else ():
        text = join_pieces(token.text or "") if trace.inferred else token.text or ""
        spellings = (text, text[:1].upper() + text[1:], text.lower())
        places = (trace.summary.find(each, at) for each in spellings)
        start = min((place for place in places if place >= 0), default=None)
        spans[token.id] = (at, at) if start is None else (start, at := start + len(text))
    return spans
