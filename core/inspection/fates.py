"""What became of each word that a person changed in a draft, in the run resumed from it."""

from collections.abc import Container, Sequence
from typing import Literal

from pydantic import BaseModel

from core.editing.trace import Trace, TraceToken
from core.inspection.history import History, histories
from core.text.words import fold


class Changed(TraceToken):
    action: Literal["added", "dropped", "moved"]


class Fate(BaseModel):
    text: str
    action: str
    held: bool  # whether the summary is as the change would have it
    message: str


def changes_between(old: Sequence[TraceToken], new: Sequence[TraceToken]) -> list[Changed]:
    """The words added and dropped. An added one has an id below 0."""
    kept = {token.id for token in new}
    added = [Changed(**dict(token), action="added") for token in new if token.id < 0]
    return added + [
        Changed(**dict(t), action="dropped") for t in old if t.text and t.id not in kept
    ]


def fates(
    changes: Sequence[Changed], resumed: Trace, own: Trace, by_rule: Container[int]
) -> list[Fate]:
    """`own` is the model's own run, and `by_rule` has the ids of the tokens that a rule edited."""
    lives, found = histories(resumed), []
    first, last = ([token.id for token in resumed.steps[i].tokens] for i in (0, -1))

    def told(life: History, action: str, did: str) -> str:
        decision = next((d for d in life.decisions if d.action == action), life.decisions[0])
        if (sure := decision.probability) is not None:
            return f"The model {did} in round {decision.round}, with probability {sure:.2f}."
        who = "A rule, not the model," if life.id in by_rule else "The model"
        return f"{who} {did} in round {decision.round}."

    def fate(word: Changed) -> tuple[bool, str]:
        alike = [life for life in lives if life.decisions and _same(word, life)]
        put = next((life for life in alike if life.id in first), None)
        back = next((life for life in alike if life.id in last and life.id not in first), None)
        if word.action == "dropped":
            if put and put.id in resumed.pinned:
                return False, "A pin, not the model, kept it."
            if back:
                return False, told(back, "inserted", "put it back")
            if any(life.id in last and _spelled_alike(word, life) for life in lives):
                return True, "It stayed out, but the summary has the same word from another place."
            return True, "It stayed out."
        if put and put.id in last:
            before, after = (set(ids[: ids.index(put.id)]) for ids in (first, last))
            if word.action == "added":
                return True, "It is in the summary."
            if before & set(last) == after & set(first):
                return True, "It is in the summary, where you put it."
            return False, "It is in the summary, but the words were put in another order."
        message = told(put, "deleted", "deleted it") if put else "It was left out."
        if back:
            return word.action == "added", f"{message} {told(back, 'inserted', 'wrote it again')}"
        return False, message

    for change in changes:
        held, message = fate(change)
        had = any(_same(change, token) for token in own.steps[-1].tokens)
        if held and change.action == ("added" if had else "dropped"):
            message += f" The model’s own run ends {'with' if had else 'without'} it too."
        found.append(Fate(text=change.text or "", action=change.action, held=held, message=message))
    return found


def _same(word: TraceToken, other: TraceToken) -> bool:
    """Whether two tokens have one place in the article or, if not copied, one spelling."""
    if word.start is None or other.start is None:
        return _spelled_alike(word, other)
    return word.start == other.start


def _spelled_alike(word: TraceToken, other: TraceToken) -> bool:
    return fold(word.text or "") == fold(other.text or "")
