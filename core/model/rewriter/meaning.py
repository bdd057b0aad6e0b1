"""The rules of the check: what a draft must not lose of its source sentence."""

from collections.abc import Sequence
from itertools import pairwise

from core.model.rewriter.ends import broken_end
from core.model.rewriter.joins import broken_join
from core.model.rewriter.passage import Items, Passage
from core.text.clauses import balanced
from core.text.english.clauses import finite_verbs
from core.text.english.headline_forms import is_past
from core.text.english.lexicon import BE, SUBORDINATORS, is_content
from core.text.english.qualifiers import DOUBT, lost_claims, lost_conditions, lost_qualifiers
from core.text.words import STOPS, is_mark

MIN_WORDS = 4

_PAUSES = frozenset([",", ";", ":", "--", "–", "—"])


def lost_meaning(passage: Passage, items: Items) -> str | None:
    """Why the draft misreports its sentence or is no whole sentence, if a rule can tell."""
    draft = [item.word or "" for item in items]
    start, source = passage.sentence.start, passage.words[passage.sentence.start :]
    kept = [item.at - start for item in items if item.at >= start]
    if sum(not is_mark(word) for word in draft) < MIN_WORDS:
        return "is too short for a sentence"
    if _ends(source) and not _ends(draft):
        return "has no end"
    if balanced(source) and not balanced(draft):
        return "leaves a quotation or a bracket open"
    if _stray_marks(draft) - _stray_marks(source):
        return "has a stray mark"
    inflects = any(item.at >= 0 and item != passage.copy(item.at) for item in items)
    verbs = (finite_verbs, _has_main_verb)
    if any(has(source) and not has(draft) for has in verbs) and not inflects:
        return "has no main verb"
    if any(_made_active(passage, items, i) for i in range(len(items))):
        return "loses a passive"
    for reason, _, _ in lost_qualifiers(source, kept, draft):
        return reason
    if list(lost_conditions(source, kept, draft)):
        return DOUBT
    if list(lost_claims(source, kept, draft)):
        return "loses who made a claim"
    return broken_join(passage, items) or broken_end(source, kept, draft)


def _has_main_verb(words: Sequence[str]) -> bool:
    """A verb before any "when" or "who", or else one more than those clauses need."""
    verbs = finite_verbs(words)
    clauses = [i for i, word in enumerate(words) if word in SUBORDINATORS and word != "that"]
    return bool(verbs) and (len(verbs) > len(clauses) or verbs[0] < clauses[0])


def _made_active(passage: Passage, items: Items, i: int) -> bool:
    """Whether token `i` is a participle that has lost its "was", as in "she [was] told"."""
    word, at = items[i]
    if at not in passage.sentence or not word or not is_past(passage.words[at]):
        return False
    before = passage.words[max(passage.sentence.start, at - 2) : at]
    passive = not BE.isdisjoint(before) and not (is_content(before[-1]) and before[-1][-2:] != "ly")
    joined = i and items[i - 1].word in (",", "and")
    return passive and not joined and BE.isdisjoint(item.word for item in items[max(0, i - 3) : i])


def _ends(words: Sequence[str]) -> bool:
    return any(word[-1:] in STOPS for word in words[-2:])


def _stray_marks(words: Sequence[str]) -> set[tuple[str, str]]:
    """Marks that stand side by side, or with only a quotation mark between them."""
    pairs = pairwise(word for word in words if word not in ('"', "'"))
    marks = _PAUSES | STOPS
    return {(a, b) for a, b in pairs if a in marks and b in (marks if a in _PAUSES else STOPS)}
