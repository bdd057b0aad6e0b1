"""Korean morphemes, from Kiwi."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from core.loading import load_once
from core.text.rules import Morpheme
from core.text.words import Word, word_set

MARK_TAGS = frozenset(["SF", "SP", "SS", "SSO", "SSC", "SE", "SO", "SW", "SB"])
_CONTENT_TAGS = frozenset(["NNG", "NNP", "NR", "VV", "VA", "XR", "SL", "SH", "SN"])
_LIGHT_STEMS = word_set("하 되 있 없 위하 대하 통하 따르 밝히 관하 의하 같")


@load_once
def kiwi() -> Any:
    """The one shared analyser."""
    from kiwipiepy import Kiwi

    # The dictionaries of typos and multi-word names double the memory and the start-up time.
    analyser = Kiwi(num_workers=1, load_typo_dict=False, load_multi_dict=False)
    analyser.tokenize("가")  # Kiwi builds its model on the first call
    return analyser


def analyse_words(words: Sequence[Word]) -> list[list[Morpheme]]:
    """The morphemes of each word, read in context."""
    text, owners = joined(words)
    found: list[list[Morpheme]] = [[] for _ in words]
    for token in kiwi().tokenize(text):
        if token.tag not in MARK_TAGS:
            owner = owners[min(token.start, len(owners) - 1)]
            found[owner].append(Morpheme(token.form.lower(), token.tag.split("-")[0]))
    return found


def sentence_starts(words: Sequence[Word]) -> set[int]:
    """The indices of the words that open a sentence. None does inside a quotation."""
    text, owners = joined(words)
    return {owners[s.start] for s in kiwi().split_into_sents(text, return_sub_sents=False)}


def one_word(left: str, right: str) -> bool:
    """Whether the end of one line and the start of the next read best with no space between."""
    return not kiwi().glue([left, right], return_space_insertions=True)[1][0]


def joined(words: Sequence[Word]) -> tuple[str, list[int]]:
    """The words as one composed line, and for each of its characters the word's index."""
    pieces: list[str] = []
    owners: list[int] = []
    for i, word in enumerate(words):
        gap = " " if i and words[i - 1].end < word.start else ""
        pieces.append(gap + unicodedata.normalize("NFC", word.text))
        owners += [i] * len(pieces[-1])
    return "".join(pieces), owners


def has_content(word: Sequence[Morpheme]) -> bool:
    return any(m.tag in _CONTENT_TAGS and m.form not in _LIGHT_STEMS for m in word)
