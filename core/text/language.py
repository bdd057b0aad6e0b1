"""Which of the two languages a text is in, and each one's rules."""

from typing import Literal

import regex

from core.text.english.lexicon import FUNCTION_WORDS
from core.text.english.rules import English
from core.text.english.wording import EnglishWording
from core.text.korean.rules import Korean
from core.text.korean.wording import KoreanWording
from core.text.rules import Rules
from core.text.wording import Wording
from core.text.words import LATIN_WORD, is_korean, word_set

Language = Literal["en", "ko"]
RULES: dict[Language, Rules] = {"en": English(), "ko": Korean()}
WORDING: dict[Language, Wording] = {"en": EnglishWording(), "ko": KoreanWording()}

_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Latin}\p{Hangul}]]", regex.V1)
_LETTER = regex.compile(r"\p{L}")
_SHARED = word_set("a also am an as do he i in is me no on per so was we will")


def detect_language(text: str) -> Language:
    return "ko" if is_korean(text) else "en"


def language_warning(text: str, known: Language) -> str | None:
    """What to tell someone whose text a model of the language `known` can't read well."""
    foreign = in_other_script(text) or (known == "en" and _foreign(text))
    if foreign or detect_language(text) != known:
        return f"This model knows only {RULES[known].name}, and the text is in another language."
    return None


def in_other_script(text: str) -> bool:
    """Whether most letters are neither Latin nor Hangul."""
    return 2 * len(_OTHER_LETTER.findall(text)) > len(_LETTER.findall(text))


def _foreign(text: str) -> bool:
    """Whether it has too few of the function words that make up a third of English prose."""
    words = LATIN_WORD.findall(text.lower())
    telling = sum(word in FUNCTION_WORDS and word not in _SHARED for word in words)
    return len(words) >= 20 and telling < 0.08 * len(words)
