"""The flags that only a trace can give."""

from collections.abc import Iterator

from core.editing.trace import Trace
from core.inspection.flags.kinds import Flag
from core.inspection.history import summary_spans
from core.text.prose import Prose, read_prose

_STOPPED = {
    "cycle": "The editor went round in a circle: an earlier draft came back.",
    "max_rounds": "The editor reached its limit of rounds before the draft had settled.",
}


def lost_keywords(trace: Trace, article: Prose, summary: Prose) -> Iterator[Flag]:
    """Flags the deletion of the best keyword, or of a typed one. The editor may drop the others.

    The words have no place in the summary, so each flag is on the word they stood beside.
    """
    if not trace.steps or trace.inferred:
        return
    spans = summary_spans(trace)
    best = max((keyword.score for keyword in trace.keywords), default=0)
    typed = bool(trace.settings.get("keywords"))
    extracted = {keyword.start for keyword in trace.keywords if typed or keyword.score == best}
    at = {word.start: word for word in article.words}
    first = trace.steps[0].tokens
    lost: dict[tuple[int, int], dict[str, None]] = {}
    beside = next((spans[token.id] for token in first if token.id in spans), (0, len(summary.text)))
    for token in first:
        if token.id in spans:
            beside = spans[token.id]
            continue
        if token.start is None:  # typed, and not in the article
            word = next(iter(read_prose(token.text or "", article.language).words), None)
        else:
            word = at.get(token.start) if token.start in extracted else None
        if word and word.content and word.key not in summary.positions:
            lost.setdefault(beside, {})[f"“{word.text}”"] = None
    for (start, end), words in lost.items():
        subject = "keyword {} was" if len(words) == 1 else "keywords {} were"
        message = f"The {subject.format(', '.join(words))} deleted."
        yield Flag(kind="lost_keyword", start=start, end=end, message=message)


def not_converged(trace: Trace) -> Iterator[Flag]:
    if trace.stop_reason in _STOPPED:
        message = _STOPPED[trace.stop_reason]
        yield Flag(kind="not_converged", start=0, end=len(trace.summary), message=message)
