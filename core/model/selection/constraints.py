"""Lexical constraints: the words that a user pins, and those that they ban."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from core.editing.draft import TAIL, Content
from core.errors import InputError
from core.text.article import Article, sources
from core.text.tails import split_like
from core.text.wording import plain
from core.text.words import is_mark

MIN_GROUP = 3  # tokens from one sentence that make it a sentence of the summary


class Words:
    """A set of words that also holds any token with one as a part: "mayor" gives "mayor's"."""

    def __init__(self, words: Sequence[str]) -> None:
        self.patterns = [re.compile(rf"(?<!\w){re.escape(plain(word))}(?!\w)") for word in words]

    def __contains__(self, token: object) -> bool:
        text = plain(str(token))
        return not text.startswith(TAIL) and any(each.search(text) for each in self.patterns)


class Constraints(NamedTuple):
    pinned: Sequence[int] = ()  # source positions
    banned: Words = Words([])
    avoided: Set[int] = frozenset()  # sentences that couldn't be written without a banned word

    def in_draft(self, article: Article, draft: Sequence[Content]) -> list[Content]:
        """The draft with each pinned word, and with its sentence's keywords if it has too few."""
        draft = list(draft)
        for position in self.pinned:
            own, held = article.sentences[article.sentence[position]], set(sources(draft))
            lacking = len(held.intersection(own)) < MIN_GROUP
            for new in (p for p in own if p == position or (lacking and article.content[p])):
                if new not in held:
                    before = [
                        (p, i) for i, (_, p) in enumerate(draft, 1) if p is not None and p < new
                    ]
                    draft.insert(max(before, default=(0, 0))[1], (article.words[new], new))
        return draft


UNCONSTRAINED = Constraints()


def find_constraints(article: Article, pin: str, ban: str, preference: np.ndarray) -> Constraints:
    """A word that stands in several places is pinned in the sentence that has most of the pinned
    words, then in one with no banned word, and then where `preference` is highest."""
    spelled = list(map(plain, article.words))
    known = set(spelled)
    typed = [t for t in split_like(ban, known) if not is_mark(t) and not t.startswith(TAIL)]
    banned = Words(typed)
    words = [word for word in (word.strip(",") for word in pin.split()) if word]
    places = [_places(spelled, list(map(plain, split_like(w, known))), w) for w in words]
    holds = np.zeros(len(article.sentences))
    for found in places:
        holds[article.sentence[[run[0] for run in found]]] += 1
    holds[article.sentence[[word in banned for word in article.words]]] -= 0.5
    pinned = [
        position
        for found in places
        for position in max(found, key=lambda r: (holds[article.sentence[r[0]]], preference[r[0]]))
    ]
    if both := [article.words[p] for p in pinned if article.words[p] in banned]:
        raise InputError(f'"{both[0]}" is both pinned and banned.')
    return Constraints(pinned, banned)


def _places(spelled: Sequence[str], tokens: list[str], word: str) -> list[range]:
    """Where these tokens stand in a row, or else where they are a part of a longer word."""
    runs = [range(p, p + len(tokens)) for p in range(len(spelled))]
    found = [run for run in runs if run and spelled[run.start : run.stop] == tokens]
    part = Words(tokens[:1])
    if not (found := found or [range(p, p + 1) for p, own in enumerate(spelled) if own in part]):
        raise InputError(f"\"{word}\" can't be pinned, as the article's prose has no such word.")
    return found
