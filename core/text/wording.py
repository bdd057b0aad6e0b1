"""What a rewriter asks of a language: its tokens, and the words that it may write."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import Protocol

from core.text.words import Word, fold

_QUOTES = {"``": '"', "''": '"', "`": "'"}


class Wording(Protocol):
    """A token is in `plain` spelling, unless it says otherwise. `common` words are no names."""

    # All that can be written besides copies and their other forms: no name, number, negation or
    # modal. A checkpoint has a parameter for each, so the list is part of its format.
    writable: Sequence[str]

    def head_lengths(self, words: Sequence[Word]) -> list[int]:
        """How many characters of each word stand before its tail, which is a token of its own."""

    def is_content(self, token: str) -> bool:
        """Whether it could be a keyword."""

    def forms(self, token: str, common: Container[str]) -> Mapping[str, str | None]:
        """Its other forms, each with a writable token that has the same ending, if any."""

    def contexts(
        self, spelled: Sequence[str], sentences: Sequence[range], common: Container[str]
    ) -> list[list[range]]:
        """For each sentence, the spans of the article that its rewrite may borrow words from."""


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    """The spelling in which a rewriter and its critic read a word."""
    return _QUOTES.get(word) or fold(word)
