"""Splitting words into a rewriter's tokens: a head, and a tail that is attached to it."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from core.editing.draft import TAIL
from core.text.article import Article
from core.text.wording import Wording, plain
from core.text.words import Word, split_words


def split_at(word: Word, length: int) -> list[Word]:
    """The word as a head of `length` characters and a tail. An empty part is left out."""
    text, start, end = word
    head = Word(text[:length], start, start + length)
    tail = Word(TAIL + text[length:], start + length, end)
    return [token for token in (head, tail) if token.start < token.end]


def tokens_of(words: Sequence[Word], wording: Wording) -> list[list[Word]]:
    return list(map(split_at, words, wording.head_lengths(words)))


def split_like(text: str, known: Container[str]) -> list[str]:
    """A text's tokens. A word is split where both parts are `known`, in `plain` spelling."""
    tokens, end = [], -1
    for word in split_words(text):
        glued, end = word.start == end, word.end
        lengths = range(len(word.text), 0, -1)
        ways = [[t.text for t in split_at(word, n)] for n in ([0, *lengths] if glued else lengths)]
        tokens += next((way for way in ways if all(plain(t) in known for t in way)), [word.text])
    return tokens


def split_article(article: Article, wording: Wording) -> Article:
    """The article with a position for each token. A word's n-grams go with its first token."""
    split = tokens_of([article.word(p) for p in range(len(article))], wording)
    tokens = [token for word in split for token in word]
    if [token.text for token in tokens] == article.words:
        return article
    first = np.cumsum([0, *map(len, split)])

    def spread(values: np.ndarray, for_tails: bool = False) -> np.ndarray:
        found = np.full(len(tokens), for_tails, values.dtype)
        found[first[:-1]] = values
        return found

    def moved(span: range) -> range:
        return range(first[span.start], first[span.stop])

    def heads(span: range) -> range:
        """The span in tokens. One word gives only its head, as introductions have length 1."""
        return moved(span)[:1] if len(span) == 1 else moved(span)

    return replace(
        article,
        words=[token.text for token in tokens],
        span=np.array([token[1:] for token in tokens], np.int32),
        glued=spread(article.glued, True),
        content=np.array([wording.is_content(plain(token.text)) for token in tokens]),
        essential=spread(article.essential),
        size=spread(article.size),
        sentences=list(map(moved, article.sentences)),
        clauses=[
            [c._replace(start=first[c.start], stop=first[c.stop]) for c in found]
            for found in article.clauses
        ],
        grams=np.c_[article.grams[:, 0], first[article.grams[:, 1:]]],
        dependencies=[
            each._replace(words=heads(each.words), met_by=tuple(map(heads, each.met_by)))
            for each in article.dependencies
        ],
    )
