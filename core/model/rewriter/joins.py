"""The rules of the check on a draft's joins, where it leaves out words of its source sentence.

The judge has learnt to expect a jump there, so it can't tell a sound one from a broken one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from core.model.rewriter.passage import Items, Passage
from core.text.english import lexicon as en
from core.text.english.clauses import finite_verbs
from core.text.english.headline_forms import is_past
from core.text.english.qualifiers import BOUND
from core.text.words import is_mark, word_set

_OPENS_CLAUSE = (en.SUBORDINATORS - {"that"}) | word_set("as after before but")
_PERSONS = en.SPEAKERS | word_set("me us your he him his she her they them their")
_REVERSES = word_set("former ex fake false would-be")


class Join(NamedTuple):
    """Two words of the source, by index, and what the draft has between them instead."""

    left: int
    right: int
    written: list[str]


def broken_join(passage: Passage, items: Items) -> str | None:
    source = passage.words[passage.sentence.start :]
    return next(filter(None, (_fault(source, join) for join in _joins(passage, items))), None)


def _joins(passage: Passage, items: Items) -> Iterator[Join]:
    """The sentence's start counts as a word at -1."""
    start = passage.sentence.start
    own = [(-1, -1), *((i, item.at - start) for i, item in enumerate(items) if item.at >= start)]
    for (i, left), (j, right) in pairwise(own):
        if right > left + 1 or (right > left and j > i + 1):
            yield Join(left, right, [item.word or "" for item in items[i + 1 : j]])


def _fault(source: Sequence[str], join: Join) -> str | None:
    left, right, written = join
    gap, following = source[left + 1 : right], source[right]
    if gap and gap[-1] in _REVERSES and en.is_content(following):
        return f"loses “{gap[-1]}”"
    other = _PERSONS.intersection(gap) and _PERSONS.intersection(written) - set(source)
    if other or (gap[-1:] in (["i"], ["we"], ["you"]) and en.SPEAKERS.isdisjoint(written)):
        return "puts one person for another"
    if gap[-3:] in (["as", "many", "as"], ["as", "much", "as"]):
        return BOUND
    if left < 0:
        unquoted = gap[-2:] == [",", '"'] and '"' not in source[right:] and '"' not in written
        return "keeps a speaker without what was said" if unquoted else None
    if gap and (source[left].endswith("'s") or gap[0] == "'s") and "'s" not in written:
        owned = list(takewhile(en.is_content, source[left + 1 + (gap[0] == "'s") : right + 1]))
        if owned and following not in owned:
            return "keeps an owner without what is owned"
    if "and" in gap and following in ("are", "were", "have"):
        return "loses half of its subject"
    participle = is_past(following) or following.endswith("ing")
    if (
        en.BE.intersection(written)
        and en.BE.isdisjoint(gap)
        and gap[-1:] != [","]
        and not participle
    ):
        return "has a verb that its source lacks"
    if is_mark(following) or "and" in written or (gap and is_mark(gap[-1])):
        return None
    verb = min((i for i in finite_verbs(source) if left < i < right), default=right)
    replaced = en.REPORTING_VERBS if en.REPORTING_VERBS.intersection(written) else ()
    clause = [word for word in source[verb:right] if en.is_content(word) and word not in replaced]
    if clause or not _OPENS_CLAUSE.isdisjoint(gap):
        return "runs two clauses together"
    return None
