"""Numbers that the article doesn't give, however either side spells them."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from core.inspection.flags.kinds import Flag, flag_words
from core.text.alignment import Alignment
from core.text.prose import Prose
from core.text.words import word_set

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SPELLED = (
    {word: n for n, word in enumerate(_SMALL.split())}
    | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
    | {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
    | {"dozen": 12, "twice": 2, "both": 2, "pair": 2, "couple": 2, "decade": 10}
)
# These can back a number of the summary, but are too often no number to be flagged.
_LOOSE = word_set("one first second twice both pair couple decade")
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "bn": 9}
_SCALES |= {"백": 2, "천": 3, "만": 4, "백만": 6, "천만": 7, "억": 8, "천억": 11, "조": 12}
_UNITS = {"k": 3, "m": 6, "b": 9}  # a scale, or else metres and the like
_APOSTROPHES = frozenset("'‘’")
_FIGURE = regex.compile(
    r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(백만|천만|천억|[백천만억조]|[a-z]+)?",
    regex.ASCII,
)
_DATE = regex.compile(r"(?<![\d.,])(?:(?:19|20)\d\d\.\d\d?(?!\d)|\d\d?\.\d\d?\.\d)")


class Number(NamedTuple):
    first: int
    last: int
    readings: frozenset[Decimal]
    loose: bool = False


def unsupported_numbers(found: Alignment) -> Iterator[Flag]:
    said = [number for number in _numbers(found.summary) if not number.loose]
    if not said:
        return
    given: dict[Decimal, set[int]] = {}  # the positions of each value
    for number in _numbers(found.article):
        for value in number.readings:
            given.setdefault(value, set()).add(number.first)
    numeric = set().union(*given.values())
    for first, last, readings, _ in said:
        quoted = found.summary.quote(first, last)
        positions = set().union(*(given.get(value, ()) for value in readings))
        sentence = found.summary.sentence_of(first)
        slot = found.slot(first, last) if found.copied(sentence) >= 0.6 else None
        others = [position for position in slot or () if position in numeric]
        if slot and others and len(slot) <= last - first + 2 and not positions & set(slot):
            there = found.article.quote(slot[0], slot[-1])
            message = f"The summary has {quoted} where the source sentence has {there}."
            yield flag_words(found.summary, "unsupported_number", first, last, message)
        elif not positions:
            message = f"The number {quoted} is not in the article."
            yield flag_words(found.summary, "unsupported_number", first, last, message)


def _numbers(prose: Prose) -> Iterator[Number]:
    """A word such as "3-2" holds several; "1.5 million" is one, of two words."""
    scaled = -1
    for i, word in enumerate(prose.words):
        if i == scaled:
            continue
        values = list(_values(word.folded))
        if values and prose.text[word.start - 1 : word.start] in _APOSTROPHES:  # ’20년
            values[0][0].update([value + 2000 for value in values[0][0] if value < 100])
        after = None if word.marks else prose.following(i)
        if values and after and after.folded.isascii() and after.folded in _SCALES:
            readings, _ = values.pop()
            scaled = i + 1
            yield Number(i, scaled, frozenset(v.scaleb(_SCALES[after.folded]) for v in readings))
        for readings, loose in values:
            yield Number(i, i, frozenset(readings), loose)


def _values(word: str) -> Iterator[tuple[set[Decimal], bool]]:
    figures = _FIGURE.findall(word)
    if _DATE.search(word):  # "2020.4" may also be an amount, so its parts only back other numbers
        doubtful = word.count(".") < 2
        yield from (({Decimal(part)}, doubtful) for part in regex.findall("[0-9]+", word[:40]))
        figures = figures if doubtful else []
    for digits, suffix in figures:
        value = Decimal(digits.replace(",", "")[:100])
        unit = {value.scaleb(_UNITS[suffix])} if suffix in _UNITS else set()
        yield {value.scaleb(_SCALES.get(suffix, 0)), *unit}, False
    parts = [] if figures or not word.isascii() else word.split("-")
    while parts:
        part = parts.pop(0)
        if part in _SPELLED:
            joined = _SPELLED[part] >= 20 and parts and _SPELLED.get(parts[0], 10) < 10
            spelled = _SPELLED[part] + (_SPELLED[parts.pop(0)] if joined else 0)
            yield {Decimal(spelled)}, part in _LOOSE
        elif part.removesuffix("s") in _SCALES:
            yield {Decimal(10 ** _SCALES[part.removesuffix("s")])}, part.endswith("s")
