"""A copied sentence that stops short, as at a limit of length. The critic lets these pass."""

from collections.abc import Iterator

from core.inspection.flags.kinds import Flag, flag_words
from core.text.alignment import Alignment


def cut_off(found: Alignment) -> Iterator[Flag]:
    """A headline has no stop either, so it must end on a function word, or follow a full stop."""
    summary, article = found.summary, found.article
    last, position = len(summary.words) - 1, next(reversed(found.positions), None)
    if position is None or summary.words[last].marks or article.words[position].marks:
        return
    start = summary.sentence_of(last).start
    after_stop = start > 0 and "." in summary.words[start - 1].marks
    if article.following(position) and (after_stop or not summary.words[last].content):
        message = f"The text breaks off at {summary.quote(max(start, last - 2), last)}."
        yield flag_words(summary, "ungrammatical", start, last, message)
