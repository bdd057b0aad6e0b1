"""Page boilerplate that a summary took for prose: a dateline, a byline, a caption, a notice."""

from collections.abc import Iterator

import regex

from core.inspection.flags.kinds import Flag, flag_words
from core.recent import recent
from core.text.alignment import Alignment
from core.text.boilerplate import Boilerplate, find_boilerplate

MIN_COPIED = 0.8  # of a piece's words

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
    for start, end, kind in [*pieces, *spans, *_copied(found)]:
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
        telling = kind not in _PROSE and len(piece) > (1 if kind == "byline" else 2)
        if telling and len(held) >= share * len(piece) and max(held) - min(held) < len(piece):
            yield words[min(held)].start, words[max(held)].end, kind
