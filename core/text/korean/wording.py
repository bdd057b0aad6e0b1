"""Korean for a rewriter: an eojeol is a head, which can be a keyword, and a tail.

The tail runs from the first particle, copula or 하다/되다 suffix on. A native verb stays whole.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import lru_cache

from core.editing.draft import TAIL
from core.text.korean.analyser import analyse_words, has_content, joined, kiwi
from core.text.words import Word

_SYLLABLE = re.compile("[가-힣]")
_TAIL_TAGS = ("J", "VCP", "XSV", "XSA")
_VERB_TAGS = ("VV", "VA", "VX")
_PLAIN_ENDINGS = {  # by the tail that has the same tense
    "하다": [("다", "EF")],
    "한다": [("는다", "EF")],
    "했다": [("었", "EP"), ("다", "EF")],
}
# The tails that the teacher most often wrote where the sentence had another, or none.
_TAILS = (
    "은 는 이 가 을 를 의 에 와 과 도 로 으로 에서 에는 에도 에서는 에게 부터 까지 보다 고 라고"
    " 이라고 했다 한다 하다 됐다 된다 이다 였다 이었다 다 하겠다 합니다 할 한 하는 하기 하고 하여"
    " 해 하며 하고자 하도록 하기로 했다고 한다고 된 될 되는 되고 되어 인"
)


class KoreanWording:
    writable: Sequence[str] = [*", .".split(), *(TAIL + tail for tail in _TAILS.split())]

    def head_lengths(self, words: Sequence[Word]) -> list[int]:
        """A word is all tail where it follows a bracket or a quotation mark with no space."""
        text, owners = joined(words)
        lengths = [len(word.text) for word in words]
        for token in kiwi().tokenize(text):
            if not (token.start and _SYLLABLE.match(text, token.start)):
                continue
            number = owners[token.start]
            head = text[bisect_left(owners, number) : token.start]  # with any space before it
            if head != " " and token.tag.startswith(_TAIL_TAGS if head else (*_TAIL_TAGS, "E")):
                composed = unicodedata.is_normalized("NFC", words[number].text)
                size = len(unicodedata.normalize("NFC" if composed else "NFD", head.strip()))
                lengths[number] = min(lengths[number], size)
        return lengths

    def is_content(self, token: str) -> bool:
        return _is_content(token)

    def forms(self, token: str, common: Container[str]) -> dict[str, str]:
        return _final_forms(token)

    def contexts(
        self, spelled: Sequence[str], sentences: Sequence[range], common: Container[str]
    ) -> list[list[range]]:
        """Korean leaves a subject unsaid, and has no pronoun to replace."""
        return [[] for _ in sentences]


@lru_cache(maxsize=100_000)
def _is_content(token: str) -> bool:
    """It is read alone, so that a draft and its article agree."""
    return TAIL not in token and has_content(analyse_words([Word(token, 0, len(token))])[0])


@lru_cache(maxsize=100_000)
def _final_forms(token: str) -> dict[str, str]:
    """A native verb's plain final forms: 늘리고 gives 늘린다 and 늘렸다."""
    parts = [] if TAIL in token else [(part.form, part.tag) for part in kiwi().tokenize(token)]
    stems = [parts[: i + 1] for i, (_, tag) in enumerate(parts) if tag.startswith(_VERB_TAGS)]
    forms = {
        kiwi().join([*stem, *ending]).replace(" ", ""): TAIL + tail
        for stem in stems[-1:]
        for tail, ending in _PLAIN_ENDINGS.items()
    }
    return {form: tail for form, tail in forms.items() if form != token}
