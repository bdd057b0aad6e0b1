"""A trace as a figure for a slide: the source, a row for each step, and the summary.

Only rectangles, paths and text with plain attributes, which slide programs can import. The
fonts are the viewer's, so each word is centred in a box of its estimated width.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise, takewhile

from core.editing.trace import Trace
from core.inspection.history import OVERRULED, constraint_notes
from core.text.sentences import split_sentences
from core.text.words import split_words

WIDTH, MARGIN, LABELS = 1280, 28, 170
WHOLE_SOURCE = 120  # words and marks; a longer source is shown in part, and labelled so
# Liberation Sans has Arial's widths. A browser takes it for Arial unasked, but resvg doesn't.
FONTS = (
    "Arial, 'Liberation Sans', Helvetica, 'Noto Sans CJK KR', 'Apple SD Gothic Neo',"
    " 'Malgun Gothic', sans-serif"
)

# The player's light colours.
_INK, _MUTED, _LINE, _AMBER = "#1c2230", "#586174", "#dfe3ea", "#ffc933"
_EDITS = {
    "delete": ("Delete", "#b91c2b"),
    "reposition": ("Move", "#1553c7"),
    "placeholder": ("Open gaps", "#7a35c2"),
    "fill": ("Fill", "#09693f"),
}
_WIDTHS = {"ijl'’‘|": 0.23, " ftI.,:;!/[]": 0.29, 'r()-"“”': 0.35, "cksvxyzJ": 0.5, "mMW%@—…": 0.9}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class _Chip:
    text: str | None
    edit: str | None = None  # the op that changed it in this row
    score: float | None = None  # of a keyword, against the best
    earlier: bool = False  # which way it moved
    glued: bool = False  # to the chip before it
    by_rule: bool = False  # whether a rule made its edit, and not the model
    bold: bool = False  # whether it is pinned or banned


@dataclass(frozen=True)
class _Row:
    label: str
    chips: Sequence[_Chip]
    note: str = ""
    colour: str = _INK


def figure(trace: Trace) -> str:
    rows = [_source(trace), *_steps(trace), _Row("Summary", [*map(_Chip, trace.summary.split())])]
    size = 24 if sum(len(row.chips) for row in rows) < 160 else 17
    parts, y = [], float(MARGIN)
    for row in rows:
        rule = _INK if row is rows[0] or row is rows[-1] else _LINE
        parts.append(f'<path d="M{MARGIN} {y:.0f}H{WIDTH - MARGIN}" stroke="{rule}"/>')
        y += 12
        label = _text(MARGIN, y + size, row.label, 19, row.colour, 'font-weight="bold"')
        note = _text(MARGIN, y + size + 18, row.note, 14, _MUTED) if row.note else ""
        drawn, height = _flow(row.chips, y, size)
        parts.append(f"<g>{label}{note}{drawn}</g>")
        y += max(height, size + 18) + 10
    parts.append(f'<path d="M{MARGIN} {y:.0f}H{WIDTH - MARGIN}" stroke="{_INK}"/>')
    parts.append(_text(MARGIN, y + 26, _credit(trace), 15, _MUTED))
    ruled = any(chip.by_rule for row in rows for chip in row.chips)
    keys = [f"Dotted words: {OVERRULED['by_rule']}"] if ruled else []
    for key in [*keys, *(f"In bold, {note}" for note in constraint_notes(trace))]:
        y += 22
        parts.append(_text(MARGIN, y + 26, key, 15, _INK))
    box = f'width="{WIDTH}" height="{y + 46:.0f}"'
    body = "\n".join(parts)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {box} viewBox="0 0 {WIDTH} {y + 46:.0f}" '
        f'font-family="{FONTS}" role="img">\n<title>{_escaped(trace.summary)}</title>\n'
        f'<rect {box} fill="#fff"/>\n{body}\n</svg>\n'
    )


def _shades(trace: Trace) -> dict[int | None, float]:
    """Each keyword's score over the best one's, by its offset: its shade, as in the player."""
    best = max([0.01, *(keyword.score for keyword in trace.keywords)])
    return {keyword.start: keyword.score / best for keyword in trace.keywords}


def _source(trace: Trace) -> _Row:
    """The source's row. A long source is cut to the sentences that the drafts draw on."""
    words = split_words(trace.text)
    scores = _shades(trace)
    shown = set(range(len(words)))
    if len(words) > WHOLE_SOURCE:
        used = {token.start for step in trace.steps for token in step.tokens} | set(scores)
        sentences = split_sentences(trace.text, words)
        drawn_on = [s for s in sentences if any(words[i].start in used for i in s)]
        shown = {i for sentence in drawn_on for i in sentence} or set(range(WHOLE_SOURCE))
    chips = []
    for i, word in enumerate(words):
        if i in shown:
            glued = i - 1 in shown and words[i - 1].end == word.start
            chips.append(_Chip(word.text, score=scores.get(word.start), glued=glued))
        elif i == 0 or i - 1 in shown:
            chips.append(_Chip("[…]"))
    return _Row("Source", chips, "in part" if len(shown) < len(words) else "")


def _steps(trace: Trace) -> Iterator[_Row]:
    """A row for each step. A deleted word stays in its row, struck through."""
    scores = _shades(trace)
    keywords = {t.id: scores.get(t.start) for step in trace.steps[:1] for t in step.tokens}
    for before, step in pairwise([*trace.steps[:1], *trace.steps]):
        changes = {change.id: change for change in step.changes if step.op in _EDITS}
        ruled = {key for key in changes if changes[key].by_rule and key not in trace.banned}
        ranks = {token.id: i for i, token in enumerate(before.tokens)}
        tokens = before.tokens if step.op == "delete" else step.tokens
        chips = [
            _Chip(
                token.text,
                edit=step.op if token.id in changes else None,
                score=keywords.get(token.id),
                earlier=i < ranks.get(token.id, i),
                glued=i > 0 and (token.tail or (token.start or -1) == tokens[i - 1].end),
                by_rule=token.id in ruled,
                bold=token.id in trace.pinned or token.id in trace.banned,
            )
            for i, token in enumerate(tokens)
        ]
        name, colour = _EDITS.get(step.op, ("Start", _INK))
        yield _Row(name, chips, f"round {step.round}" if step.op in _EDITS else "", colour)


def _flow(chips: Sequence[_Chip], top: float, size: int) -> tuple[str, float]:
    """The chips in lines, and the height of those."""
    left, right, leading = MARGIN + LABELS, WIDTH - MARGIN, 1.75 * size
    if not chips:
        return _text(left, top + size, "no words", size, _MUTED, 'font-style="italic"'), size
    parts, x, y = [], float(left), top
    widths = [min(size * (_width(c) + 0.2 if c.text else 2), right - left) for c in chips]
    for i, (chip, width) in enumerate(zip(chips, widths, strict=True)):
        x += 0 if x == left else size * (-0.06 if chip.glued else 0.16)
        attached = len(list(takewhile(lambda other: other.glued, chips[i + 1 : i + 4])))
        if x > left and x + sum(widths[i : i + 1 + attached]) > right:  # a word wraps as a whole
            x, y = left, y + leading
        parts.append(_draw(chip, x, y, width, size))
        x += width
    return "".join(parts), y - top + 1.4 * size


def _draw(chip: _Chip, x: float, y: float, width: float, size: int) -> str:
    colour = _EDITS[chip.edit][1] if chip.edit else _INK
    height, middle = 1.36 * size, x + width / 2
    box = f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="4"'
    stroke = f'fill="none" stroke="{colour}" stroke-width="2"'
    dots = f'stroke="{_MUTED}" stroke-width="2" stroke-dasharray="2 3"'
    if chip.text is None:
        dashes = f'stroke="{_EDITS["placeholder"][1]}" stroke-dasharray="5 3"'
        return f'{box} fill="#f0e9f8" {dots if chip.by_rule else dashes}/>'
    drawn = ""
    if chip.edit:
        drawn = f'{box} fill="{colour}" fill-opacity="0.11"{f" {dots}" if chip.by_rule else ""}/>'
    elif chip.score is not None:
        drawn = f'{box} fill="{_AMBER}" fill-opacity="{0.12 + 0.78 * chip.score:.2f}"/>'
    if chip.edit in ("delete", "fill"):
        at = y + height * (0.56 if chip.edit == "delete" else 1)
        drawn += f'<path d="M{x:.1f} {at:.1f}h{width:.1f}" {stroke}/>'
    if chip.edit == "reposition":
        way = -1 if chip.earlier else 1
        head = f"m{-5 * way} -4l{5 * way} 4l{-5 * way} 4"
        drawn += f'<path d="M{middle - 9 * way:.1f} {y - 1:.1f}h{18 * way}{head}" {stroke}/>'
    more = 'font-weight="bold" text-anchor="middle"' if chip.bold else 'text-anchor="middle"'
    if size * _width(chip) > width:
        more += f' textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return drawn + _text(middle, y + size, chip.text, size, colour, more)


def _width(chip: _Chip) -> float:
    """The text's width in ems, near enough for Arial and for Korean fonts."""
    total = 0.0
    for character in unicodedata.normalize("NFC", chip.text or ""):
        if unicodedata.east_asian_width(character) in "WF":
            total += 1.2 if unicodedata.category(character) == "So" else 0.96
        elif not unicodedata.combining(character):
            usual = 0.7 if character.isupper() or character in "w&" else 0.56
            total += next((em for group, em in _WIDTHS.items() if character in group), usual)
    return 1.1 * total if chip.bold else total


def _credit(trace: Trace) -> str:
    facts = [f"Made by {trace.model}" + (f" ({trace.heads} heads)" if trace.heads else "")]
    if trace.steps:
        facts.append(", ".join(f"{n} {kind}" for kind, n in trace.edit_counts().items()))
    if trace.inferred:
        facts.append("edits inferred from its drafts")
    if passes := trace.decoder_passes:
        facts.append("1 decoder pass" if passes == 1 else f"{passes} decoder passes")
    if trace.stop_reason in ("cycle", "max_rounds"):
        facts.append("stopped " + ("in a cycle" if trace.stop_reason == "cycle" else "unfinished"))
    if trace.keywords:
        facts.append("keywords in amber")
    return " · ".join(facts)


def _text(x: float, y: float, text: str, size: int, colour: str, more: str = "") -> str:
    position = f'x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}" {more}'.strip()
    return f"<text {position}>{_escaped(text)}</text>"


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))
