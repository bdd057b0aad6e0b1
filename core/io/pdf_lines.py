"""The lines of a PDF's page, with their places and font sizes, from PDFium."""

import ctypes
import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import regex
from pypdfium2 import raw

from core.text.copied import with_drop_cap
from core.text.markup import raised

GAP = 2.0  # font sizes between two words, past which they stand in different cells or columns

_WORD = regex.compile(r"[^\s\x00-\x1f\ufffe]+[\x02\ufffe]?")
_HYPHEN = str.maketrans("\x02\ufffe", "--")  # PDFium's marks for a hyphen at a line's end


class Line(NamedTuple):
    """A line, or a run of letters in one. Lengths are in points, from the page's lower left."""

    text: str
    left: float
    right: float
    base: float
    size: float
    linked: float = 0  # the share of its letters that are in a link


def read_lines(page: Any) -> list[Line]:
    """The page's lines in the file's order, without sideways text such as a margin's stamp."""
    links, lines = list(_links(page)), list[list[Line]]()
    for run in _runs(page.get_textpage()):
        x, y = (run.left + run.right) / 2, run.base + run.size / 4
        run = run._replace(linked=any(a <= x <= c and b <= y <= d for a, b, c, d in links))
        if lines and _is_drop_cap(cap := lines[-1][-1], run) and len(lines[-1]) == 1:
            word = with_drop_cap(cap.text.strip(), run.text.strip(), "")
            lines[-1] = [run._replace(text=word, left=cap.left)]
        elif lines and _follows(lines[-1], run):
            lines[-1].append(run)
        else:
            lines.append([run])
    return list(map(_joined, lines))


def _links(page: Any) -> Iterator[tuple[float, float, float, float]]:
    at, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, at, link) and raw.FPDFLink_GetAnnotRect(link, box):
        yield box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top)


def _runs(text: Any) -> Iterator[Line]:
    """Each word, or each letter of one that changes size. A word begins with a space."""
    handle, box, matrix = text.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    codes = (raw.FPDFText_GetUnicode(handle, i) for i in range(text.count_chars()))
    letters = "".join(chr(min(code, 0x10FFFF)) for code in codes)

    def letter(i: int) -> Line:
        raw.FPDFText_GetLooseCharBox(handle, i, box)
        raw.FPDFText_GetMatrix(handle, i, matrix)
        size = raw.FPDFText_GetFontSize(handle, i) * math.hypot(matrix.c, matrix.d)
        upright = abs(matrix.b) <= 0.1 * abs(matrix.a)
        return Line(letters[i], box.left, box.right, matrix.f, round(abs(size), 1) * upright)

    for word in _WORD.finditer(letters):
        first, last = letter(word.start()), letter(word.end() - 1)
        alike = first.size == last.size and not regex.search(r"\d\W+$", word[0])
        runs = [first._replace(text=word[0], right=last.right)] if alike else []
        runs = runs or list(map(letter, range(*word.span())))
        runs[0] = runs[0]._replace(text=f" {runs[0].text}")
        yield from (run for run in runs if run.size)


def _is_drop_cap(cap: Line, run: Line) -> bool:
    beside = abs(run.left - cap.right) < cap.size and -cap.size < cap.base - run.base < run.size
    return beside and cap.size > 1.7 * run.size and bool(regex.fullmatch(r" \W?\p{Lu}", cap.text))


def _follows(line: list[Line], run: Line) -> bool:
    """Whether the run continues the line. A bullet may stand far from its item."""
    before, size = line[-1], max(line[-1].size, run.size)
    gap = 2 * GAP if len(line) == 1 and len(before.text) == 2 else GAP
    return abs(run.base - before.base) < 0.6 * size and -size < run.left - before.right < gap * size


def _joined(runs: list[Line]) -> Line:
    """The runs as one line, whose size is the largest that a quarter of its letters have."""
    letters = sorted((run for run in runs for _ in run.text), key=lambda run: run.size)
    main, text = letters[len(letters) * 3 // 4], ""
    for up, group in groupby(
        runs, lambda r: r.size < main.size and r.base > main.base + r.size / 4
    ):
        part = "".join(run.text for run in group)
        text += raised(text, part.strip(" *∗†‡§")) if up and text else part
    # PDFium gives a character past U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_HYPHEN)
    linked = sum(run.linked for run in letters) / len(letters)
    return Line(text.strip(), runs[0].left, runs[-1].right, main.base, main.size, linked)
