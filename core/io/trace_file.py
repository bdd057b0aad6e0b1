"""Reading a saved trace, and refusing one that the player couldn't play truthfully."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

from core.editing.trace import Keyword, SentenceCheck, SetAside, Step, Trace, TraceToken
from core.errors import InputError
from core.io.files import read_text
from core.io.json_text import json_records
from core.io.saved import check_numbers, load_saved


def read_trace(path: Path) -> Trace:
    records = list(islice(json_records(read_text(path), path.name), 2))
    record = records[0] if records else None
    if isinstance(record, InputError):
        raise InputError(f"{path.name} is not a trace. {record}")
    if not isinstance(record, dict) or "format" not in record:
        raise InputError(f'{path.name} is not a trace: it has no "format" number.')
    if "rows" in record and "text" not in record:
        raise InputError(f"{path.name} is a saved run, not a trace. `editksum inspect` opens it.")
    if len(records) > 1:
        raise InputError(f"{path.name} holds several records. Save one trace to a file of its own.")
    return load_saved(record, path.name, Trace, check_trace)


def check_trace(trace: Trace) -> None:
    """Raise `ValueError` if a number is out of range, or a step isn't what it says."""
    tokens = [token for step in trace.steps for token in step.tokens]
    check_numbers("a token's id", (token.id for token in tokens))
    check_numbers("a step's round", (step.round for step in trace.steps), low=0)
    check_numbers("a cost", (trace.rounds, trace.decoder_passes, trace.seconds), low=0)
    check_numbers("a keyword's score", (keyword.score for keyword in trace.keywords), 0, 1)
    check_numbers("a probability", _probabilities(trace), 0, 1)
    drafts = [draft for check in trace.checks for draft in check.drafts]
    check_numbers("a draft's score", (n for d in drafts for n in (d.score, d.probability)))
    _check_offsets([*trace.keywords, *tokens, *trace.checks, *trace.set_aside], trace.text)
    for number, step in enumerate(trace.steps):
        if (step.op == "start") != (number == 0):
            raise ValueError('the first step, and no other, must be "start"')
        if len({token.id for token in step.tokens}) < len(step.tokens):
            raise ValueError(f"two tokens of step {number} have one id")
    for number, (before, step) in enumerate(pairwise(trace.steps), 1):
        if not _does_what_it_says(before, step, trace.inferred):
            raise ValueError(f'step {number} does something other than "{step.op}"')


def _probabilities(trace: Trace) -> Iterator[float | None]:
    for keeps in trace.keep_probabilities:
        yield from keeps.values()
    for step in trace.steps:
        for change in step.changes:
            yield change.probability
            yield from (other.probability for other in change.runners_up)


def _check_offsets(
    words: Iterable[Keyword | TraceToken | SentenceCheck | SetAside], text: str
) -> None:
    for word in words:
        if word.start is None and word.end is None:
            continue
        if word.start is None or word.end is None or not 0 <= word.start <= word.end:
            raise ValueError(f"the offsets {word.start} and {word.end} are not a range")
        if word.end > len(text):
            raise ValueError(f"the offset {word.end} lies outside the text")


def _does_what_it_says(before: Step, step: Step, may_leave_open: bool) -> bool:
    old, new = ({token.id: token.text for token in each.tokens} for each in (before, step))
    if not all(change.id in old or change.id in new for change in step.changes):
        return False
    if step.op == "delete":
        return list(new.items()) == [item for item in old.items() if item[0] in new]
    if step.op == "reposition":  # the paper's heads may copy a token, under a new id
        return old.items() <= new.items() and set(new.values()) == set(old.values())
    if step.op == "placeholder":
        kept = [(key, text) for key, text in new.items() if key in old or text is not None]
        return kept == list(old.items())
    return list(old) == list(new) and all(
        (text is not None or may_leave_open) and old[key] in (None, text)
        for key, text in new.items()
    )
