"""Lines as their writer meant them: those that a PDF or a mail program wrapped are joined."""

from itertools import pairwise
from statistics import median

import regex

from core.text.words import is_mark, split_words

BULLET = regex.compile(r"[-–*·•‣◦●○■□▪►▶◇◆ㅇ※①-⑳] ?|\d{1,2}[.)] ")
_LINE = regex.compile(r"[^\s\p{Cf}](?:[^\n\r\u2028\u2029]*\S)?")
_ENDED = regex.compile(r"[.?!。][\"'”’)\]」』]*$")
_WIDE = regex.compile(r"\p{Hangul}")
_WRAP_WIDTHS = range(30, 141)  # in columns, of which a Korean letter takes two
_FULL = 0.75  # of the width, for a line and the word that didn't fit on it


def written_lines(text: str) -> list[slice]:
    """The offsets of each line that isn't blank."""
    return [slice(*line.span()) for line in _LINE.finditer(text)]


def logical_lines(text: str) -> list[slice]:
    """The offsets of each line that isn't blank, or of each run of wrapped lines."""
    written = written_lines(text)
    width, lines = wrap_width([text[line] for line in written]), written[:1]
    for before, line in pairwise(written):
        adjacent = len(f"{text[before.stop : line.start]} ".splitlines()) < 3
        runs_on = adjacent and _runs_on(text[before], text[line], width)
        lines.append(slice(lines.pop().start, line.stop) if runs_on else line)
    return lines


def ends_in_stop(line: str) -> bool:
    return _ENDED.search(line[-8:]) is not None


def is_aside(line: str) -> bool:
    """Whether the line is in square brackets, as the readers of files put what is no prose."""
    return line[:1] + line[-1:] == "[]"


def _runs_on(before: str, line: str, width: float | None) -> bool:
    first = line.split(maxsplit=1)[0]
    if ends_in_stop(before) and is_mark(split_words(f"{before[-20:]} x")[-2].text):  # not "Dr."
        return False
    if "\t" in before + line or BULLET.fullmatch(f"{first} ") or is_aside(before) or is_aside(line):
        return False
    reach = min(_columns(f"{before} {first}"), 1.25 * _columns(before))
    full = width is not None and reach > _FULL * width
    return full or (first[0].islower() and first.islower())


def wrap_width(lines: list[str]) -> float | None:
    """The width at which the text was wrapped, if much of it is in unfinished lines of one."""
    widths = [_columns(line) for line in lines[:-1] if not ends_in_stop(line)]
    widths = [width for width in widths if width in _WRAP_WIDTHS]
    if not widths:
        return None
    usual = median(widths)
    alike = [width for width in widths if 0.8 * usual <= width <= 1.2 * usual]
    return usual if len(alike) > 1 and sum(alike) > 0.4 * sum(map(_columns, lines)) else None


def _columns(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
