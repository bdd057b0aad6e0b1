"""What copying from a PDF or a page does to a text, undone."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from core.text.english.lexicon import FUNCTION_WORDS
from core.text.lines import ends_in_stop, is_aside, wrap_width

NUMBERED = 4  # lines in a row whose numbers count up, to be line numbers
PAGE_LINES = 10  # the fewest lines between two running heads

_LINE_NUMBERS = [regex.compile(r"^\s*(\d{1,3})(?:\s+|$)"), regex.compile(r"\s(\d{1,3})\s*$")]
_PAGE_NUMBER = regex.compile(r"(?i)\s*(?:page |[-–] ?)?\d{1,3}(?: ?(?:of|/) ?\d{1,3}| ?[-–])?\s*")
_DROP_CAP = regex.compile(r"(?<=\A|\A.{0,200}\n|\n\r?\n|[.?!]\r?\n)([\"“]?\p{Lu})\r?\n(\p{Ll}+)")
_NO_SPACE = regex.compile(
    r"(?<=(?:^|\s)[\"“(]?[\w’',%$-]*(?:\p{Ll}{2}|\p{Lu}{3}|\d)[)”\"]?[.?!]”?)"
    r"(?=“?(?!(?:Com|Net|Org)\b)(?:\p{Lu}[\p{Ll}’'-]+|[AI]),?\s)|(?<=\p{Hangul}다\.)(?=\p{Hangul}{2})"
)
_DOUBLED_STOP = regex.compile(r"(?<=\p{L}\.)\.(?=[\"”’)]?(?:\s+[^\s\p{Ll}]|\s*$))")


def mend_copied(text: str) -> str:
    text = "\n".join(_without_page_breaks(without_line_numbers(text.split("\n"))))
    text = _DROP_CAP.sub(lambda cap: with_drop_cap(cap[1], cap[2], text), text)
    return str(_DOUBLED_STOP.sub("", _NO_SPACE.sub(" ", text)))


def with_drop_cap(letter: str, rest: str, text: str) -> str:
    """Join a large first letter to its word. "A" and "I" join only to make a known word."""
    whole = (letter[-1] + rest).lower().rstrip(",.")
    joins = letter[-1] not in "AI" or whole in FUNCTION_WORDS or f" {whole}" in text.lower()
    return letter + rest if joins else f"{letter} {rest}"


def without_line_numbers(lines: Sequence[str]) -> list[str]:
    """Remove numbers that count the lines. Unlike a list's, they stand inside sentences."""
    plain, filled = list(lines), [i for i, line in enumerate(lines) if line.strip()]
    for pattern in _LINE_NUMBERS:
        runs: dict[int, list[int]] = {}
        for place, i in enumerate(filled):
            if number := pattern.search(plain[i]):
                runs.setdefault(int(number[1]) - place, []).append(i)
        for run in runs.values():
            bare = [pattern.sub("", plain[i]) for i in run]
            wrapped = any(line[:1].islower() for line in bare) and any(
                ". " in f"{b} " for b in bare
            )
            if len(run) >= NUMBERED and wrapped and run[-1] - run[0] <= 6 * len(run):
                for i, line in zip(run, bare, strict=True):
                    plain[i] = line
    return plain


def _without_page_breaks(lines: list[str]) -> list[str]:
    """In wrapped text, put page numbers and running heads in brackets after their sentence."""
    width = wrap_width([line.strip() for line in lines if line.strip() and not is_aside(line)])
    if not width:
        return lines
    numbers = {i for i, line in enumerate(lines) if _PAGE_NUMBER.fullmatch(line)}
    numbers -= {i + step for i in numbers for step in (-2, -1, 1, 2)}  # a table's cells
    places: dict[str, list[int]] = {}
    for i, line in enumerate(lines):
        if regex.match(r"\s*[\p{Lu}\p{Hangul}\d].{8}", line) and not ends_in_stop(line.strip()):
            places.setdefault(regex.sub(r"\d+", "", line).strip(), []).append(i)
    breaks = set(numbers)
    for found in (found for found in places.values() if len(found) > 1):
        by_number = any(i + step in numbers for i in found for step in (-2, -1, 1, 2))
        short = len(lines[found[0]]) < 0.75 * width  # a full line may be a sentence's, said again
        if by_number or (short and all(b - a >= PAGE_LINES for a, b in pairwise(found))):
            breaks.update(found)
    kept: list[str] = []
    waiting: list[str] = []  # shown in brackets, once their sentence has ended
    for i, line in enumerate(lines):
        if i in breaks:
            while kept and not kept[-1].strip() and not waiting:
                kept.pop()
            waiting.append(f"[{line.strip()}]")
        elif line.strip() or i - 1 not in breaks:
            kept.append(line)
        else:
            breaks.add(i)
        if not kept or ends_in_stop(kept[-1].strip()) or not kept[-1].strip():
            kept += waiting
            waiting = []
    return kept + waiting
