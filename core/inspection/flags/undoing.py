"""Blame by edit, with no reference: undo each edit of a sentence in turn, and judge it again.

The edits are the differences between the sentence and its source. The trace says of which kind
each is, and which step made it.
"""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from core.editing.trace import Trace, TraceToken
from core.inspection.flags.kinds import EditKind, FaultyEdit
from core.inspection.history import summary_spans
from core.text.alignment import align
from core.text.language import WORDING
from core.text.words import fold, is_mark, split_words

MAX_EDITS = 20  # of one sentence; with more, it is no edit of its source


class Edit(NamedTuple):
    kind: EditKind
    words: str
    step: int
    undone: str  # the sentence as it would be without this edit


class _Run(NamedTuple):
    """A stretch of the source, and what the sentence has in its place."""

    same: bool
    old: Sequence[TraceToken]
    new: Sequence[TraceToken]


def faulty_edit(
    trace: Trace, sentence: range, judge: Callable[[str], dict[str, float]], sound: float
) -> FaultyEdit | None:
    """`judge` gives a sentence's probability of "ok", which mends it from `sound` on."""
    edits = sentence_edits(trace, sentence)
    if not 0 < len(edits) <= MAX_EDITS:
        return None
    best = max(edits, key=lambda edit: judge(edit.undone)["ok"])
    return FaultyEdit(**best._asdict(), mends=judge(best.undone)["ok"] >= sound)


def sentence_edits(trace: Trace, sentence: range) -> list[Edit]:
    """Of a sentence of the summary, against the article's that it draws on most."""
    found, spans = align(trace.text, trace.summary), summary_spans(trace)
    said, source = found.summary.span(sentence), found.article.span(found.sources(sentence)[0])
    new = [token for token in trace.steps[-1].tokens if spans[token.id][0] in range(*said)]
    old, is_content = list(_tokens(trace, *source)), WORDING[found.article.language].is_content
    # A copied content word matches only the very word that it copies; any other, by its spelling.
    copied = {t.start for t in new if not t.tail and is_content(fold(t.text or ""))}
    copied &= {token.start for token in old}
    before, after = (
        [w.start if w.start in copied else fold(w.text or "") for w in s] for s in (old, new)
    )
    runs = [
        _Run(tag == "equal", old[a:b], new[c:d])
        for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    ]
    edits = []
    for group in _groups(runs, copied):
        undone = (w for i, run in enumerate(runs) for w in (run.old if i in group else run.new))
        parts = [runs[i] for i in sorted(group)]
        edits.append(Edit(*_named(trace, parts, new, copied), _spelled(list(undone))))
    return edits


def _tokens(trace: Trace, start: int, end: int) -> Iterator[TraceToken]:
    """Of a stretch of the article. A word is split where a draft parted its head from its tail."""
    cuts = {at for step in trace.steps for token in step.tokens for at in (token.start, token.end)}
    for word in split_words(trace.text[start:end]):
        first, last = start + word.start, start + word.end
        for a, b in pairwise([first, *(at for at in range(first + 1, last) if at in cuts), last]):
            yield TraceToken(id=-1, text=trace.text[a:b], start=a, end=b, tail=a > first)


def _groups(runs: Sequence[_Run], copied: set[int | None]) -> Iterator[set[int]]:
    """The indices of each edit's runs. A move has two: where its words were, and where they are."""
    held = [{word.start for word in (*run.old, *run.new)} & copied for run in runs]
    left = [i for i, run in enumerate(runs) if not run.same]
    while left:
        group = [left.pop(0)]
        for i in group:
            group += [j for j in left if held[i] & held[j]]
            left = [j for j in left if j not in group]
        yield set(group)


def _named(
    trace: Trace, runs: Sequence[_Run], sentence: Sequence[TraceToken], copied: set[int | None]
) -> tuple[EditKind, str, int]:
    """An edit's kind, words and step. It may have several parts: the weightiest names it."""
    old, new = [w for run in runs for w in run.old], [t for run in runs for t in run.new]
    starts = {word.start for word in old}
    was = {token.id for step in trace.steps for token in step.tokens if token.start in starts}

    def last_step(op: str, ids: set[int]) -> int:
        made = (
            n for n, s in enumerate(trace.steps) for c in s.changes if s.op == op and c.id in ids
        )
        return max(made, default=0)

    ids = {token.id for token in sentence}
    if any(token.id in was and token.start in copied for token in new):
        # Of two runs that pass each other, the trace may call either one the moved one.
        if step := last_step("reposition", was) or last_step("reposition", ids):
            return "move", _spelled(new), step
    elif step := last_step("delete", was - ids):
        return "deletion", _spelled(old), step
    if new and (not old or any(not is_mark(token.text or "") for token in new)):
        return "insertion", _spelled(new), last_step("fill", {token.id for token in new})
    return "omission", _spelled(old), last_step("fill", ids)


def _spelled(tokens: Sequence[TraceToken]) -> str:
    """No space goes before a tail or a closing mark, or where the article has none."""
    spelled, end = "", None
    for token in tokens:
        text, touches = token.text or "", end is not None and token.start == end
        spelled += text if token.tail or touches or text in ",.;:!?%" else f" {text}"
        end = token.end
    return spelled.strip()
