"""The rules of the check on where a draft starts and stops in its source sentence."""

from collections.abc import Sequence
from itertools import takewhile

from core.text.english import lexicon as en
from core.text.english.clauses import finite_verbs, has_verb
from core.text.english.qualifiers import NEGATION
from core.text.words import is_mark, word_set

MAX_ITEM = 6  # words of a list's item

_FRONTED = word_set("when while whereas if unless although though because once since after before")
_OPEN = en.PREPOSITIONS - word_set("up out off down about around before") | word_set("the a an and")


def broken_end(source: Sequence[str], kept: Sequence[int], draft: Sequence[str]) -> str | None:
    """`kept` are the indices in `source` of the draft's words that come from it, in its order."""
    said = [i for i in kept if not is_mark(source[i])]
    if not said:
        return None
    if _is_only_a_clause(draft) and not _is_only_a_clause(source):
        return "has no main clause"
    if source[0] in _FRONTED | en.PREPOSITIONS and 0 not in kept and "," in source:
        comma = source.index(",")
        if said[0] < comma < said[-1] and comma in kept:
            return f"loses its opening “{source[0]}”"
    opening = source[: said[0]]  # what is left out
    governing = _after_comma(opening)
    if any(map(en.is_negation, governing)) and "but" not in governing:
        return NEGATION
    if draft[0] == source[said[0]] and said[0] in finite_verbs(source):
        return "has no subject"
    last, rest = said[-1], [word for word in source[said[-1] + 1 :] if not is_mark(word)]
    if rest and source[last] in _OPEN:
        return "breaks off"
    item = _after_comma(draft) if "," in draft else []
    if 0 < len(item) <= MAX_ITEM and "and" not in item and not has_verb(["", *item]) and rest:
        if rest[0] in en.REPORTING_VERBS and source[last + 1] == rest[0]:
            return "names a speaker without a verb"
        if rest[0] == "and":
            return "leaves a list without its last item"
    return None


def _after_comma(words: Sequence[str]) -> list[str]:
    """Those after the last comma, or all."""
    return list(takewhile(lambda word: word != ",", reversed(words)))[::-1]


def _is_only_a_clause(words: Sequence[str]) -> bool:
    return words[0] in _FRONTED and "," not in words
