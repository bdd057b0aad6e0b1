"""What each language's grammar rules report, and the helpers that they share."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

_BRACKETS = dict(zip("([{“「『｢<〈《", ")]}”」』｣>〉》", strict=True)) | {"``": "''"}


class Clause(NamedTuple):
    """Words that their sentence can do without. An aside is one that no summary keeps."""

    start: int
    stop: int
    aside: bool = False


class Flaw(IntEnum):
    """Why a sentence would read badly in a summary."""

    NONE = 0
    ANAPHORIC = 1  # it opens on a word that points back, such as a pronoun
    BROKEN = 2  # it has no ending, or holds one side of a quotation


class Reading(NamedTuple):
    """One sentence as its language's rules see it; indices count from its first word."""

    clauses: list[Clause]
    flaw: Flaw
    essential: Sequence[int] = ()  # its subject and its final verb, where the rules can tell


class Dependency(NamedTuple):
    """A summary that takes a word of `words` must take a word of one of `met_by` too."""

    words: range
    met_by: tuple[range, ...]
    sure: bool = True  # False where the words often do without
    room: int = 0  # the length from which a summary can be asked to meet it
    topical: bool = False  # whether it only says what the words are about, and isn't pointed at


def balanced(words: Sequence[str]) -> bool:
    """Whether every bracket and quotation mark has its partner among `words`."""
    opened = sum(word in _BRACKETS for word in words)
    closed = sum(word in _BRACKETS.values() for word in words)
    single = [i for i, word in enumerate(words) if word in {"'", "‘", "’", "`"}]
    possessive = len(single) == 1 and single[0] > 0 and words[single[0] - 1].endswith("s")
    paired = len(single) % 2 == 0 or (possessive and words[single[0]] in "'’")
    return opened == closed and words.count('"') % 2 == 0 and paired


def parentheses(words: Sequence[str]) -> Iterator[Clause]:
    """The outermost round brackets, each with what it holds."""
    opened: list[int] = []
    for i, word in enumerate(words):
        if word == "(":
            opened.append(i)
        elif word == ")" and opened:
            start = opened.pop()
            if not opened:
                yield Clause(start, i + 1, aside=True)


def nest(words: Sequence[str], clauses: Iterable[Clause]) -> list[Clause]:
    """The clauses that can be dropped in any combination. Of two that overlap, the first stays."""
    kept: list[Clause] = []
    for new in clauses:
        crosses = any(
            old.start < new.start < old.stop < new.stop
            or new.start < old.start < new.stop < old.stop
            or new[:2] == old[:2]
            or (old.aside and old.start <= new.start and new.stop <= old.stop)
            for old in kept
        )
        proper = 0 < new.stop - new.start < len(words) - 1
        if proper and not crosses and balanced(words[new.start : new.stop]):
            kept.append(new)
    return kept
