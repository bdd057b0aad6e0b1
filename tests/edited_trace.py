"""A trace of one round on one sentence, from its drafts as strings."""

from core.editing.moves import moved
from core.editing.trace import Trace
from core.text.language import WORDING, detect_language
from core.text.tails import tokens_of
from core.text.words import split_words

SOURCE = "On Monday the mayor sold the town ferry to a rival firm, critics claimed."
ALLEGED = (
    "Monday mayor allegedly sold town ferry rival firm",
    "mayor sold ferry rival firm",
    "mayor sold ferry rival firm",
    "the mayor sold the ferry to a rival firm .",
    "On Monday the mayor allegedly sold the town ferry to a rival firm.",
)


def edited(start, kept, ordered, filled, source=SOURCE):
    """The words of `start` are copies, and any other is written. A tail is spelled "-을"."""
    split = tokens_of(split_words(source), WORDING[detect_language(source)])
    words, first = (token for word in split for token in word), []
    for n, text in enumerate(start.split()):
        first.append({"id": n, **next(word for word in words if word.text == text)._asdict()})

    def tokens(draft):
        left = list(first)
        for n, text in enumerate(draft.split(), len(first)):
            token = next((token for token in left if token["text"] == text), None)
            written = {"id": n, "text": text.removeprefix("-"), "tail": text.startswith("-")}
            yield left.pop(left.index(token)) if token else written

    drafts = [first, *(list(tokens(draft)) for draft in (kept, ordered, filled))]
    a, b, c, d = ([token["id"] for token in draft] for draft in drafts)
    gaps = [token if token["id"] in c else token | {"text": None} for token in drafts[3]]
    steps = [{"op": "start", "round": 0, "tokens": first}]
    for op, draft, ids in [
        ("delete", drafts[1], set(a) - set(b)),
        ("reposition", drafts[2], moved(b, c)),
        ("placeholder", gaps, set(d) - set(c)),
        ("fill", drafts[3], set(d) - set(c)),
    ]:
        if ids:
            steps.append(
                {"op": op, "round": 1, "tokens": draft, "changes": [{"id": i} for i in ids]}
            )
    summary = filled.replace(" ,", ",").replace(" .", ".").replace(" -", "")
    return Trace(model="by-hand", text=source, steps=steps, summary=summary, rounds=1)
