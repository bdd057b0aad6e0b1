"""What a run did that a lesson may point at: repeats, inventions, new forms and cycles."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pydantic import BaseModel

from core.editing.trace import Trace
from core.metrics.terms import find_terms
from core.text.english.headline_forms import IRREGULAR
from core.text.english.lexicon import FUNCTION_WORDS, stem
from core.text.words import fold, is_mark, split_words


class Diagnosis(BaseModel):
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
    known = {_root(term.text) for term in find_terms(source, "en")}
    return list(dict.fromkeys(t.text for t in find_terms(text, "en") if _root(t.text) not in known))


def repeats(words: Sequence[str | None]) -> list[str]:
    """Content words that stand twice in any form, and any word that stands twice in a row."""
    folded = ["" if word is None or is_mark(word) else fold(word) for word in words]
    stutters = {a for a, b in pairwise(folded) if a == b}
    roots = Counter(filter(None, map(_root, folded)))
    return [w for w in dict.fromkeys(folded) if w and (w in stutters or roots[_root(w)] > 1)]


def _root(word: str) -> str:
    """What "won" and "wins" have in common. It is empty for a function word or a mark."""
    word = fold(word)
    return "" if word in FUNCTION_WORDS else stem(IRREGULAR.get(word, word))
