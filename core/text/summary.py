"""A summary as people and systems write it: in prose, or in lines, bullets or numbered points."""

import regex

from core.text.english.lexicon import DETERMINERS, PREPOSITIONS
from core.text.lines import BULLET
from core.text.prose import Prose, read_prose
from core.text.words import STOPS, fold, split_words

_BREAK = regex.compile(r"(?<!\s)[ \t]*+[\n\r\u2028\u2029]\s*+")
_MARKER = rf"(?!-\d)(?:{BULLET.pattern})|\(\d\d?\) |[가나다라마][.)] "
_BULLET = regex.compile(rf"(?m)^[ \t]*+(?:{_MARKER})")
_NUMERAL = regex.compile(r"(?<!\S)\(?(\d{1,2})[.)](?= )")
_UNFINISHED = DETERMINERS | PREPOSITIONS | {"and", "or", "but", ","}
_EDGE = 60  # characters, which hold the word on one side of a line break


def with_line_breaks(text: str) -> str:
    """Turn PEGASUS's `<n>` into a line break, without shifting any offset."""
    return text.replace("<n>", " \n ")


def read_summary(text: str, article: Prose) -> Prose:
    """Read it without its bullets. Each line starts a sentence, unless it was only wrapped."""
    plain = _BULLET.sub(_blank, _without_numerals(with_line_breaks(text)))

    def unwrap(gap: regex.Match[str]) -> str:
        before = split_words(plain[max(0, gap.start() - _EDGE) : gap.start()])[-1:]
        after = split_words(plain[gap.end() : gap.end() + _EDGE])[:1]
        marked = bool(with_line_breaks(text[slice(*gap.span())]).strip())
        if marked or not before or not after or before[0].text in STOPS:
            return gap[0]
        last, first = fold(before[0].text), fold(after[0].text)
        return _blank(gap) if last in _UNFINISHED or (last, first) in article.pairs else gap[0]

    return read_prose(_BREAK.sub(unwrap, plain), article.language, by_line=True)


def _without_numerals(text: str) -> str:
    """Turn the numerals of "1. Dam opens. 2. Towns flood." into line breaks."""
    expected = 1

    def point(numeral: regex.Match[str]) -> str:
        nonlocal expected
        before = text[max(0, numeral.start() - _EDGE) : numeral.start()].rstrip(" ")
        if int(numeral[1]) != expected or (expected == 1 and before[-1:] not in ("", "\n", ":")):
            return numeral[0]
        expected += 1
        return "\n" + _blank(numeral)[1:]

    return _NUMERAL.sub(point, text)


def _blank(found: regex.Match[str]) -> str:
    return " " * len(found[0])
