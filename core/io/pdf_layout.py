"""From a PDF's lines to its paragraphs, with all that is no prose in square brackets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median, mode

import regex

from core.io.pdf_lines import Line
from core.text.boilerplate import ABSTRACT, MIN_PROSE, is_sentence
from core.text.copied import without_line_numbers
from core.text.korean.analyser import one_word
from core.text.lines import BULLET, ends_in_stop
from core.text.markup import aside, join_lines
from core.text.words import count_words, fold

ALIKE = 0.93  # the ratio of two font sizes that count as the same
SMALL, LARGE = 0.8, 1.15  # of the body's size: the least for an abstract, and for a headline
SIDEBAR = 0.3  # of the width of the body's lines
ABSTRACT_WORDS = 40
MAX_BLOCKS = 300  # of a page, that are put in order
ITEM_WORDS = 5  # a shorter item of a list is no sentence

_ITEM = regex.compile(rf"(?:{BULLET.pattern}|[\p{{So}}\p{{Co}}!⇒] ?)(?<=\s|[^-–*])")
_WORDS = regex.compile(r"\p{L}|\d\.\W?$")  # unlike a page's number, or a footnote's mark
_ADDRESS = regex.compile(r"\w@\w+\.|©")

Page = list[Line]


@dataclass
class Block:
    """A paragraph, or whatever else stands alone."""

    lines: list[Line]
    prose: bool = True

    @property
    def size(self) -> float:
        return max(line.size for line in self.lines[:3])

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def read_layout(pages: Sequence[Page], title: str) -> str:
    """The text of the pages. `title` is the one in the file's properties."""
    running, blocks = _running_heads(pages), list[Block]()
    for page in pages:
        texts = without_line_numbers([line.text for line in page])
        lines = [line._replace(text=text) for line, text in zip(page, texts, strict=True) if text]
        blocks += [Block([line], prose=False) for line in lines if _place(line) in running]
        lines = [line for line in lines if _place(line) not in running]
        blocks += _in_order(list(_blocks([line for line in lines if _WORDS.search(line.text)])))
        if marks := [line for line in lines if not _WORDS.search(line.text)]:  # they break nothing
            blocks.append(Block(marks, prose=False))
    blocks = _run_on(blocks)
    loose = [_spelled(block) for block in blocks if block.prose]
    body = _find_prose(blocks, title)
    prose = sum(count_words(block.text) for block in blocks if block.prose)
    if prose < min(MIN_PROSE, sum(map(count_words, loose)) / 2):  # slides, or a form
        return "\n\n".join(loose or (block.text for block in blocks))
    return join_lines(line for block in blocks for line in (_shown(block, body), ""))


def _place(line: Line) -> tuple[str, int]:
    return regex.sub(r"\d+", "0", line.text), round(line.base)


def _running_heads(pages: Sequence[Page]) -> set[tuple[str, int]]:
    """Lines that stand again: at the top or foot of two pages, or at one height on most."""
    places, edges = Counter[tuple[str, int]](), list[tuple[str, int]]()
    for page in pages:
        heights = sorted({round(line.base) for line in page})
        places.update(own := set(map(_place, page)))
        edges += [place for place in own if place[1] in heights[:1] + heights[-2:]]
    texts = Counter(text for text, _ in edges)
    running = {place for place in edges if texts[place[0]] > 1 and not place[0][0].islower()}
    return running | {place for place, count in places.items() if count > max(2, len(pages) / 2)}


def _in_order(blocks: list[Block]) -> list[Block]:
    """The blocks in the file's order, but each before any that stands below it in its column."""
    ordered: list[Block] = []
    for block in blocks[:MAX_BLOCKS]:
        top = block.lines[0]
        below = (
            i
            for i, first in enumerate(other.lines[0] for other in ordered)
            if first.base < top.base and first.left < top.right and top.left < first.right
        )
        ordered.insert(next(below, len(ordered)), block)
    return ordered + blocks[MAX_BLOCKS:]


def _blocks(lines: Page) -> Iterator[Block]:
    steps = [
        round((a.base - b.base) / b.size, 1) for a, b in pairwise(lines) if b.text[0].islower()
    ]
    spacing = mode([step for step in steps if 0.9 < step < 3] or [1.5])
    block: list[Line] = []
    for line in lines:
        if block and not _goes_on(block, line, spacing):
            yield Block(block)
            block = []
        block.append(line)
    if block:
        yield Block(block)


def _goes_on(block: list[Line], line: Line, spacing: float) -> bool:
    """Whether the line is the next of this paragraph. `spacing` is the page's, in font sizes."""
    last, lower = block[-1], line.text[0].islower()
    step = (last.base - line.base) / max(last.size, line.size)
    below = 0.5 < step < (3 if lower else 1.25 * spacing) and line.left < last.right
    hanging = _ITEM.match(block[0].text) and line.left > block[0].left + line.size / 2
    if not below or not (hanging or _alike(last.size, line.size)):
        return False
    if _ITEM.match(line.text) and (not line.text[0].isdigit() or ends_in_stop(last.text)):
        return False
    edge = max(each.right for each in [*block[-5:], line])
    word = (line.right - line.left) * (1 + len(line.text.split()[0])) / len(line.text)
    slack = 0 if ends_in_stop(last.text) else 0.15 * (edge - last.left)
    return lower or last.right + word + slack > edge


def _alike(a: float, b: float) -> bool:
    return min(a, b) >= ALIKE * max(a, b)


def _run_on(blocks: list[Block]) -> list[Block]:
    """Join a paragraph that stops in mid-sentence to its rest, past footnotes and figures."""
    joined: list[Block] = []
    unended: dict[int, Block] = {}  # by font size
    for block in blocks:
        first, last = block.lines[0], block.lines[-1]
        wordy = count_words(first.text) > 6 and not _is_names(block.text)
        if not block.prose or not (wordy or is_sentence(block.text)):
            joined.append(block)
            continue
        before = unended.pop(round(block.size), None)
        if before and not _ITEM.match(first.text) and _resumes(before, block):
            before.lines += block.lines
        else:
            joined.append(before := block)
        if not ends_in_stop(last.text):
            unended[round(block.size)] = before
    return joined


def _resumes(before: Block, block: Block) -> bool:
    """Whether `block` continues `before`: in lower case, or atop a column after a full line."""
    last, first = before.lines[-1], block.lines[0]
    width = max(line.right - line.left for line in [*before.lines[-3:], first])
    full = last.right - last.left > 0.8 * width and not _is_names(Block(before.lines[-3:]).text)
    return first.text[0].islower() or (full and first.base > last.base and is_sentence(block.text))


def _find_prose(blocks: list[Block], title: str) -> float:
    """Mark the blocks that are no prose. Returns the font size of the body."""
    copies = Counter(block.text[:60] for block in blocks)  # as of a caption in a gallery
    for block in blocks:
        text, words = block.text, count_words(block.text)
        block.prose &= copies[text[:60]] < 3
        is_item = _ITEM.match(text) and words >= ITEM_WORDS * (2 if text[0].isdigit() else 1)
        is_table = 2 * len(regex.findall(r"(?<!\S)[^\p{L}\s]+(?!\S)", text)) > words > 4
        is_link = fmean(line.linked for line in block.lines) > 0.7
        block.prose &= bool(is_sentence(text) or is_item) and not is_table and not is_link
    letters = [line for block in blocks if block.prose for line in block.lines for _ in line.text]
    body = sorted(line.size for line in letters)[len(letters) * 2 // 3] if letters else 0
    column = median([line.right - line.left for line in letters] or [0])
    start = _start(blocks, title, body)
    front, labelled = True, False  # above the body's first paragraph, and below "Abstract"
    for i, block in enumerate(blocks):
        text, words = block.text, count_words(block.text)
        labelled |= bool(ABSTRACT.match(text))
        abstract = front and block.size >= SMALL * body and (labelled or words >= ABSTRACT_WORDS)
        block.prose &= i >= start and (abstract or block.size >= ALIKE * body)
        narrow = all(line.right - line.left < SIDEBAR * column for line in block.lines)
        block.prose &= not (narrow and len(block.lines) > 2)
        if front:
            signed = _ADDRESS.search(text) and words < 2 * ABSTRACT_WORDS
            large = block.size > LARGE * body and words < ABSTRACT_WORDS
            listed = _is_names(text) and (not ends_in_stop(text) or 6 * text.count(",") > words)
            block.prose &= not (signed or large or listed)
            front = not (block.prose and block.size >= ALIKE * body and words > 15)
    return body


def _start(blocks: list[Block], title: str, body: float) -> int:
    """The place of the headline that the file's title spells, if most of the prose follows it."""
    wanted = regex.sub(r"\W", "", fold(title))
    found = [
        i
        for i, block in enumerate(blocks)
        if block.size > LARGE * body and len(block.text) > 20
        if regex.sub(r"\W", "", fold(block.text)) in wanted
    ]
    start = max(found, key=lambda i: blocks[i].size, default=0)
    words = [count_words(block.text) * block.prose for block in blocks]
    return start if 3 * sum(words[:start]) < sum(words) else 0


def _is_names(text: str) -> bool:
    """Whether most words have a capital, as in a title, a list of authors or an address."""
    return len(regex.findall(r"(?<!\S)[^\p{L}\s]*\p{Lu}", text)) > 0.6 * count_words(text)


def _shown(block: Block, body: float) -> str:
    """The block as a line of text. A heading gets no brackets, so the search can use it."""
    if not block.prose:
        label = block.text.isalpha() and not block.lines[0].linked
        heading = (label or block.size > LARGE * body) and not is_sentence(block.text)
        return block.text if heading else aside(block.text)
    text = _spelled(block)
    if item := _ITEM.match(text):
        stop = "" if ends_in_stop(text) or text.endswith(":") else "."
        return f"• {text[item.end() :].rstrip(',;')}{stop}"
    return text


def _spelled(block: Block) -> str:
    """The block's lines, joined. A line end stays after a hyphen, for `hyphens.py` to judge."""
    text = block.lines[0].text
    for line in block.lines[1:]:
        edge = text[-2:] + line.text[0]
        if regex.fullmatch(r"\w-\w", edge):
            text += "\n" if edge[-1].islower() else ""
        elif not (regex.search(r"\p{Hangul}{2}$", edge) and one_word(text[-20:], line.text[:20])):
            text += " "
        text += line.text
    return text
