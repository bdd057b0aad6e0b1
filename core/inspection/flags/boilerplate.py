"""Page boilerplate that a summary took for prose: a dateline, a byline, a caption, a notice."""

from collections.abc import Iterator

import regex

from core.inspection.flags.kinds import Flag, flag_words
from core.recent import recent
from core.text.alignment import Alignment
from core.text.boilerplate import Boilerplate, find_boilerplate
from core.text.english.lexicon import FUNCTION_WORDS

MIN_COPIED = 0.8  # of a piece's words
DATELINE = 5  # words

_PROSE = {"heading", "standfirst", "table", "aside"}  # a summary may draw on these
_OF_THE_PAGE = regex.compile(
    r"(?i)\b(?:scroll down|on this (?:page|site)|click (?:here|through|on)|(?:watch|see) the"
    r" (?:video|gallery) (?:above|below)|(?:pictured|see) (?:above|below|left|right)"
    r"|join the conversation|check out (?:the|our) gallery)\b|\( ?(?:pictured|left|right|above) ?\)"
)
_found = recent(16)(find_boilerplate)


def boilerplate(found: Alignment) -> Iterator[Flag]:
    summary = found.summary
    pieces = [piece for piece in _found(summary.text) if _in_summary(summary.text, piece)]
    spans = [Boilerplate(m.start(), m.end(), "notice") for m in _OF_THE_PAGE.finditer(summary.text)]
    taken: set[int] = set()
    for start, end, kind in [*pieces, *spans, *_copied(found), *_dateline(found)]:
        words = summary.between(start, end)
        if words and taken.isdisjoint(words):
            taken.update(words)
            message = f"{summary.quote(words[0], words[-1])} is the page’s {kind}, not its prose."
            yield flag_words(summary, "furniture", words[0], words[-1], message)


def _in_summary(text: str, piece: Boilerplate) -> bool:
    """Whether it counts in a summary, which may have bare lines and labels such as "Results:"."""
    labelled = text[piece.start : piece.end].rstrip().endswith((":", "."))
    return piece.kind in {"citation", "notice", "tag"} or (
        piece.kind == "dateline" and not labelled
    )


def _copied(found: Alignment) -> Iterator[tuple[int, int, str]]:
    words = found.summary.words
    copies = {position: i for i, position in enumerate(found.positions)}
    for start, end, kind in _found(found.article.text):
        piece = found.article.between(start, end)
        held = [copies[position] for position in piece if position in copies]
        share = 1 if kind == "caption" else MIN_COPIED
        telling = kind not in _PROSE and (len(piece) > 2 or (kind == "byline" and len(piece) > 1))
        if telling and len(held) >= share * len(piece) and max(held) - min(held) < len(piece):
            yield words[min(held)].start, words[max(held)].end, kind


def _dateline(found: Alignment) -> Iterator[tuple[int, int, str]]:
    """Find a copied dateline: the article's first names, followed by a capital such as "When"."""
    words = found.summary.words
    for i, word in enumerate(words[: DATELINE + 1] if found.positions[:1] == [0] else ()):
        if not word.name:
            opens = word.text.istitle() and word.folded in FUNCTION_WORDS and not word.sentence
            if i and opens and found.positions[i] not in (None, i):
                yield words[0].start, words[i - 1].end, "dateline"
            return
