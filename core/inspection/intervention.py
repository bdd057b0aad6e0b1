"""Changing a draft by naming words, as the command line does; the page does it by clicks."""

from collections.abc import Sequence

import numpy as np

from core.editing.trace import Trace, TraceToken
from core.errors import InputError
from core.inspection.history import whole_words
from core.text.alignment import anchor_words
from core.text.article import read_article
from core.text.language import WORDING, detect_language
from core.text.tails import split_article
from core.text.words import fold, split_words


def named_tokens(draft: Sequence[TraceToken], name: str) -> set[int]:
    """The ids of the tokens so spelt. A word is named by its head too, and includes its tails."""
    return {
        token.id
        for text, word in whole_words(draft)
        for token in word
        if fold(name) in (fold(each or "") for each in (text, word[0].text, token.text))
    }


def changed_draft(trace: Trace, step: int, add: str, drop: str) -> list[TraceToken]:
    """The draft after `step`, without the words of `drop` and with those of `add`.

    An added word is taken from the sentence that the draft draws on most, and goes in
    after the token that stands nearest before it in the article. One that the article
    lacks goes at the end.
    """
    if not 0 <= step < len(trace.steps):
        raise InputError(f"There is no step {step}: the steps are 0 to {len(trace.steps) - 1}.")
    draft = [token for token in trace.steps[step].tokens if token.text]
    dropped = {word.text: named_tokens(draft, word.text) for word in split_words(drop)}
    if absent := [word for word, tokens in dropped.items() if not tokens]:
        raise InputError(f"The draft at step {step} has no word {absent[0]!r} to drop.")
    draft = [token for token in draft if not any(token.id in ids for ids in dropped.values())]

    article, _ = read_article(trace.text, language := detect_language(trace.text))
    if trace.heads == "rewriter":  # it is given a word's head, and writes the tail itself
        article = split_article(article, WORDING[language])
    for word in split_words(add):
        starts = {token.start: i for i, token in enumerate(draft) if token.start is not None}
        used = np.isin(article.span[:, 0], list(starts))
        scores = np.where(used, -1, np.bincount(article.sentence, used)[article.sentence])
        _, position = anchor_words(article, scores, word.text)[0]
        if position is None or used[position]:
            draft.append(TraceToken(id=-1, text=word.text))
        else:
            added = article.word(position)
            before = max((start for start in starts if start < added.start), default=-1)
            at = starts.get(before, -1) + 1
            while at < len(draft) and draft[at].tail:
                at += 1
            draft.insert(at, TraceToken(id=-1, **added._asdict()))
    return draft
