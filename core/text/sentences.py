"""Sentence boundaries over a list of words.

A library says which stops end a sentence: sentencex in English, Kiwi in Korean. The code here
gives it one line at a time, and settles which sentence a quotation mark belongs to.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import regex
import sentencex

from core.text.clauses import balanced
from core.text.english.lexicon import CALENDAR, FUNCTION_WORDS
from core.text.korean.analyser import sentence_starts
from core.text.lines import logical_lines, written_lines
from core.text.words import STOPS, Word, is_korean, is_mark, split_words

MAX_SENTENCE = 200  # words and marks
_STRETCH = 25
_BRACKET = 40  # words and marks; a longer one was probably never closed

STRAIGHT_QUOTES = frozenset("\"'")
_CLOSERS = frozenset([")", "]", "”", "’", "''", "」", "』"])
_ENCLOSING = regex.compile(r"[\"“”‘()\[\]]|(?<!\w)['’]|['’](?!\w)|\s")
_ZONES = ("Eastern", "Central", "Pacific")
_CONTEXT = 6  # words on each side of a stop that sentencex is shown


def split_sentences(text: str, words: Sequence[Word], by_line: bool = False) -> list[range]:
    """The index ranges of the sentences; together they cover every word.

    With `by_line`, every line break ends a sentence, also one that looks like wrapping.
    """
    offsets = [word.start for word in words]
    lines = written_lines(text) if by_line else logical_lines(text)
    edges = {0, len(words), *(bisect_left(offsets, line.start) for line in lines)}
    find = _korean_starts if is_korean(text) else _english_starts
    punctuated = has_stops([word.text for word in words])
    for first, stop in pairwise(sorted(edges)):
        edges.update(first + i for i in find(text, words[first:stop], punctuated))
    return [part for start, stop in pairwise(sorted(edges)) for part in _chop(range(start, stop))]


def sentence_spans(text: str, by_line: bool = False) -> list[slice]:
    """Each sentence's offsets in `text`."""
    words = split_words(text)
    sentences = split_sentences(text, words, by_line)
    return [slice(words[s[0]].start, words[s[-1]].end) for s in sentences]


def sentence_texts(text: str, by_line: bool = False) -> list[str]:
    return [text[span] for span in sentence_spans(text, by_line)]


def has_stops(words: Sequence[str]) -> bool:
    """Whether there are enough stops to find the sentences by: at least one in 100 words."""
    return sum(word in STOPS for word in words) >= max(1, len(words) // 100)


def _english_starts(text: str, words: Sequence[Word], punctuated: bool) -> Iterator[int]:
    cased = any(not word.text.islower() for word in words if word.text.isalpha())
    start = 0
    for stop, i in _after_stops(text, words):
        spaced = stop > 0 and words[stop - 1].end < words[stop].start  # a tokenised corpus
        numbering = words[stop - 1].text.isdigit() and stop == start + 1
        first = words[_first_spoken(words, i)].text
        if numbering or (cased and first.islower() and (spaced or words[i - 1].text != ".")):
            continue  # "Why?" he asked
        sure = spaced or words[stop].text == "。" or _opens_sentence(first)
        if sure or _ends_sentence(text, words, stop, i, cased):
            start = i
            yield i
    for i, (before, word) in enumerate(pairwise(words), 1):  # "... left the U.S. The next day"
        abbreviated = before.text.endswith(".") and before.text != "."
        plain = abbreviated and _opens_sentence(word.text)
        timed = before.text in ("a.m.", "p.m.") and _opens_after_time(words[i : i + 2])
        if timed or (plain and _ends_sentence(text, words, i - 1, i)):
            yield i


def _opens_after_time(words: Sequence[Word]) -> bool:
    """As in "9 p.m. Winds rose", and not in "9 p.m. Monday" or "9 p.m. London time"."""
    first, second = words[0].text, words[-1].text
    dated = first.lower().removesuffix("s") in CALENDAR or first in _ZONES or second == "time"
    return first.istitle() and first.isalpha() and second.islower() and not dated


def _opens_sentence(word: str) -> bool:
    """Whether this is a word such as "The", which has no other reason for its capital."""
    return word.istitle() and word.lower() in FUNCTION_WORDS and "." not in word


def _first_spoken(words: Sequence[Word], i: int) -> int:
    ahead = range(i, min(i + _CONTEXT, len(words)))
    return next((j for j in ahead if not is_mark(words[j].text)), i)


def _ends_sentence(text: str, words: Sequence[Word], stop: int, i: int, cased: bool = True) -> bool:
    """Ask sentencex about one stop.

    It is shown no quotation marks or brackets: after an unpaired one it finds no more sentences.
    """
    ahead = words[_first_spoken(words, i) : i + _CONTEXT]
    left = _ENCLOSING.sub(" ", text[words[max(0, stop - _CONTEXT)].start : words[stop].end])
    left = regex.sub(r" +(?=[.?!]$)", "", left)
    right = _ENCLOSING.sub(" ", text[ahead[0].start : ahead[-1].end])
    if not cased or not ahead[0].text.islower():  # lower-case text, and "iPhone"
        right = right[:1].upper() + right[1:]
    found = sentencex.segment("en", f"{left} {right}")
    return len(left) + 1 in accumulate(map(len, found))


def _korean_starts(text: str, words: Sequence[Word], punctuated: bool) -> Iterator[int]:
    """Where Kiwi starts a sentence: after a stop or, if the text has no stops, anywhere."""
    stopped = [i for _, i in _after_stops(text, words)]
    if punctuated and not stopped:
        return
    found, start = sentence_starts(words), 0
    for i in stopped if punctuated else sorted(found):
        numbered = i > 1 and words[i - 2].text[-1].isdigit()  # 1988. 3. 9.
        first = _first_spoken(words, i)
        ends = not found.isdisjoint(range(i - 1, first + 1)) or _opens_sentence(words[first].text)
        # Kiwi runs on into a quoted name that opens the next sentence.
        titled = first > i and words[i - 2].text.endswith("다") and i - start < MAX_SENTENCE
        ends = ends or (titled and balanced([word.text for word in words[start:i]]))
        if ends and not numbered:
            start = i
            yield i


def _after_stops(text: str, words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Each stop that may end a sentence, and the first word past the marks that close with it."""
    bracketed = _bracketed(words)
    stop, quoted = None, False
    for i, word in enumerate(words):
        glued = i > 0 and words[i - 1].end == word.start
        closes = word.text in _CLOSERS or word.text in STOPS
        if word.text in STRAIGHT_QUOTES:
            alone = not text[word.end : word.end + 1].strip()
            closes = glued or (word.text == '"' and quoted and alone)
        if stop is not None and not closes:
            # “...겠다.”라고 and "setup.toml", but not "gone.The" or "갔다.그리고"
            closed = words[i - 1].text != "." and not word.text[0].isupper()
            attached = glued and (closed or word.text[0].islower())
            if word.text not in {",", ";"} and not (attached and not is_mark(word.text)):
                yield stop, i
            stop = None
        if word.text in STOPS and i not in bracketed:
            stop = i
        quoted ^= word.text == '"'


def _chop(sentence: range) -> list[range]:
    """Text without punctuation is cut into stretches that a summary can choose among."""
    if len(sentence) <= MAX_SENTENCE:
        return [sentence]
    return [sentence[at : at + _STRETCH] for at in range(0, len(sentence), _STRETCH)]


def _bracketed(words: Sequence[Word]) -> set[int]:
    """The words in short round brackets, but for a last mark that may end the sentence too."""
    inside: set[int] = set()
    opened = None
    for i, word in enumerate(words):
        if word.text == "(":
            opened = i
        elif word.text == ")" and opened is not None:
            if i - opened <= _BRACKET:
                inside.update(range(opened, i - (not words[i - 2].text.isdigit())))
            opened = None
    return inside
