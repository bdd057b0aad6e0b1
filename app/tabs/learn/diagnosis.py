"""What a run did that a lesson may point at: repeats, inventions, new forms and cycles."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pydantic import BaseModel

from core.editing.trace import Trace
from core.text.english.headline_forms import IRREGULAR
from core.text.language import RULES, detect_language
from core.text.words import Word, fold, is_mark, split_words


class Diagnosis(BaseModel):
    every_edit: bool  # whether the model deleted, moved and inserted
    repeated: list[str]  # in the summary
    at_once: list[str]  # written twice by one fill, even if mended later
    invented: list[str]  # content words of the summary that the source and the reference lack
    reached: list[str]  # content words that the source lacks and the reference has
    missed: list[str]  # those of the reference that the source and the summary lack
    reworded: list[tuple[str, str]]  # a deleted word, and another form of it that the model wrote
    returned: int | None  # the last round in which an earlier draft came back


def diagnose(trace: Trace, reference: str = "") -> Diagnosis:
    at_once, deleted, returned = [], [], None
    drafts = [[token.text for token in step.tokens] for step in trace.steps]
    for i, (before, step) in enumerate(pairwise(trace.steps), 1):
        changed = {change.id for change in step.changes}
        if step.op == "fill":
            at_once += repeats([t.text if t.id in changed else None for t in step.tokens])
        if step.op == "delete":
            deleted += [t.text for t in before.tokens if t.id in changed and t.text]
        if step.op != "placeholder" and drafts[i] in drafts[:i]:
            returned = step.round
    written = [t.text for t in trace.steps[-1].tokens if t.start is None and t.text]
    pairs = {(old, new) for old in deleted for new in written if fold(old) != fold(new)}
    invented = lacking(trace.summary, f"{trace.text}\n{reference}")
    return Diagnosis(
        every_edit=all(trace.edit_counts().values()),
        repeated=repeats([word.text for word in split_words(trace.summary)]),
        at_once=list(dict.fromkeys(at_once)),
        invented=invented,
        reached=[word for word in lacking(trace.summary, trace.text) if word not in invented],
        missed=lacking(reference, f"{trace.text}\n{trace.summary}"),
        reworded=sorted((old, new) for old, new in pairs if _root(old) == _root(new) != ""),
        returned=returned,
    )


def lacking(text: str, source: str) -> list[str]:
    """The content words of `text` that `source` has in no form."""
    known = {"", *(_root(word.text) for word in split_words(source))}
    return list(
        dict.fromkeys(fold(w.text) for w in split_words(text) if _root(w.text) not in known)
    )


def repeats(words: Sequence[str | None]) -> list[str]:
    """Content words that stand twice in any form, and any word that stands twice in a row."""
    folded = ["" if word is None or is_mark(word) else fold(word) for word in words]
    stutters = {a for a, b in pairwise(folded) if a == b}
    roots = Counter(root for word in folded if word and (root := _root(word)))
    return [w for w in dict.fromkeys(folded) if w and (w in stutters or roots[_root(w)] > 1)]


def _root(word: str) -> str:
    """What "won" and "wins" have in common. It is empty for a function word or a mark."""
    word = IRREGULAR.get(fold(word), fold(word))
    [lexeme] = RULES[detect_language(word)].lexemes([Word(word, 0, len(word))])
    return lexeme.key if lexeme.content and not is_mark(word) else ""
