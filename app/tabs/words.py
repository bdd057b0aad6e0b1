"""The words of a trace's article that a visitor may click, in Summarize and in Inspect."""

from app.tabs.widgets import Json
from core.editing.draft import TAIL
from core.editing.trace import Trace
from core.text.language import WORDING, detect_language
from core.text.tails import tokens_of
from core.text.words import split_words


def pickable_words(trace: Trace) -> list[Json]:
    """Those that the model read. A rewriter's are heads, as it writes their tails itself."""
    words = split_words(trace.text)
    if trace.heads == "rewriter":
        split = tokens_of(words, WORDING[detect_language(trace.text)])
        words = [token for word in split for token in word if not token.text.startswith(TAIL)]
    aside = {at for piece in trace.set_aside for at in range(piece.start, piece.end)}
    return [word._asdict() for word in words if word.start not in aside]
