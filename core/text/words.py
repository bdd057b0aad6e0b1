"""Words with their offsets: the unit of editing.

A word is a run of letters and digits with the marks that belong inside it (`didn't`,
`3.5`, `well-known`, `U.S.`). Every other mark is a word of its own.
"""

import unicodedata
from typing import NamedTuple

import regex

STOPS = frozenset(".?!。")

# Abbreviations that keep their full stop. Those that are also words are left out.
_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|st|mt|ft|jr|sr|gov|sen|sens|rep|reps|gen|lt|col|sgt|maj|capt|cpl|pfc"
    "|pvt|spc|adm|cmdr|brig|det|supt|insp|rev|inc|corp|co|ltd|bros|dept|ave|blvd|vs|approx"
    "|jan|feb|aug|sept|oct|nov|dec|ph\\.d"
)
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*"
_WORD = regex.compile(
    rf"""
      (?<![\w.+-])[\w.+-]{{1,64}}@[a-zA-Z\d-]+(?:\.[a-zA-Z\d-]+)+
    | (?:https?://|www\.)[^\s<>"]*[^\s<>"'.,;:!?)\]”’]      # an address
    | (?i:{_ABBREVIATIONS})\. (?!\p{{L}})
    | (?i:no|fig)\. (?=\ ?\d)
    | (?:\p{{Latin}}\.){{2,6}} (?!\p{{L}}) (?:-{_LETTERS})*  # U.S., p.m., U.S.-led
    | (?:[A-HJ-Z]|(?<=\ )[b-z])\. (?=\ \p{{L}})             # an initial
    | (?<=\ )['’](?:s|re|ve|ll|d|m)(?=\ )                   # a clitic, in tokenised text
    | (?: (?<![^\s($£€~–-])\.(?=\d) )?                      # .5
      {_LETTERS} (?: (?: [-‐‑&/@_·ㆍ․] | (?<=\d)–(?=\d)
                       | (?<!\p{{Hangul}})['’](?!\p{{Hangul}})
                       | (?<=\d)[.,:](?=\d) | (?<=\d)%(?=\p{{Hangul}})
                       | (?<=\p{{Latin}})\.(?=[a-z]{{2,3}}\b) ) {_LETTERS} )*
    | -{{2,}} | \.{{2,}} | `` | ''
    | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE,
)
_PLAIN = str.maketrans("‘’“”‐", "''\"\"-", "\u00ad")
_HANGUL_WORD = regex.compile(r"\p{Hangul}+")
LATIN_WORD = regex.compile(r"\p{Latin}+")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}]")


class Word(NamedTuple):
    """`text` is the article from `start` to `end`, counted in code points."""

    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


def is_mark(word: str) -> bool:
    """Whether this is punctuation or a symbol, which lengths don't count."""
    return not word.isalpha() and _ALPHANUMERIC.search(word) is None


def is_korean(text: str) -> bool:
    """Korean text borrows English terms freely, so a third of the words is enough."""
    return 2 * len(_HANGUL_WORD.findall(text)) > len(LATIN_WORD.findall(text))


def count_words(text: str) -> int:
    """The length of a text as people count it: what stands between spaces."""
    return sum(not is_mark(chunk) for chunk in text.split())


def fold(word: str) -> str:
    """The spelling under which two words count as the same."""
    return unicodedata.normalize("NFKC", word).lower().translate(_PLAIN)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
